"""The 100-point score of a summary. It measures likeness and form, not truth."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from sitr.language import language_of
from sitr.models import embeddings
from sitr.models.progress import announce
from sitr.progress import stop_if_cancelled
from sitr.text.sentences import sentences_of_lines

_COVERAGE, _CLARITY, _A_SENTENCE, _MOST_SENTENCES = 50, 25, 5, 5
_WINDOWS = {embeddings.SCORING_MODEL: 256, embeddings.EMBEDDING_MODEL: embeddings.PASSAGE_TOKENS}
_PUNCTUATION = ".,;:!?؟،؛\"'“”‘’«»()[]*•-–—"
_BATCH = 16


class Points(NamedTuple):
    coverage: float
    clarity: float
    coherence: float

    @property
    def total(self) -> float:
        return round(sum(self), 2)


def points(source: str, summary: str) -> Points:
    """Both are scrubbed, with a paragraph on each line."""
    if not summary.strip():
        return Points(0.0, 0.0, 0.0)
    in_english = {language_of(source), language_of(summary)} == {"en"}
    model = embeddings.SCORING_MODEL if in_english else embeddings.EMBEDDING_MODEL
    similarity = float(_whole(source, model) @ _whole(summary, model))
    said = list(filter(None, (word.strip(_PUNCTUATION) for word in summary.casefold().split())))
    count = len(sentences_of_lines(summary))
    return Points(
        coverage=round(_COVERAGE * min(max(similarity, 0.0), 1.0), 2),
        clarity=round(_CLARITY * len(set(said)) / max(len(said), 1), 2),
        coherence=float(_A_SENTENCE * min(count, _MOST_SENTENCES)),
    )


def _whole(text: str, model: str) -> NDArray[np.float64]:
    """The mean over windows that the model can read, each weighed by its tokens."""
    # Two tokens are the model's own.
    size = _WINDOWS[model] - 2
    starts = [
        start for start, _ in _tokenizer(model).encode(text, add_special_tokens=False).offsets
    ]
    edges = [0, *starts[size::size], len(text)]
    windows = [text[start:end] for start, end in pairwise(edges)]
    weights = [min(size, max(len(starts) - size * at, 1)) for at in range(len(windows))]
    # A word that the edge of a window cuts may take a few more.
    embed = embeddings.load_embeddings(announce, _WINDOWS[model] + 8, model)
    total = np.zeros(1)
    for at in range(0, len(windows), _BATCH):
        stop_if_cancelled()
        total = total + np.array(weights[at : at + _BATCH]) @ embed(windows[at : at + _BATCH])
    return total / np.linalg.norm(total)


@cache
def _tokenizer(model: str) -> Tokenizer:
    file = embeddings.embeddings_folder(announce, model) / "tokenizer.json"
    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer

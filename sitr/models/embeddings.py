"""Sentence embeddings that put Arabic and English in one space."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitr.models.fetch import COPY_IT, Tell, damaged, hub_folder
from sitr.models.loading import loading

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# It reads only English. The score of a summary is defined by it.
SCORING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
HEADER_TOKENS = 32
# The longest text that the model was trained on.
PASSAGE_TOKENS = 128
_BATCH = 64
# A tokenizer keeps its truncation setting as state, so two threads must not share a call.
_TOKENIZING = Lock()

# One unit vector for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]


def embeddings_folder(tell: Tell, name: str = EMBEDDING_MODEL) -> Path:
    return hub_folder(name, tell, COPY_IT)


@cache
def load_embeddings(
    tell: Tell, most_tokens: int = HEADER_TOKENS, name: str = EMBEDDING_MODEL
) -> Embed:
    """Texts are cut at `most_tokens`. All callers share one copy of the model."""
    folder = embeddings_folder(tell, name)
    try:
        with loading():
            tokenizer, model = _load(folder)
    # Damaged files fail in the tokenizer's and safetensors' own ways.
    except Exception as error:
        raise damaged(name) from error
    return partial(_embed, tokenizer, model, most_tokens)


@cache
def _load(folder: Path) -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer

    return (
        AutoTokenizer.from_pretrained(folder, local_files_only=True),
        AutoModel.from_pretrained(folder, local_files_only=True),
    )


def _embed(
    tokenizer: Any, model: Any, most_tokens: int, texts: Sequence[str]
) -> NDArray[np.float32]:
    import torch

    vectors = np.empty((len(texts), model.config.hidden_size), dtype=np.float32)
    # Texts of like length share a batch, so that little of it is padding.
    order = sorted(range(len(texts)), key=lambda position: len(texts[position]))
    for start in range(0, len(order), _BATCH):
        positions = order[start : start + _BATCH]
        with _TOKENIZING:
            batch = tokenizer(
                [texts[position] for position in positions],
                padding=True,
                truncation=True,
                max_length=most_tokens,
                return_tensors="pt",
            )
        with torch.inference_mode():
            states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
        vectors[positions] = torch.nn.functional.normalize(states.sum(dim=1)).numpy()
    return vectors

"""What a header means, by its nearness to examples in a multilingual embedding."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from sitr.anonymization.vocabulary import Kind
from sitr.classification.headers import written_out
from sitr.classification.spelling import header_examples
from sitr.files import staged
from sitr.models.embeddings import EMBEDDING_MODEL, Embed
from sitr.store.home import home, private_folder

# For each header, how near it is to each kind: a cosine, at most 1.
Meaning = Callable[[Sequence[str]], list[dict[Kind, float]]]


def header_meaning(embed: Embed) -> Meaning:
    def meaning(headers: Sequence[str]) -> list[dict[Kind, float]]:
        kinds = np.array([kind for kind, phrases in header_examples().items() for _ in phrases])
        # Arabic is left unfolded: the model learnt it as it is written.
        texts = [
            re.sub(r"[\W_]+", " ", header) if not header.isascii() else written_out(header)
            for header in headers
        ]
        nearness = embed(texts) @ _example_vectors(embed).T
        return [
            {kind: float(row[kinds == kind].max()) for kind in header_examples()}
            for row in nearness
        ]

    return meaning


@cache
def _example_vectors(embed: Embed) -> NDArray[np.float32]:
    """Kept on disk, since embedding the examples takes longer than classifying a file."""
    phrases = [phrase for examples in header_examples().values() for phrase in examples]
    digest = hashlib.sha256("\n".join([EMBEDDING_MODEL, *phrases]).encode()).hexdigest()
    path = private_folder(home() / "cache") / f"headers-{digest[:16]}.npy"
    try:
        vectors: NDArray[np.float32] = np.load(path)
    except (OSError, ValueError, EOFError):
        vectors = embed(phrases)
        with staged(path) as draft, draft.open("wb") as file:
            np.save(file, vectors)
    return vectors

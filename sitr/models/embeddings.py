"""Sentence embeddings that put Arabic and English in one space."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sitr.errors import InputError
from sitr.models.fetch import Tell, hub_folder
from sitr.models.loading import loading

EMBEDDING_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CURE = "Copy it into the Hugging Face cache from a machine with a network."
_BATCH = 64
_MOST_TOKENS = 32

# One unit vector for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]


def embeddings_folder(tell: Tell) -> Path:
    return hub_folder(EMBEDDING_MODEL, tell, _CURE)


@cache
def load_embeddings(tell: Tell) -> Embed:
    folder = embeddings_folder(tell)

    try:
        with loading():
            import torch
            from transformers import AutoModel, AutoTokenizer

            tokenizer: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
            model: Any = AutoModel.from_pretrained(folder, local_files_only=True)
    # Damaged files fail in the tokenizer's and safetensors' own ways.
    except Exception as error:
        raise InputError(f"The model {EMBEDDING_MODEL} is damaged. {_CURE}") from error

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = []
        for start in range(0, len(texts), _BATCH):
            batch = tokenizer(
                list(texts[start : start + _BATCH]),
                padding=True,
                truncation=True,
                max_length=_MOST_TOKENS,
                return_tensors="pt",
            )
            with torch.inference_mode():
                states = model(**batch).last_hidden_state * batch["attention_mask"][..., None]
            vectors.append(torch.nn.functional.normalize(states.sum(dim=1)).numpy())
        return np.concatenate(vectors)

    return embed

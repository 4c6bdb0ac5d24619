"""BERTScore by the bert-score library, without rescaling or idf weights.

The library cuts a text at the model's window. Here each sentence is embedded by itself, and the
tokens of all of them are matched together.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from bert_score.utils import get_bert_embedding, get_model, get_tokenizer, greedy_cos_idf

from evals.summaries.rouge import Scores
from sitr.models.embeddings import embeddings_folder

LAYERS = 9


class Tokens(NamedTuple):
    vectors: torch.Tensor
    # 0 for the model's own marks, which may be matched but are not counted.
    weights: torch.Tensor


def bertscore(summary: Sequence[str], references: Sequence[Sequence[str]]) -> Scores:
    """Each text is its sentences. The reference with the best F1 counts."""
    if not summary:
        return Scores(0.0, 0.0, 0.0)
    said = _tokens(summary)
    return max((matched(said, _tokens(each)) for each in references), key=lambda s: s.f1)


def matched(summary: Tokens, reference: Tokens) -> Scores:
    def batch(tokens: Tokens) -> list[torch.Tensor]:
        parts = (tokens.vectors, torch.ones_like(tokens.weights), tokens.weights)
        # The library normalizes in place.
        return [part[None].clone() for part in parts]

    return Scores(*map(float, greedy_cos_idf(*batch(reference), *batch(summary))))


def _tokens(sentences: Sequence[str]) -> Tokens:
    return Tokens(*map(torch.cat, zip(*map(_of_sentence, sentences), strict=True)))


@cache
def _of_sentence(sentence: str) -> Tokens:
    model, tokenizer = _encoder()
    weight = defaultdict(lambda: 1.0, {tokenizer.cls_token_id: 0.0, tokenizer.sep_token_id: 0.0})
    vectors, _, weights = get_bert_embedding([sentence], model, tokenizer, weight, device="cpu")
    return Tokens(vectors[0], weights[0])


@cache
def _encoder() -> tuple[Any, Any]:
    folder = str(embeddings_folder(print))
    return get_model(folder, LAYERS), get_tokenizer(folder, use_fast=True)

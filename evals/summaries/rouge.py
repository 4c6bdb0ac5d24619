"""ROUGE-1, 2 and L by rouge-score, and SU4 and W, with Arabic kept.

rouge-metric has the last two, but installs a package named `tests` that hides the project's own.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rouge_score.rouge_scorer import RougeScorer

from sitr.text.words import fold


class Scores(NamedTuple):
    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, precision: float, recall: float) -> "Scores":
        both = precision + recall
        return cls(precision, recall, 2 * precision * recall / both if both else 0.0)


class Tokenizer:
    """rouge-score's own drops every letter outside a to z, and so scores all Arabic 0."""

    @staticmethod
    def tokenize(text: str) -> list[str]:
        return re.findall(r"[^\W_]+", fold(text))


_COMMON = {"ROUGE-1": "rouge1", "ROUGE-2": "rouge2", "ROUGE-L": "rougeL"}
_SCORER = RougeScorer(list(_COMMON.values()), tokenizer=Tokenizer())
_MOST_SKIPPED = 4
_WEIGHT = 1.2


def rouge(summary: str, references: Sequence[str]) -> dict[str, Scores]:
    """Each against the reference that gives it the best F1."""
    common = _SCORER.score_multi(references, summary)
    scores = {name: Scores(*common[key]) for name, key in _COMMON.items()}
    said, expected = Tokenizer.tokenize(summary), list(map(Tokenizer.tokenize, references))
    for name, score in (("ROUGE-SU4", _su4), ("ROUGE-W", _weighted)):
        scores[name] = max((score(said, each) for each in expected), key=lambda s: s.f1)
    return scores


def _su4(summary: list[str], reference: list[str]) -> Scores:
    said, expected = _skip_grams(summary), _skip_grams(reference)
    both = (said & expected).total()
    return Scores.of(both / max(said.total(), 1), both / max(expected.total(), 1))


def _skip_grams(words: list[str]) -> Counter[tuple[str, ...]]:
    """ROUGE-1.5.5 leaves out the last word's unigram, and published figures follow it."""
    grams: Counter[tuple[str, ...]] = Counter((word,) for word in words[:-1])
    for distance in range(1, _MOST_SKIPPED + 2):
        grams.update(zip(words, words[distance:], strict=False))
    return grams


def _weighted(summary: list[str], reference: list[str]) -> Scores:
    """The longest common subsequence, in which a run of k words weighs k to the power 1.2."""
    # For each start of the reference: the weight so far, and the length of the run that ends it.
    above = [(0.0, 0)] * (len(reference) + 1)
    for word in summary:
        row = [(0.0, 0)]
        for at, other in enumerate(reference):
            if word == other:
                weight, run = above[at]
                row.append((weight + (run + 1) ** _WEIGHT - run**_WEIGHT, run + 1))
            else:
                row.append((max(above[at + 1][0], row[at][0]), 0))
        above = row
    length = above[-1][0] ** (1 / _WEIGHT)
    return Scores.of(length / max(len(summary), 1), length / max(len(reference), 1))

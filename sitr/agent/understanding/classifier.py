"""The intent of a clause, by two logistic regressions over the example bank.

One reads the clause's words and letters. The other reads its multilingual embedding, and is asked
only when the first is unsure. `make intents` trains both.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.numbers import NUMBER
from sitr.errors import InputError
from sitr.language import language_of
from sitr.models.embeddings import Embed, load_embeddings
from sitr.models.progress import announce
from sitr.saudi.text import without_article

BUCKETS = 2**15
WEIGHTS_FILE = "intents.npz"
NEGATION = re.compile(
    r"\b(?:not|no|never|without|nobody|none|stop|و?(?:لا|ما|مو|مب|مش|لن|ليس|بلاش|بدون|دون|بلا|عدم))\b"
)
_SURE_BY_WORDS = 0.9
_SHARE_OF_WORDS = 0.7

Chances = dict[Intent, float]


def chances(clause: str) -> Chances:
    """Likeliest first."""
    weights, text = _weights(), generic(clause)
    buckets = features(text)
    by_words = weights["words"][buckets].sum(axis=0) * weights["scale"] / np.sqrt(len(buckets))
    scores = by_words + weights["words_bias"]
    if _softmax(scores).max() < _SURE_BY_WORDS and (embed := _embeddings()):
        by_meaning = embed([readable(text)])[0] @ weights["meaning"] + weights["meaning_bias"]
        scores = _SHARE_OF_WORDS * scores + (1 - _SHARE_OF_WORDS) * by_meaning
    found = zip(map(Intent, weights["intents"]), map(float, _softmax(scores)), strict=True)
    return dict(sorted(found, key=lambda item: -item[1]))


def generic(clause: str) -> str:
    """With C for a column or a list of them, and N for a number, as the bank is trained."""
    text = re.sub(NUMBER, r" N \g<percent>", clause)
    text = re.sub(rf"{MARK}(?: *(?:[,،&]|and|or|و|او)* *{MARK})*", " C ", text)
    return " ".join(re.findall(r"[^\W_]+|[?%=\"]", text))


def readable(text: str) -> str:
    column = "العمود" if language_of(text) == "ar" else "the column"
    return re.sub(r"\bN\b", "10", re.sub(r"\bC\b", column, text))


def features(text: str) -> list[int]:
    tokens = [without_article(token) for token in text.split()]
    edged = ["^", *tokens, "$"]
    found = {f"w {token}" for token in tokens}
    found |= {f"b {first} {second}" for first, second in pairwise(edged)}
    found |= {f"g {first} {third}" for first, third in zip(edged, edged[2:], strict=False)}
    # "Don't remove" has more in common with "keep" than with "remove".
    negated = 0
    for token in tokens:
        padded, sign = f"<{token}>", "-" if negated else "+"
        found.add(f"{sign}w {token}")
        for size in (3, 4, 5):
            found |= {sign + padded[at : at + size] for at in range(len(padded) - size + 1)}
        negated = 5 if NEGATION.fullmatch(token) else max(negated - 1, 0)
    return sorted({crc32(feature.encode()) % BUCKETS for feature in found})


def _softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    powers = np.exp(scores - scores.max())
    return powers / float(powers.sum())


@cache
def _weights() -> dict[str, Any]:
    with files(__package__).joinpath("data", WEIGHTS_FILE).open("rb") as file:
        return dict(np.load(file))


@cache
def _embeddings() -> Embed | None:
    try:
        return load_embeddings(announce)
    except InputError as error:
        announce(f"{error} Until then Sitr reads messages by their words alone, and asks more.")
        return None

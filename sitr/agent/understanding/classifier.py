"""The intent of a clause, by two small classifiers trained on the example bank.

One reads the clause's words and letters. The other reads its multilingual embedding, and is asked
only when the first is unsure. `make intents` trains both.
"""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from sitr.agent.understanding.cues import NEGATION, cues_of
from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.numbers import NUMBER
from sitr.errors import InputError
from sitr.language import language_of
from sitr.models.embeddings import Embed, load_embeddings
from sitr.models.progress import announce
from sitr.text.words import without_article

BUCKETS = 2**15
WEIGHTS_FILE = "intents.npz"
_SURE_BY_WORDS = 0.98
_REACH_OF_NEGATION = 5

Chances = dict[Intent, float]


@lru_cache(maxsize=64)
def chances(clause: str) -> Chances:
    """Likeliest first."""
    weights, text = _weights(), generic(clause)
    scores = _scores(weights["words"][features(text)].sum(axis=0) * weights["scale"], "words")
    if _softmax(scores).max() < _SURE_BY_WORDS and (embed := _embeddings()):
        vector = embed([readable(text)])[0] @ weights["meaning"] + weights["meaning_shift"]
        scores = (scores + _scores(vector, "meaning")) / 2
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
    classes = ["+".join(cues_of(token)) or token for token in tokens]
    edged, negated, found = ["^", *classes, "$"], 0, []
    for at, token in enumerate(tokens):
        # "Don't remove" has more in common with "keep" than with "remove".
        padded, sign = f"<{token}>", "-" if negated else "+"
        found += [f"w {token}", f"{sign}w {token}"]
        found += [f"< {edged[at]} {classes[at]}", f"> {classes[at]} {edged[at + 2]}"]
        # Three times over, to weigh as much as the word's letters do.
        found += [f"{copy}{sign}{cue}" for cue in cues_of(token) for copy in "abc"]
        found += [sign + padded[start : start + 4] for start in range(len(padded) - 3)]
        negated = _REACH_OF_NEGATION if NEGATION.fullmatch(token) else max(negated - 1, 0)
    return [crc32(feature.encode()) % BUCKETS for feature in found]


def _scores(hidden: NDArray[np.float64], reader: str) -> NDArray[np.float64]:
    weights = _weights()
    return np.asarray(np.tanh(hidden) @ weights[f"{reader}_out"] + weights[f"{reader}_bias"])


def _softmax(scores: NDArray[np.float64]) -> NDArray[np.float64]:
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum())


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

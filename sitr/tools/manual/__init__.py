"""The manual's short answers, and finding the one that a question asks for."""

import math
import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sitr.errors import InputError
from sitr.fields import Frozen
from sitr.regulations.search.terms import telling_words
from sitr.regulations.vectors import embed_for_search
from sitr.text.stems import possible_stems, split, stem

VECTORS = Path(__file__).parent / "vectors.npz"

# Key words alone decide if they explain this share of a question, and no other answer comes near.
_PLAIN, _AHEAD = 0.75, 0.25
# Otherwise that share is added to the likeness in meaning, and the sum must reach the floor.
_WORDS_WEIGHT, _FLOOR = 0.6, 0.8
# Words that only ask.
_ASKING = split(
    "mean means meaning explain define definition exactly term actually please tell "
    "معنى يعني اشرح المقصود تعريف بالضبط مصطلح وش ايش طيب"
)


class ManualEntry(Frozen):
    page: str
    heading: str
    asks: tuple[str, ...]
    words: str = ""
    en: str
    ar: str


@cache
def entries() -> dict[str, ManualEntry]:
    table = tomllib.loads((Path(__file__).parent / "answers.toml").read_text("utf-8"))
    return {name: ManualEntry(**fields) for name, fields in table.items()}


def stored_questions() -> list[str]:
    return [question for entry in entries().values() for question in entry.asks]


def entry_for(question: str) -> ManualEntry | None:
    """The embedding model takes seconds to load, so a plain question does without it."""
    all_entries, asked = list(entries().values()), split(question)
    if same := [entry for entry in all_entries if asked in map(split, entry.asks)]:
        return same[0]
    scores = _by_words(question)
    second, best = np.sort(scores)[-2:]
    if best >= _PLAIN and best - second >= _AHEAD:
        return all_entries[scores.argmax()]
    try:
        scores = _WORDS_WEIGHT * scores + _by_meaning(question)
    except InputError:
        return all_entries[scores.argmax()] if best >= _PLAIN else None
    return all_entries[scores.argmax()] if scores.max() >= _FLOOR else None


def _by_words(question: str) -> NDArray[np.float64]:
    """For each entry, the share of the question's words that it has, the rarer weighing more."""
    vocabularies = _vocabularies()
    shared = Counter(word for vocabulary in vocabularies for word in vocabulary)
    found, whole = np.zeros(len(vocabularies)), 0.0
    for word in _key_words(question):
        known = [each for each in possible_stems(word) if each in shared]
        whole += (weight := math.log(len(vocabularies) / (shared[known[0]] if known else 2)))
        found += [weight * any(each in own for each in known) for own in vocabularies]
    return found / (whole or 1)


def _by_meaning(question: str) -> NDArray[np.float64]:
    vectors = embed_for_search(VECTORS)([question, *stored_questions()])
    starts = np.cumsum([0, *(len(entry.asks) for entry in entries().values())])[:-1]
    return np.asarray(np.maximum.reduceat(vectors[1:] @ vectors[0], starts), float)


@cache
def _vocabularies() -> list[set[str]]:
    texts = (" ".join([*entry.asks, entry.words]) for entry in entries().values())
    return [set(map(stem, _key_words(text))) for text in texts]


def _key_words(text: str) -> list[str]:
    # The t of "don't" is not the threshold.
    text = text.replace("n't", " not").replace("n’t", " not")
    letters = [word for word in split(text) if word in ("k", "l", "t")]
    return [word for word in dict.fromkeys(telling_words(text) + letters) if word not in _ASKING]

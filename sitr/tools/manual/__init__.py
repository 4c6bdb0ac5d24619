"""The manual's short answers, and finding the one that a question asks for."""

import math
import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sitr.errors import InputError
from sitr.fields import Frozen
from sitr.regulations.search.terms import telling_words
from sitr.regulations.vectors import embed_for_search
from sitr.text.stems import possible_stems, split, stem

_FOLDER = Path(__file__).parent
VECTORS = _FOLDER / "vectors.npz"

# Key words alone decide if they score this much, and no other answer comes near.
_PLAIN, _AHEAD = 0.6, 0.3
# Otherwise their score is added to the likeness in meaning, and the sum must reach the floor.
_WORDS_WEIGHT, _FLOOR = 0.4, 0.45
# What a word counts for that is only in the answer, and against an entry that lacks it.
_IN_ANSWER, _MISSING = 0.4, 0.3
# Words that only ask, or that any question here may have.
_ASKING = split(
    "mean means meaning explain define definition exactly term actually please tell file data "
    "معنى يعني اشرح المقصود تعريف بالضبط مصطلح وش ايش طيب ملف الملف ملفي البيانات"
)
# The embedding model knows no dialect, and takes any two questions with one of these for alike.
_FORMAL = {
    word: formal
    for formal, words in {
        "ما": "وش ايش إيش شو",
        "لماذا": "ليش ليه",
        "أين": "وين فين",
        "من": "مين",
        "الذي": "اللي",
        "أريد": "ابي أبي ابغى أبغى ودي",
        "هل يمكن": "اقدر أقدر نقدر تقدر ينفع",
        "يحدث": "يصير",
        "خارج": "برا",
    }.items()
    for word in words.split()
}


class ManualEntry(Frozen):
    page: str
    heading: str
    asks: tuple[str, ...]
    words: str = ""
    en: str
    ar: str


@cache
def entries() -> dict[str, ManualEntry]:
    table = tomllib.loads((_FOLDER / "answers.toml").read_text("utf-8"))
    return {name: ManualEntry(**fields) for name, fields in table.items()}


def stored_texts() -> list[str]:
    return [_formal(text) for texts in _texts() for text in texts]


def entry_for(question: str) -> ManualEntry | None:
    """The embedding model takes seconds to load, so a plain question does without it."""
    choices, asked = [*entries().values(), None], _gist(question)
    same = [n for n, texts in enumerate(_texts()) if asked in map(_gist, texts)]
    if len(same) == 1:
        return choices[same[0]]
    scores = _by_words(question)
    second, best = np.sort(scores)[-2:]
    if best >= _PLAIN and best - second >= _AHEAD:
        return choices[scores.argmax()]
    try:
        scores = _WORDS_WEIGHT * scores + _by_meaning(question)
    except InputError:
        return choices[scores.argmax()] if best >= _PLAIN else None
    return choices[scores.argmax()] if scores.max() >= _FLOOR else None


@cache
def _texts() -> list[list[str]]:
    """Of each entry, and last the questions that only look like theirs."""
    uncovered = (_FOLDER / "uncovered.txt").read_text("utf-8").splitlines()
    return [*([*entry.asks, entry.en, entry.ar] for entry in entries().values()), uncovered]


def _by_words(question: str) -> NDArray[np.float64]:
    """From 0 to 1. A word weighs more the fewer entries have it."""
    vocabularies = _vocabularies()
    found, whole = np.zeros(len(vocabularies)), 0.0
    for word in _key_words(question):
        stems = possible_stems(word)
        own = np.array([max(each.get(s, 0) for s in stems) for each in vocabularies])
        whole += (weight := math.log(len(vocabularies) / (np.count_nonzero(own) or 2)))
        found += weight * own
    return found / (found + _MISSING * (whole - found) + 1)


def _by_meaning(question: str) -> NDArray[np.float64]:
    vectors = embed_for_search(VECTORS)([_formal(question), *stored_texts()])
    # What all the questions have in common tells none of them apart.
    vectors = vectors - vectors[1:].mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    *covered, uncovered = np.split(vectors[1:], np.cumsum([*map(len, _texts())])[:-1])

    def likeness(own: NDArray[np.float32]) -> float:
        """To the nearest of an entry's texts, and to what they are all about."""
        centre = own.mean(axis=0)
        return float((own @ vectors[0]).max() + centre @ vectors[0] / np.linalg.norm(centre)) / 2

    return np.array([*map(likeness, covered), (uncovered @ vectors[0]).max()])


@cache
def _vocabularies() -> list[dict[str, float]]:
    def weighted(weight: float, *texts: str) -> dict[str, float]:
        return dict.fromkeys(map(stem, _key_words(" ".join(texts))), weight)

    own = (
        weighted(_IN_ANSWER, entry.en, entry.ar) | weighted(1, *entry.asks, entry.words)
        for entry in entries().values()
    )
    return [*own, weighted(1, *_texts()[-1])]


def _formal(text: str) -> str:
    return re.sub(r"\w+", lambda word: _FORMAL.get(word[0], word[0]), text)


@lru_cache(maxsize=1024)
def _gist(question: str) -> set[str]:
    return set(map(stem, _key_words(question) or split(question)))


def _key_words(text: str) -> list[str]:
    # The t of "don't" is not the threshold.
    text = text.replace("n't", " not").replace("n’t", " not")
    letters = [word for word in split(text) if word in ("k", "l", "t")]
    return [word for word in dict.fromkeys(telling_words(text) + letters) if word not in _ASKING]

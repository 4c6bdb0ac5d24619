"""Matching a word or a phrase however it is inflected.

Snowball's stemmers cut more ("personal" to "person"), and the law search does worse with them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from sitr.text.words import without_article, words

_BRITISH_ENDING = re.compile(r"(?<=[lmnr])is(?=(?:e[sd]?|ing|ations?)$)")
_ENGLISH_ENDING = re.compile(r"(?<=...)(?:ations?|ings?|i?e[sd]|ly|(?<![su])s|e|y)$")
_DOUBLED = re.compile(r"(?<=..)([bdgmnprt])\1$")
_ARABIC_ENDING = re.compile(r"(?<=...)(?:يه|ه|ي)$")
_PARTICLES = ("", "و", "ف", "ب", "ل", "وب", "ول")
_VERB_MARKS = ("", "ن", "ي", "ت", "ا", "سن", "سي", "ست", "ان", "ين", "تن")
_SUFFIXES = ("", "ات", "ين", "ون", "وا", "و", "ت", "ي", "ا", "نا")
_PRONOUNS = ("", "ه", "ها", "هم", "نا", "كم", "ك")
# Shorter stems collide: "ping" is not "p".
_SHORTEST_STEM = 3

Meaning = TypeVar("Meaning")


def split(text: str) -> list[str]:
    """Its folded words. Capitals inside a word, as in RoPA or SaaS, do not divide it."""
    return words(text.casefold())


def stem(word: str) -> str:
    """Of a folded word. It cuts only what is safe to cut without knowing the word."""
    if word.isascii():
        return _DOUBLED.sub(r"\1", _ENGLISH_ENDING.sub("", _BRITISH_ENDING.sub("iz", word)))
    return _ARABIC_ENDING.sub("", without_article(word))


@lru_cache(maxsize=50_000)
def possible_stems(word: str) -> tuple[str, ...]:
    """What a folded word could be an inflection of, the least altered first."""
    if word.isascii():
        return (stem(word),)
    bare = without_article(word)
    starts = {bare}
    if bare == word:
        starts |= {word.removeprefix(p + mark) for p in _PARTICLES for mark in _VERB_MARKS}
    cut = {stem(s.removesuffix(end + p)) for s in starts for end in _SUFFIXES for p in _PRONOUNS}
    longer = (each for each in cut - {stem(word)} if len(each) >= _SHORTEST_STEM)
    return (stem(word), *sorted(longer, key=lambda each: (-len(each), each)))


class Match(NamedTuple, Generic[Meaning]):
    positions: range
    meaning: Meaning


class Phrases(Generic[Meaning]):
    """Listed words and phrases, each with what it stands for."""

    def __init__(self, listed: Iterable[tuple[str, Meaning]]) -> None:
        self._by_start: dict[str, list[tuple[list[str], Meaning]]] = defaultdict(list)
        for phrase, meaning in listed:
            first, *rest = map(stem, split(phrase))
            self._by_start[first].append((rest, meaning))

    def find(self, text: Sequence[str]) -> list[Match[Meaning]]:
        """In folded words. The longest phrase wins, so "credit card" is not also "credit"."""
        stems = [possible_stems(word) for word in text]
        found = [
            (-len(rest), altered, start, meaning)
            for start, possible in enumerate(stems)
            for altered, first in enumerate(possible)
            for rest, meaning in self._by_start.get(first, ())
            if start + len(rest) < len(stems)
            and all(word in stems[at] for at, word in enumerate(rest, start + 1))
        ]
        taken: dict[int, tuple[int, int, int]] = {}
        matches = []
        for shortness, altered, start, meaning in sorted(found, key=lambda each: each[:3]):
            reading, positions = (shortness, altered, start), range(start, start - shortness + 1)
            # One phrase may stand for several things.
            if all(taken.get(at, reading) == reading for at in positions):
                taken.update(dict.fromkeys(positions, reading))
                matches.append(Match(positions, meaning))
        return sorted(matches, key=lambda match: match.positions.start)

"""The scrubber's word lists, folded like the text that they are matched against."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources

from sitr.text.words import fold

# Folding would turn these words into the names علي, منى and آية.
HOMOGRAPHS = {"على": "على", "مني": "من", "أية": "اي"}
# Conjunctions and prepositions that Arabic writes as part of the next word.
PREFIXES = ("و", "ب", "ل", "ف", "ك", "وب", "ول", "فب", "فل")


@cache
def context(name: str) -> frozenset[str]:
    return frozenset(HOMOGRAPHS.get(word) or fold(word) for word in _read("context")[name].split())


@cache
def field_words(name: str) -> frozenset[str]:
    return frozenset(map(fold, _read("fields")[name].split()))


def gazetteer(name: str) -> list[str]:
    return [fold(entry) for entry in _read("gazetteer")[name].split(",")]


def any_of(words: Iterable[str]) -> str:
    """A regular expression for any of the words, longest first."""
    return "(?:" + "|".join(map(re.escape, sorted(words, key=lambda w: (-len(w), w)))) + ")"


def prefixed(word: str) -> list[tuple[int, str]]:
    """The word with each prefix attached, and how many letters of that are the prefix."""
    if word.isascii():
        return []
    # ل swallows the alef of the article: ل and الرياض make للرياض.
    return [
        (len(prefix), prefix + (word[1:] if prefix[-1] == "ل" and word[:2] == "ال" else word))
        for prefix in PREFIXES
    ]


def unprefixed(word: str) -> list[tuple[int, str]]:
    """The reverse of `prefixed`: each word that could lie behind a prefix, and its length."""
    readings = []
    for prefix in PREFIXES:
        if word.startswith(prefix) and len(word) > len(prefix) + 1:
            rest = word[len(prefix) :]
            readings.append((len(prefix), rest))
            if prefix[-1] == rest[0] == "ل":
                readings.append((len(prefix), f"ا{rest}"))
    return readings


@cache
def _read(file_name: str) -> dict[str, str]:
    path = resources.files("sitr.scrubbing") / "data" / f"{file_name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))

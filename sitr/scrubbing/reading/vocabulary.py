"""The scrubber's word lists, folded like the text that they are matched against."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib import resources

from sitr.text.words import fold

# Folding would turn these words into the names علي, منى and آية.
HOMOGRAPHS = {"على": "على", "مني": "من", "أية": "اي"}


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


@cache
def _read(file_name: str) -> dict[str, str]:
    path = resources.files("sitr.scrubbing") / "data" / f"{file_name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))

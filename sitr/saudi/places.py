"""Saudi cities, the provinces they lie in, and the five regions that group those."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from sitr.language import Text
from sitr.saudi.data import read_rows, spellings
from sitr.text.words import words

Level = Literal["city", "province", "region", "country"]

_LEVELS: tuple[Level, ...] = ("city", "province", "region", "country")
_ARTICLES = frozenset({"al", "el", "ad", "adh", "an", "ar", "as", "ash", "at", "ath", "az", "ال"})
_CITY_TITLES = frozenset({"city", "governorate", "municipality", "مدينه", "محافظه"})
_PROVINCE_TITLES = frozenset({"province", "emirate", "اماره"})
# These title a province (Riyadh Region) as well as a region (Central Region).
_AREA_TITLES = frozenset({"region", "mintaqat", "منطقه", "المنطقه"})
_FILLERS = _CITY_TITLES | _PROVINCE_TITLES | _AREA_TITLES | {"of", "the"}

_GLOTTAL_MARKS = re.compile("['`‘’ʻʼʾʿء]")
_ATTACHED_ARTICLE = re.compile(r"^(?:al|el)(?=...)|^ال(?=..)")
# What romanizations of one Arabic name disagree on: Buraydah, Buraidah, Bureida.
_ROMANIZATION_RULES = (
    (re.compile(r"([a-z])\1"), r"\1"),
    (re.compile(r"ay|ei|ey"), "ai"),
    (re.compile(r"iya"), "ia"),
    (re.compile(r"ah$"), "a"),
)


@dataclass(frozen=True)
class Place:
    name: Text
    level: Level
    parent: "Place | None"


def find_place(text: str, prefer: Literal["city", "province", "region"] = "city") -> Place | None:
    """The place that the whole text names.

    `prefer` settles a name that two levels share, unless a title in the text does.
    """
    parts = _words(text)
    keys, index = _keys(parts), _index()
    for level in _levels_to_try(set(parts), prefer):
        for key in keys:
            if place := index.get((level, key)):
                return place
    return None


@cache
def cities() -> tuple[Place, ...]:
    return tuple(place for place in _spellings_by_place() if place.level == "city")


def _levels_to_try(parts: set[str], prefer: Level) -> tuple[Level, ...]:
    if parts & _PROVINCE_TITLES:
        return ("province", "city")
    if parts & _AREA_TITLES:
        # Only the Eastern Region has its name at both levels.
        return ("region", "province", "city") if prefer == "region" else ("province", *_LEVELS)
    if parts & _CITY_TITLES:
        return ("city", "province")
    # A province is the nearest thing to a region, and to a city.
    return (prefer, "province", *_LEVELS)


def _words(text: str) -> list[str]:
    return words(_GLOTTAL_MARKS.sub("", text))


def _keys(parts: list[str]) -> tuple[str, ...]:
    """A name without its articles, and with them for text that was typed without spaces."""
    named = [word for word in parts if word not in _FILLERS]
    bare = [_ATTACHED_ARTICLE.sub("", word) for word in named if word not in _ARTICLES]
    return (_one_romanization("".join(bare)), _one_romanization("".join(named))) if bare else ()


def _one_romanization(name: str) -> str:
    for pattern, replacement in _ROMANIZATION_RULES:
        name = pattern.sub(replacement, name)
    return name


@cache
def _spellings_by_place() -> dict[Place, list[str]]:
    by_name: dict[str, Place] = {}
    found: dict[Place, list[str]] = {}
    for row in read_rows("places.csv"):
        parent = by_name[row["parent"]] if row["parent"] else None
        place = Place(Text(row["english"], row["arabic"]), cast(Level, row["level"]), parent)
        by_name[place.name.en] = place
        found[place] = spellings(row)
    return found


@cache
def _index() -> dict[tuple[Level, str], Place]:
    return {
        (place.level, key): place
        for place, names in _spellings_by_place().items()
        for name in names
        for key in _keys(_words(name))
    }

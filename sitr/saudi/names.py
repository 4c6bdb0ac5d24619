"""Personal names met in Saudi Arabia, and whether a cell reads as one."""

import re
from functools import cache
from typing import Literal

from sitr.language import Text
from sitr.saudi.countries import find_country
from sitr.saudi.data import read_rows, spellings
from sitr.saudi.places import find_place
from sitr.saudi.text import fold

Sex = Literal["male", "female"]

_MAX_WORDS = 6
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "eng", "prof", "السيده", "الانسه"}
_TITLES |= {"الدكتور", "الدكتوره", "الاستاذ", "الاستاذه", "المهندس", "المهندسه"}
_LINEAGE = frozenset({"bin", "ibn", "bint", "بن", "ابن", "بنت"})
_PARTICLES = _LINEAGE | {"al", "el", "abu", "umm", "de", "dela", "ال", "ابو", "ام"}

_APOSTROPHES = re.compile("['`‘’ʻʼʾʿ]")
_SEPARATORS = re.compile(r"[\s.,،\u2010-\u2014-]+")
# Abd al-Aziz, Abdul Aziz and عبد العزيز are one name each.
_SPLIT_ABD = re.compile(r"\b(?:abd ?[aeu]l|عبد) (?=\w)")
_ABD_NAME = re.compile(r"abd[aeu]l\w*|abd[aeu]r+a[hz]\w+|عبدال\w+")
# The shape of most tribal and family names: Al-Harbi, الحربي.
_FAMILY_SHAPE = re.compile(r"[ae]l\w{3,}[iy]|ال\w{3,}ي")


@cache
def given_names(sex: Sex) -> tuple[Text, ...]:
    rows = read_rows("given_names.csv")
    return tuple(Text(row["english"], row["arabic"]) for row in rows if row["sex"] == sex)


@cache
def family_names() -> tuple[Text, ...]:
    return tuple(Text(row["english"], row["arabic"]) for row in read_rows("family_names.csv"))


def looks_like_name(text: str) -> bool:
    """Whether a cell of one to six words reads as a person's name.

    Particles, titles and initials do not count as words. The lists hold only common names, so
    judge a column by the share of its cells that pass.
    """
    written = _words(text)
    if not all(word.isalpha() for word in written):
        return False
    parts = [w for w in written if len(w) > 1 and w not in _PARTICLES and w not in _TITLES]
    if not 1 <= len(parts) <= _MAX_WORDS or any(map(_names_a_thing, parts)):
        return False
    has_lineage = not _LINEAGE.isdisjoint(written[1:-1])
    return _reads_as_name(parts, has_lineage) and not (find_place(text) or find_country(text))


def _reads_as_name(parts: list[str], has_lineage: bool) -> bool:
    known = [word for word in parts if _is_known(word)]
    if not known:
        return False
    if has_lineage or len(known) == len(parts) > 1:
        return True
    # A name that is also a word (سعيد, happy) proves little beside unknown words, or alone.
    if len(known) == 1 and _without_article(known[0]) in _non_names("everyday"):
        return False
    family_shaped = parts[-1] not in known and bool(_FAMILY_SHAPE.fullmatch(parts[-1]))
    return 2 * (len(known) + family_shaped) >= len(parts)


def _words(text: str) -> list[str]:
    spaced = _SEPARATORS.sub(" ", fold(_APOSTROPHES.sub("", text)))
    return _SPLIT_ABD.sub(lambda found: found[0].replace(" ", ""), spaced).split()


def _is_known(word: str) -> bool:
    known = _known_names()
    return (
        _key(word) in known
        or _key(_without_article(word)) in known
        or bool(_ABD_NAME.fullmatch(word))
    )


def _names_a_thing(word: str) -> bool:
    """Streets, hospitals and firms are often named after people."""
    return word.removeprefix("ال") in _non_names("thing")


def _without_article(word: str) -> str:
    # The Arabic article stays: it is what tells الحربي, a family, from حربي, "military".
    return word[2:] if word.startswith(("al", "el")) and len(word) > 5 else word


def _key(word: str) -> str:
    """A final ة is romanized both as -ah and as -a."""
    return word[:-1] if word.endswith("ah") and len(word) > 4 else word


@cache
def _known_names() -> frozenset[str]:
    rows = read_rows("given_names.csv") + read_rows("family_names.csv")
    return frozenset(_key(_words(name)[-1]) for row in rows for name in spellings(row))


@cache
def _non_names(kind: Literal["everyday", "thing"]) -> frozenset[str]:
    rows = read_rows("non_names.csv")
    return frozenset(w for row in rows if row["kind"] == kind for w in fold(row["words"]).split())

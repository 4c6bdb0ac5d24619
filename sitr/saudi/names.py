"""Personal names met in Saudi Arabia, and whether a cell reads as one."""

import re
from functools import cache
from typing import Literal

from sitr.language import Text
from sitr.saudi.countries import find_country
from sitr.saudi.data import read_rows
from sitr.saudi.lexicon import Grade, grade, marked
from sitr.saudi.places import find_place
from sitr.text.words import fold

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
_LISTED = (Grade.NAME, Grade.NAME_OR_WORD, Grade.RARELY_A_NAME)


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
    grades = [grade(word) for word in parts]
    listed = sum(map(grades.count, _LISTED))
    if listed and has_lineage:
        return True
    # A name that is also a word (سعيد, happy) proves little beside unknown words, or alone.
    if Grade.NAME not in grades and (listed < 2 or Grade.NAME_OR_WORD not in grades):
        return False
    return 2 * (listed + (grades[-1] is Grade.FAMILY_SHAPED)) >= len(parts)


def _words(text: str) -> list[str]:
    spaced = _SEPARATORS.sub(" ", fold(_APOSTROPHES.sub("", text)))
    return _SPLIT_ABD.sub(lambda found: found[0].replace(" ", ""), spaced).split()


def _names_a_thing(word: str) -> bool:
    """Streets, hospitals and firms are often named after people."""
    return word.removeprefix("ال") in marked("thing")

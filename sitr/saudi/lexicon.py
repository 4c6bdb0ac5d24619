"""How likely one folded word is to be part of a person's name, out of context."""

import re
from enum import Enum, auto
from functools import cache, lru_cache
from importlib import resources
from typing import Literal

from sitr.saudi.data import read_rows, spellings
from sitr.text.clitics import without_clitics, without_inflection
from sitr.text.words import fold

NamePart = Literal["given", "family"]


class Grade(Enum):
    NAME = auto()  # Khalid
    NAME_OR_WORD = auto()  # سعيد, "happy"
    RARELY_A_NAME = auto()  # Bill, or خطاب, "letter"
    FAMILY_SHAPED = auto()  # in no list, but formed like Alharbi or الحربي
    UNKNOWN = auto()
    WORD = auto()


_COMPOUND_NAME = re.compile(
    r"abd[aeou]+l\w{3,}|abd[aeiu]r+a[hz]\w+|\w{2,}(?:[aeu]l?dd(?:in|een)|[au]llah)"
    r"|عبدال\w{2,}|عبدرب\w+|[^\Wوبل]\w{2,}(?:الدين|الرحمن)"
)
_FAMILY_SHAPE = re.compile(r"[ae]l\w{3,}(?:[iy]|ee|ie|an)|ال\w{3,}ي|ال\w\wي\w(?:ان|[^هت])")
_PATRONYMIC = re.compile(r"(?:ال|بن|بو|با|ابو|bin|ben|abu|abou|al|el)(\w{3,})")
_LATIN_ARTICLE = re.compile(r"^[ae]l(?=\w{3})")
# What romanizations of one name disagree on: Yousef, Yusuf; Qahtani, Gahtany.
_SOUND_RULES = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        (r"(?<=[aeiou])h$", ""),
        (r"[ae][iy]", "ai"),
        (r"ee|ie|ey|y|e", "i"),
        (r"oo|ou|o", "u"),
        (r"q|g(?!h)", "k"),
        (r"dh", "th"),
        (r"(.)\1", r"\1"),
    )
]
_SHORTEST_RESPELLING = 4

_ENGLISH_PREFIX = re.compile(r"^(?:under|un|non|re|pre|post|over|mis|auto)")
_ENGLISH_SUFFIX = re.compile(r"(?:s|ed|ing|ly|able)$")
_SHORTEST_STEM = 3
_FUTURE = re.compile(r"[حه][يت]....")
_COLLOQUIAL = re.compile(r"([^ل])\1\1|اا|^[وبل]?هال(?!ه$|ين$)..")


@lru_cache(maxsize=200_000)
def grade(word: str) -> Grade:
    if not word.isalpha():
        return Grade.WORD
    if is_listed_name(word):
        if word in marked("everyday"):
            return Grade.NAME_OR_WORD
        is_word = word in marked("rarely_a_name") or word in _english() or len(word) < 3
        return Grade.RARELY_A_NAME if is_word else Grade.NAME
    if is_listed_word(word):
        return Grade.WORD
    if _COMPOUND_NAME.fullmatch(word) or _is_respelt(word, "given") or _is_respelt(word, "family"):
        return Grade.NAME
    if (_FAMILY_SHAPE.fullmatch(word) and word[2:] not in _arabic()) or _is_patronymic(word):
        return Grade.FAMILY_SHAPED
    is_derived = _is_derived_english(word) if word.isascii() else _is_inflected_arabic(word)
    return Grade.WORD if is_derived else Grade.UNKNOWN


def is_listed_word(word: str) -> bool:
    return word in (_english() if word.isascii() else _arabic())


def is_listed_name(word: str) -> bool:
    return word in _names("given") or word in _names("family")


@lru_cache(maxsize=200_000)
def is_attested_word(word: str) -> bool:
    """Whether the large lists hold it. They are wide enough to hold some unlisted names too."""
    if word.isascii():
        singular = word.removesuffix("s") if len(word) > 5 else word
        return is_medical_word(word) or singular in _wide("english_rare_words.txt")
    # People draw a letter out for emphasis: رااائع. No name does, nor begins with "this".
    if _COLLOQUIAL.search(word):
        return True
    forms = {word, *without_clitics(word)}
    # The dialects' future, and their plural without its alef: هتشتغل, كانو.
    forms |= {word[1:]} if _FUTURE.match(word) else set()
    forms |= {f"{word}ا"} if word.endswith("و") and len(word) > 4 else set()
    return not _wide("arabic_inflecting_words.txt").isdisjoint(forms) or any(
        len(form) > _SHORTEST_STEM and form in _arabic() for form in forms
    )


def is_usual_name(word: str) -> bool:
    """People are known to bear this Arabic name, and it is seldom anything else."""
    return word in _wide("arabic_usual_names.txt")


def is_attested_name(word: str) -> bool:
    """People are known to bear this Arabic name, though it may far more often be a word."""
    return is_usual_name(word) or word in _wide("arabic_occasional_names.txt")


def is_medical_word(word: str) -> bool:
    """A disease, a part of the body or a medicine, that is no name."""
    return word in _wide("medical_words.txt")


def is_listed_eponym(word: str) -> bool:
    return word in _wide("eponyms.txt") or word in _wide("more_eponyms.txt")


def is_family_name(word: str) -> bool:
    return word in _names("family") or _is_respelt(word, "family")


def sound(word: str) -> str:
    """One spelling for the romanizations of a name, with or without its article."""
    word = _LATIN_ARTICLE.sub("", word)
    for spelling, replacement in _SOUND_RULES:
        word = spelling.sub(replacement, word)
    return word


@cache
def marked(kind: Literal["everyday", "rarely_a_name", "thing"]) -> frozenset[str]:
    """Names that are also words, or words that mark a thing which is named after a person."""
    rows = read_rows("non_names.csv")
    return frozenset(w for row in rows if row["kind"] == kind for w in fold(row["words"]).split())


def _is_respelt(word: str, part: NamePart) -> bool:
    return word.isascii() and len(word) >= _SHORTEST_RESPELLING and sound(word) in _sounds(part)


def _is_patronymic(word: str) -> bool:
    """A family that is called after a forefather: الفهيد, بنصالح, بوناصر, باسعيد, Binsaleh."""
    parts = _PATRONYMIC.fullmatch(word)
    if not parts or is_listed_word(parts[1]) or parts[1] in marked("rarely_a_name"):
        return False
    return parts[1] in _names("given")


def _is_derived_english(word: str) -> bool:
    body = _ENGLISH_PREFIX.sub("", word)
    stem = _ENGLISH_SUFFIX.sub("", body)
    return len(stem) > _SHORTEST_STEM and not _english().isdisjoint((body, stem, f"{stem}e"))


def _is_inflected_arabic(word: str) -> bool:
    return any(
        form in _arabic()
        for stem in without_inflection(word)
        if len(stem) >= _SHORTEST_STEM
        for form in (stem, f"ال{stem}", f"{stem}ه")
    )


@cache
def _names(part: NamePart) -> frozenset[str]:
    common = [name for row in read_rows(f"{part}_names.csv") for name in spellings(row)]
    more = _read(f"more_{part}_names.txt").split()
    return frozenset(fold(name).rpartition("-")[2] for name in common + more)


@cache
def _sounds(part: NamePart) -> frozenset[str]:
    names = (name for name in _names(part) if name.isascii() and name not in _english())
    return frozenset(map(sound, names))


@cache
def _english() -> frozenset[str]:
    return frozenset(_read("english_words.txt").split())


@cache
def _arabic() -> frozenset[str]:
    return frozenset(_read("arabic_words.txt").split())


@cache
def _wide(file_name: str) -> frozenset[str]:
    return frozenset(_read(file_name).split())


def _read(file_name: str) -> str:
    return (resources.files("sitr.saudi.data") / file_name).read_text(encoding="utf-8")

"""What the identifier cells of a row say about its person."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from sitr.saudi.identifiers import canonical
from sitr.saudi.lexicon import Grade, grade, marked, sound
from sitr.scrubbing.reading.note import folded, words_of
from sitr.scrubbing.reading.vocabulary import context

_MAX_NAME_WORDS = 10
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_FRACTION = re.compile(r"-?\d{1,3}\.\d+")
_NEGATIONS = frozenset(("no", "not", "لا", "غير", "بدون"))
_ADDRESS_WORDS = context("street_tails") | context("street_heads") | context("district_heads")
_ADDRESS_WORDS |= context("district_tails")
_NOT_NAME_PARTS = context("particles") | context("lineage") | context("kunya") | context("servant")
_NOT_NAME_PARTS |= {"الله", "الدين", "mr", "mrs", "ms", "dr", "eng"}

_DIGRAPHS = re.compile("kh|gh|sh|th|dh|ph")
# Letters that one romanization or another confuses share a class. Vowels have none.
_CONSONANTS = str.maketrans(
    "بتثجحخدذرزسشصضطظغفقكلمنهgqcpv", "btdkhkddrzsssdtdkfkklmnhkkkbf", "اويعءaeiouwy"
) | {ord("j"): "k"}
_DIGRAPH_CLASSES = {"kh": "k", "gh": "k", "sh": "s", "th": "d", "dh": "d", "ph": "f"}


@dataclass
class Own:
    name_parts: set[str] = field(default_factory=set)
    # In the form that `key_form` gives.
    keys: set[str] = field(default_factory=set)
    # The words of an address or a firm, with its kind.
    phrases: set[tuple[tuple[str, ...], str]] = field(default_factory=set)

    def names(self, word: str) -> bool:
        """Whether a word is a part of the name, however romanized and in either script."""
        if word in self.name_parts:
            return True
        if not self.name_parts or grade(word) is Grade.WORD:
            return False
        return any(_is_same_name(word, part) for part in self.name_parts)


def key_form(value: str) -> str:
    """Only the letters and digits, so that spacing, case and digit script do not matter."""
    text = canonical(value)
    return text if text.isascii() and text.isalnum() else _NOT_ALPHANUMERIC.sub("", folded(text))


@lru_cache(maxsize=1)
def read_own(cells: Sequence[str]) -> Own:
    own = Own()
    for cell in cells:
        text = folded(cell).strip()
        words = words_of(text)
        if _says_nothing(text, words):
            continue
        if "@" in text:
            own.keys.add(key_form(text.partition("@")[0]))
        elif kind := _kind_of_phrase(words):
            pieces = [tuple(words_of(piece)) for piece in (text, *text.split(","))]
            own.phrases |= {(piece, kind) for piece in pieces if len(piece) > 1}
        elif all(map(str.isalpha, words)) and len(words) <= _MAX_NAME_WORDS:
            parts = words_of(text.replace("'", ""))
            own.name_parts |= {w for w in parts if len(w) > 1 and w not in _NOT_NAME_PARTS}
        else:
            own.keys.add(key_form(cell))
    return own


def _says_nothing(text: str, words: list[str]) -> bool:
    return (
        not words
        or words[0] in _NEGATIONS
        or all(word in context("no_value") for word in words)
        or bool(_FRACTION.fullmatch(text) and not text.endswith(".0"))
    )


def _kind_of_phrase(words: list[str]) -> str | None:
    """Parts of these are common words, so they count only together."""
    is_numbered = any(map(str.isdigit, words)) and sum(map(str.isalpha, words)) > 1
    if len(words) > 1 and not _ADDRESS_WORDS.isdisjoint(words):
        return "ADDRESS"
    if is_numbered and sum(len(word) > 3 and word.isalpha() for word in words) > 1:
        return "ADDRESS"
    firm_words = (context("organization_tails") | context("organization_heads")) & marked("thing")
    return "ORGANIZATION" if len(words) > 1 and not firm_words.isdisjoint(words) else None


@lru_cache(maxsize=100_000)
def _is_same_name(word: str, part: str) -> bool:
    if word.isascii() and part.isascii() and len(word) > 2 and sound(word) == sound(part):
        return True
    if not word.isascii() and not part.isascii():
        return word == part.removeprefix("ال")
    consonants = _consonants(word)
    # Two consonants match by chance too often, unless the word is listed as a name.
    is_listed = grade(word) in (Grade.NAME_OR_WORD, Grade.RARELY_A_NAME)
    if is_listed and word.isascii() == part.isascii():
        return False
    return len(consonants) >= (2 if is_listed else 3) and consonants == _consonants(part)


@lru_cache(maxsize=100_000)
def _consonants(word: str) -> str:
    """What the Arabic and Latin spellings of a name share: قحطاني and Gahtany give khtn."""
    bare = re.sub(r"^(?:ال|[ae]l)(?=...)|[هh]$", "", word)
    classes = _DIGRAPHS.sub(lambda found: _DIGRAPH_CLASSES[found[0]], bare).translate(_CONSONANTS)
    return re.sub(r"(.)\1", r"\1", classes)

"""Whether a cell is like the cells below it, as data is, or unlike them, as a header is."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import cached_property

from sitr.saudi.countries import find_country
from sitr.saudi.names import looks_like_name
from sitr.saudi.places import find_place
from sitr.tables.blanks import is_blank
from sitr.text.numbers import as_number
from sitr.text.words import fold, without_article, words

_HEADER_WORDS = frozenset(
    "id no number code name date age sex gender city region type status amount balance phone "
    "mobile email address mrn diagnosis salary notes job nationality response text "
    "رقم اسم تاريخ عمر جنس مدينه منطقه نوع حاله مبلغ رصيد جوال هاتف عنوان تشخيص راتب ملاحظات هويه "
    "مهنه جنسيه".split()
)
_MOST_HEADER_WORDS = 4
_IDENTIFIER = re.compile(r"\S+@\S+\.\w+|\+?\d{9,}(\.0+)?|[a-z]{2}\d{20,}")
_DIGITS = re.compile(r"\d+")
# A variable's name, a question, or a unit in brackets.
_HEADER_FORM = re.compile(r"[^\W\d]\w*_\w+|[a-z]+[A-Z]\w*|.*[?؟]|[(\[].*[)\]]|\{.*ImportId.*", re.S)
# A header may run on for this many rows, which are therefore no evidence of what data is like.
_NEXT_ROWS = 2
_FEWEST_OF_A_CLOSED_SET = 10
_KNOWN_VALUES = (looks_like_name, find_place, find_country)


class Sign(Enum):
    PERSON = auto()
    DATA = auto()
    MAYBE_DATA = auto()
    # The only value of a column with blanks. A survey's column of ticks repeats its own header.
    TICK = auto()
    # A marker such as N/A.
    NO_VALUE = auto()
    NOTHING = auto()
    MAYBE_LABEL = auto()
    # It is worded as headers are.
    LABEL = auto()
    # Words above figures, or a figure above anything else.
    CLASH = auto()


def has_header_word(cell: str) -> bool:
    return bool(_header_words(cell))


class Below:
    """Some cells of a column, in order."""

    def __init__(self, cells: Iterable[str]) -> None:
        self._all = [(cell.strip(), fold(cell)) for cell in cells]
        filled = [pair for pair in self._all if not is_blank(pair[0])]
        self._values = Counter(text for _, text in filled)
        self.cells = [cell for cell, _ in filled[min(_NEXT_ROWS, len(filled) // 2) :]]

    def sign(self, cell: str) -> Sign:
        cell, text = cell.strip(), fold(cell)
        if is_blank(cell):
            return Sign.NO_VALUE
        if _IDENTIFIER.fullmatch(text):
            return Sign.PERSON
        if any(text == other for _, other in self._all[_NEXT_ROWS:]):
            if len(self._values) == 1 and self._values[text] < len(self._all):
                return Sign.TICK
            return Sign.PERSON if self._is_full_name(cell) else Sign.DATA
        if self._has_the_form(text):
            return Sign.DATA
        if not any(map(str.isalpha, text)):
            return Sign.CLASH if self.cells else Sign.MAYBE_DATA
        if self.holds_figures:
            return Sign.CLASH
        return self._sign_of_words(cell, text)

    @cached_property
    def holds_figures(self) -> bool:
        """Numbers, dates or codes."""
        return self._share(lambda cell: bool(_DIGITS.search(cell))) >= 0.9 and not self.holds_prose

    @cached_property
    def holds_prose(self) -> bool:
        return self._share(lambda cell: sum(map(str.isalpha, cell.split())) > 4) > 0.25

    @cached_property
    def is_varied(self) -> bool:
        return len(self._values) > self._values.total() / 2

    def _sign_of_words(self, cell: str, text: str) -> Sign:
        if _header_words(cell) - self._words and len(words(cell)) <= _MOST_HEADER_WORDS:
            return Sign.LABEL
        if _HEADER_FORM.fullmatch(cell) and not any(map(_HEADER_FORM.fullmatch, self.cells)):
            return Sign.LABEL
        if self._is_full_name(cell):
            return Sign.PERSON
        if any(self._likewise(test, cell) for test in _KNOWN_VALUES):
            return Sign.DATA
        if text in self._values:
            # It comes again only in the next rows, as a merged header does.
            return Sign.DATA if len(self.cells) < _FEWEST_OF_A_CLOSED_SET else Sign.MAYBE_DATA
        once = sum(count == 1 for count in Counter(map(fold, self.cells)).values())
        if len(self.cells) >= _FEWEST_OF_A_CLOSED_SET and once <= len(self.cells) / 10:
            return Sign.MAYBE_LABEL
        shares_a_word = len(words(cell)) > 1 and not self._words.isdisjoint(words(cell))
        alike = shares_a_word or self._likewise(_is_capitalized_phrase, cell)
        return Sign.MAYBE_DATA if alike else Sign.NOTHING

    def _has_the_form(self, text: str) -> bool:
        """As PT007 has that of PT012, and any number that of another."""
        if not _DIGITS.search(text):
            return False
        if _form(text) in map(_form, self._values):
            return True
        return _is_code(text) and self._share(_is_code) > 0.5

    def _is_full_name(self, cell: str) -> bool:
        """One word is not enough: "wali" heads a column of guardians."""
        return " " in cell and self._likewise(looks_like_name, cell)

    def _likewise(self, test: Callable[[str], object], cell: str) -> bool:
        return bool(self.cells and test(cell)) and self._share(test) > 0.25

    def _share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.cells) / max(len(self.cells), 1)

    @cached_property
    def _words(self) -> set[str]:
        return {without_article(word) for cell in self.cells for word in words(cell)}


def _header_words(cell: str) -> frozenset[str]:
    return _HEADER_WORDS.intersection(map(without_article, words(cell)))


def _form(text: str) -> str:
    return "9" if as_number(text) is not None else _DIGITS.sub("9", text)


def _is_code(text: str) -> bool:
    """Such as a UUID, or a date with its month's name."""
    digits = sum(map(str.isdigit, text))
    return digits >= 4 and len(_DIGITS.findall(text)) > 1 and any(map(str.isalpha, text))


def _is_capitalized_phrase(cell: str) -> bool:
    parts = cell.split()
    return len(parts) > 1 and all(part[0].isupper() for part in parts)

"""The table's keys, and the row's own numbers and address, wherever a text repeats them."""

import re
from collections.abc import Collection, Iterator, Sequence

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.found import Span
from sitr.scrubbing.key_set import KeySet
from sitr.scrubbing.patterns.numbers import kind_of_number
from sitr.scrubbing.patterns.quantities import is_quantity
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context
from sitr.scrubbing.row.own import read_own
from sitr.text.clitics import unprefixed

_PIECE = re.compile(r"[a-z0-9]+|[^\W\d_a-z]+")
_SEPARATORS = frozenset(("", "-", "_", "/", ".", ",", " ", "#", ":"))
_MOST_PIECES = 6
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+")
_KEY_LABEL = re.compile(
    r"(?:#|\b(?:customer|cust|client|patient|account|member|employee|file|id|no\.|number)"
    r"|رقم|عميل|مريض|حساب|موظف|ملف)[ :#]{0,2}$"
)
# From these lengths a bare number is a key without a label. In a table of a million rows every
# shorter number is someone's key, but it is this row's own only by a rare chance.
_SHORTEST_TABLE_NUMBER = 5
_SHORTEST_OWN_NUMBER = 3
# From this length a number is a key even beside a currency, or in several groups.
_UNMISTAKABLE = 8


class KeyFinder:
    def __init__(self, keys: Collection[str] | KeySet) -> None:
        self._keys = keys if isinstance(keys, KeySet) else KeySet.of(keys)

    def __call__(self, note: Note) -> Iterator[Span]:
        own = read_own(note.own).keys
        if not own and not self._keys:
            return
        pieces = list(_PIECE.finditer(note.text))
        for first, piece in enumerate(pieces):
            form, start = "", piece.start()
            for end, text in _continuations(note, pieces[first : first + _MOST_PIECES]):
                form += text
                is_own = form in own
                if not (is_own or form in self._keys):
                    continue
                # A pattern may have taken a part of the key, such as a date in it.
                is_left = any(map(str.isalnum, note.remaining[start:end]))
                if is_left and _is_key(note, start, end, form, is_own):
                    yield Span(start, end, kind_of_number(form))


def find_own_phrases(note: Note) -> Iterator[Span]:
    for phrase, kind in sorted(read_own(note.own).phrases):
        for first, word in enumerate(note.words):
            if word.key.endswith(phrase[0][1:]):
                words = note.words[first : first + len(phrase)]
                for cut, head in [(0, word.key), *unprefixed(word.key)]:
                    if (head, *(later.key for later in words[1:])) == phrase:
                        yield Span(word.start + cut, words[-1].end, kind)


def _continuations(note: Note, pieces: Sequence[re.Match[str]]) -> Iterator[tuple[int, str]]:
    """The first piece, and those after it that could be in the same key."""
    previous = pieces[0]
    yield previous.end(), previous[0]
    for piece in pieces[1:]:
        gap = note.text[previous.end() : piece.start()]
        if gap not in _SEPARATORS or (gap == " " and previous[0].isalpha() and piece[0].isalpha()):
            return
        yield piece.end(), piece[0]
        previous = piece


def _is_key(note: Note, start: int, end: int, form: str, is_own: bool) -> bool:
    text = note.text[start:end]
    if form.isalpha():
        is_word = grade(form) in (Grade.WORD, Grade.RARELY_A_NAME, Grade.NAME)
        return len(form) > 2 and not is_word and form not in context("no_value")
    if len(form) >= _UNMISTAKABLE:
        return not (form.endswith("000") and is_quantity(note, start, end))
    if not form.isdigit():
        return " " not in text or not (is_quantity(note, start, end) or text.startswith("a "))
    if is_quantity(note, start, end) or not (text == form or _THOUSANDS.fullmatch(text)):
        return False
    if _KEY_LABEL.search(note.before(start, 12)):
        return True
    if is_own:
        return len(form) >= _SHORTEST_OWN_NUMBER
    return len(form) >= _SHORTEST_TABLE_NUMBER and not form.endswith("00")

"""Telling an amount, a dose or a reading from a number that identifies."""

import re

from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import any_of, context

_CURRENCY = any_of(context("currencies"))
_UNIT_AFTER = re.compile(
    rf"(?:[.,]\d{{1,3}}(?!\d))| ?(?:%|/[a-z]|(?:{_CURRENCY}|{any_of(context('units'))})(?!\w))"
)
_MEASURE_BEFORE = re.compile(
    rf"(?:(?<![a-z]){_CURRENCY}\.?|[$€£]"
    rf"|(?<!\w)[وبل]?(?:ال)?{any_of(context('measures'))}(?: of| is| was|:)?) ?$|\d\.$"
)
_LONG_NUMBER = re.compile(r"\d{4}(?<!00)$")


def is_quantity(note: Note, start: int, end: int) -> bool:
    return has_unit(note, end) or bool(_MEASURE_BEFORE.search(note.before(start, 20)))


def has_no_unit(note: Note, start: int, end: int) -> bool:
    return not has_unit(note, end)


def has_unit(note: Note, end: int) -> bool:
    unit = _UNIT_AFTER.match(note.text, end)
    if unit and unit[0].strip() in context("small_units"):
        return not _LONG_NUMBER.search(note.before(end, 4))
    return bool(unit)

"""Whether the figures of a claim are those of its passage."""

import re

from sitr.documents.placeholders import PLACEHOLDER
from sitr.text.number_words import in_digits, numbers_in
from sitr.text.periods import EACH, periods

_REPEATED_IN_DIGITS = re.compile(r"(\d+) \((\d+)\)")
_REFERENCE = re.compile(r"\b(?:clause|section|paragraph|page)s? \d+(?:\.\d+)*", re.IGNORECASE)


def figures_agree(claim: str, passage: str) -> bool:
    """Three days are 72 hours, but 30 days are not 30 months."""
    claimed, held = periods(_in_digits(claim)), periods(_in_digits(passage))
    lengths = {length for each in held.values() for length in each}
    if EACH in claimed and EACH in held and not claimed[EACH] & lengths:
        return False
    for number in figures(claim):
        if number in claimed and claimed[number] <= lengths:
            continue
        if number not in _numbers(passage) or (number in claimed and number in held):
            return False
    return True


def figures(text: str) -> set[str]:
    """In digits, without those of placeholders and of references to a clause."""
    return _numbers(_REFERENCE.sub(" ", text))


def _numbers(text: str) -> set[str]:
    digits = _in_digits(text)
    return numbers_in(digits) | (periods(digits).keys() - {EACH})


def _in_digits(text: str) -> str:
    return _REPEATED_IN_DIGITS.sub(r"\2", in_digits(PLACEHOLDER.sub(" ", text)))

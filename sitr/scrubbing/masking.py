"""Patterned identifiers inside running text."""

import re

from sitr.saudi.identifiers import EMAIL, PATTERNS
from sitr.saudi.text import plain

_IBAN = r"(?<![A-Za-z0-9])[A-Za-z]{2}\d\d(?: ?[A-Za-z0-9]{4}){0,1}(?: ?\d{4}){3,6}(?: ?\d{1,4})?"
_NUMBERED_KINDS = ("national_id", "iqama", "card")
_PLACEHOLDERS = (
    (re.compile(EMAIL), "[EMAIL]"),
    (re.compile(_IBAN), "[IBAN]"),
    # Nine digits or more, however spaced; but not a date with its time, nor a fraction.
    (re.compile(r"(?<![\d.-])(?!\d{4}-\d\d-\d\d)\+?\d(?:[ -]?\d){8,}"), "[NUMBER]"),
)


def masked(text: str) -> str:
    """With emails, IBANs and long numbers replaced by placeholders. Names are not found."""
    text = plain(text)
    for pattern, placeholder in _PLACEHOLDERS:
        text = pattern.sub(placeholder, text)
    return text


def holds_identifier(text: str, bare_numbers: bool = True) -> bool:
    """Whether an email, IBAN or phone number is in the text.

    With `bare_numbers`, so does the shape of an ID or a card, which an amount can have by chance.
    """
    text = plain(text)
    found = [match[0] for pattern, _ in _PLACEHOLDERS for match in pattern.finditer(text)]
    return any(
        pattern.matches(candidate)
        for candidate in found + re.findall(r"(?<![\d.])\d{10,}", text)
        for pattern in PATTERNS
        if pattern.distinctive or (bare_numbers and pattern.kind in _NUMBERED_KINDS)
    )

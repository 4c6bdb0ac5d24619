"""Identifiers anywhere in a cell, however they are spaced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sitr.language import Text
from sitr.saudi.checksums import passes_iban_check, passes_luhn
from sitr.saudi.identifiers import EMAIL, whole_number
from sitr.saudi.phones import BARE_MOBILE, PHONE

# For Polars, to pick out the few cells of a column that are worth reading closely.
WORTH_A_LOOK = r"@|\d([ .,()-]{0,2}\d){8}"

_EMAIL = re.compile(EMAIL)
IBAN = re.compile(r"SA ?\d\d(?:[ -]?[A-Z0-9]){20}|\b[A-Z]{2}\d\d[A-Z0-9]{11,30}\b", re.IGNORECASE)
_RUN = re.compile(r"\+?\d(?:[ .,()-]{0,2}\d){8,}")
# A whole number as a decimal or a float column writes it.
_STORED = re.compile(
    r"(?<![\d.,])(?:(?:\d{9,}|\d{1,3}(?:,\d{3}){2,3})(?:\.0+|,00?)|\d\.\d{7,}[eE]\+?\d+)(?![.,]?\d)"
)
_NOT_A_NUMBER = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    r"|(?<![0-9a-f])(?=\d*[a-f]+\d+[a-f])[0-9a-f]{16,}"
    r"|(?<![\d.])\d+(?:,\d{3}){0,6}\.(?!0\b)\d+(?![.\d])|\b\d{4}[-.]\d\d[-.]\d\d\b|\b\d\d[-.]\d\d[-.]\d{4}\b"
    r"|(?<![\d-])[1-9]\d{0,4}0[01] ?- ?[1-9]\d{0,4}000(?![\d-])"
    r"|(?:SAR|SR|USD|\$|ريال|ر\.س) ?[\d,]+|(?<![\d,])[\d,]+ ?(?:SAR|SR|USD|ريال|ر\.س)",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"(?:\b(?:id|iqama|tel|call|phone|mobile|card)\b|هوي[ةهت]|[إا]قام[ةهت]|جوال|هاتف|بطاق[ةهت])\D{0,12}$",
    re.IGNORECASE,
)
_AN_EMAIL = Text("an email address", "عنوان بريد إلكتروني")
_AN_IBAN = Text("an IBAN", "رقم آيبان")
A_PHONE = Text("a phone number", "رقم هاتف")
_AN_ID = Text("a national ID or iqama number", "رقم هوية وطنية أو إقامة")
_A_CARD = Text("a card number", "رقم بطاقة")


class Sighting(NamedTuple):
    """A long number. `shape` is what it could be, and `valid` whether its check digit agrees."""

    digits: str
    shape: Text | None
    valid: bool
    # A word before it says what it is.
    announced: bool


def email_or_iban(text: str) -> Text | None:
    if "@" in text and _EMAIL.search(text):
        return _AN_EMAIL
    ibans = (re.sub(r"\W", "", iban).upper() for iban in IBAN.findall(text))
    return _AN_IBAN if any(map(passes_iban_check, ibans)) else None


def long_numbers(text: str) -> Iterator[Sighting]:
    """Fractions, sums of money and their ranges, dates and hexadecimal keys are passed over."""
    text = _NOT_A_NUMBER.sub("#", _STORED.sub(lambda number: whole_number(number[0]), text))
    for run in _RUN.finditer(text):
        announced = bool(_CUE.search(text, max(run.start() - 24, 0), run.start()))
        whole = re.sub(r"\D", "", run[0])
        for digits in dict.fromkeys([whole, *re.findall(r"\d{10,}", run[0])]):
            foreign = run[0][0] == "+" and digits == whole and 11 <= len(digits) <= 15
            short = announced and bool(BARE_MOBILE.fullmatch(digits))
            if PHONE.fullmatch(digits) or foreign or short:
                yield Sighting(digits, A_PHONE, True, announced)
            elif re.fullmatch(r"[12]\d{9}", digits):
                yield Sighting(digits, _AN_ID, passes_luhn(digits), announced)
            elif re.fullmatch(r"[2-69]\d{14,15}", digits):
                yield Sighting(digits, _A_CARD, passes_luhn(digits), announced)
            else:
                yield Sighting(digits, None, False, announced)

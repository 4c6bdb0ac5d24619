"""What an identifier looks like when it fills a cell."""

import re
import unicodedata
from collections.abc import Callable

from sitr.saudi.checksums import passes_iban_check, passes_luhn
from sitr.saudi.phones import BARE_MOBILE, PHONE
from sitr.text.words import plain

# Commercial registrations issued in Riyadh, Dammam and Jeddah.
REGISTRY_PREFIXES = ("1010", "2050", "4030")
# Of the Kingdom, in whole degrees.
LATITUDES, LONGITUDES = range(16, 33), range(34, 56)
EMAIL = r"[\w.+%'-]{1,64}@(?:[\w-]+\.)+[^\W\d_]{2,}"

_GROUPED_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d+)(\.0)?")
_ZERO_FRACTION = re.compile(r"(\+?\d{1,3}(?:,\d{3})+|\+?\d+)(?:\.0+|,00?)?")
_EXPONENT = re.compile(r"(\d)\.(\d+)e\+?(\d\d?)", re.IGNORECASE)
_SPACING = re.compile(r"[\s()\u2010-\u2015-]")
_DEGREES = re.compile(r"(?<![\d.])-?\d{1,3}\.\d+(?!\.?\d)")
_DEGREES_MINUTES = re.compile(r"\d{1,3} ?[°º] ?\d\d?(?:\.\d+)? ?['′’]")
_POINT_WORDS = re.compile(
    r"(?<![a-z])(?:(?:multi)?point|linestring|polygon|srid|type|coordinates|geo|lat(?:itude)?"
    r"|lo?ng?(?:itude)?|latlng|decimal|[xynsew])(?![a-z])|[°º]",
    re.IGNORECASE,
)
_PLATE_LETTER = "[ABJDRSXTEGKLZNHUVاأبحدرسصطعقكلمنهوىي]ـ?"
_PLATE_LETTERS = rf"{_PLATE_LETTER}(?: ?{_PLATE_LETTER}){{2}}"


def canonical(value: str) -> str:
    """The form in which two spellings of one identifier are equal.

    Pseudonyms and date offsets are made from it, so it must never change.
    """
    text = unicodedata.normalize("NFC", plain(value)).casefold()
    if ("," in text or text.endswith(".0")) and _GROUPED_NUMBER.fullmatch(text):
        return text.replace(",", "").removesuffix(".0")
    return text


def compact(value: str) -> str:
    """Without the spaces, dashes and brackets that people put in numbers, or Excel's apostrophe."""
    return _SPACING.sub("", whole_number(canonical(value))).upper()


def whole_number(text: str) -> str:
    """The digits of a key that was stored as a decimal or a float, or quoted to keep its zeros."""
    text = text.lstrip("'=").strip('"')
    if match := _ZERO_FRACTION.fullmatch(text):
        return match[1].replace(",", "")
    if (match := _EXPONENT.fullmatch(text)) and len(match[2]) > 6:
        digits, length = (match[1] + match[2]).rstrip("0"), int(match[3]) + 1
        return digits.ljust(length, "0") if len(digits) <= length else text
    return text


def _are_coordinates(cell: str) -> bool:
    """One point or a list of them, in whatever brackets, with or without labels."""
    text = plain(cell)
    if len(_DEGREES_MINUTES.findall(text)) >= 2:
        return True
    degrees = _DEGREES.findall(text)
    rest = _POINT_WORDS.sub("", _DEGREES.sub("", text))
    if len(degrees) < 2 or re.search(r"[^\W\d_]", rest) or len(re.findall(r"\d+", rest)) > 2:
        return False
    one, other = sorted(abs(float(number)) for number in degrees[:2])
    places = max(len(number.partition(".")[2]) for number in degrees)
    is_likely = _POINT_WORDS.search(text) or (int(one) in LATITUDES and int(other) in LONGITUDES)
    return one <= 90 and 1 <= other <= 180 and places >= (2 if is_likely else 3)


# Shapes, not check digits, decide: made-up and mistyped numbers still point at someone.
CHECKS: dict[str, Callable[[str], object]] = {
    "email": re.compile(EMAIL).fullmatch,
    "iban": passes_iban_check,
    "saudi_phone": PHONE.fullmatch,
    "phone": lambda number: not number.isdigit() or BARE_MOBILE.fullmatch(number),
    "card": lambda number: len(number) == 16 or (number.isdigit() and passes_luhn(number)),
    "plate": re.compile(rf"(?i){_PLATE_LETTERS} \d{{1,4}}|\d{{1,4}} ?{_PLATE_LETTERS}").fullmatch,
    "coordinates": _are_coordinates,
}

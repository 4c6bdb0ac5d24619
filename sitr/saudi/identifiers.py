"""What an identifier looks like when it fills a cell."""

import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from sitr.language import Text
from sitr.saudi.checksums import passes_iban_check, passes_luhn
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


class Pattern(NamedTuple):
    kind: str
    looks_like: Text
    matches: Callable[[str], bool]
    # Chance seldom produces it, so a few cells are enough to condemn a column.
    distinctive: bool = False


def _compacted(shape: str, check: Callable[[str], bool] = bool) -> Callable[[str], bool]:
    regex = re.compile(shape)
    return lambda cell: bool(regex.fullmatch(text := compact(cell))) and check(text)


def _spelt(shape: str) -> Callable[[str], bool]:
    regex = re.compile(shape, re.IGNORECASE)
    return lambda cell: bool(regex.fullmatch(plain(cell)))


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
PATTERNS = (
    Pattern(
        "email",
        Text("email addresses", "عناوين بريد إلكتروني"),
        _spelt(EMAIL),
        distinctive=True,
    ),
    Pattern(
        "iban",
        Text("Saudi IBANs (SA and 22 characters)", "أرقام آيبان سعودية (SA يليها 22 خانة)"),
        _compacted(r"SA\d{4}[A-Z0-9]{18}"),
        distinctive=True,
    ),
    Pattern(
        "iban",
        Text("IBANs with valid check digits", "أرقام آيبان صحيحة"),
        _compacted(r"[A-Z]{2}\d\d[A-Z0-9]{11,30}", passes_iban_check),
    ),
    Pattern(
        "phone",
        Text("Saudi phone numbers (+966 or 05…)", "أرقام هواتف سعودية (966+ أو 05)"),
        _compacted(r"(\+|00)?9660?[15]\d{8}|05\d{8}|01[1-7]\d{7}"),
        distinctive=True,
    ),
    Pattern(
        "phone",
        Text("phone numbers", "أرقام هواتف"),
        _compacted(r"\+\d{9,15}|5[013-9]\d{7}|9\.66\d*E\+11"),
    ),
    Pattern(
        "national_id",
        Text(
            "10-digit numbers starting with 1, the form of a Saudi national ID",
            "أرقام من 10 خانات تبدأ بالرقم 1، وهي صيغة الهوية الوطنية",
        ),
        _compacted(r"1\d{9}"),
    ),
    Pattern(
        "iqama",
        Text(
            "10-digit numbers starting with 2, the form of an iqama number",
            "أرقام من 10 خانات تبدأ بالرقم 2، وهي صيغة رقم الإقامة",
        ),
        _compacted(r"2\d{9}"),
    ),
    Pattern(
        "business_number",
        Text("VAT or unified establishment numbers", "أرقام ضريبية أو أرقام موحدة للمنشآت"),
        _compacted(r"3\d{13}3|70\d{8}"),
    ),
    Pattern(
        "card",
        Text("payment card numbers (13 to 19 digits)", "أرقام بطاقات دفع (13 إلى 19 خانة)"),
        _compacted(r"[2-69]\d{12,18}|\d{4,8}[*X]{4,}\d{4}", lambda n: len(n) == 16 or _luhn(n)),
    ),
    Pattern(
        "government_id",
        Text("social security numbers", "أرقام ضمان اجتماعي"),
        _spelt(r"\d{3}-\d\d-\d{4}"),
    ),
    Pattern(
        "government_id",
        Text("passport numbers (a letter and 8 digits)", "أرقام جوازات (حرف و8 أرقام)"),
        _spelt(r"[A-Z]\d{8}"),
    ),
    Pattern(
        "online_id",
        Text("network addresses or links", "عناوين شبكة أو روابط"),
        _spelt(
            r"(\d{1,3}\.){3}\d{1,3}|([0-9A-F]{0,4}:){3,7}[0-9A-F]{1,4}|(https?://|www\.)\S+|@\w{3,}"
        ),
    ),
    Pattern(
        "plate",
        Text("vehicle plates", "لوحات مركبات"),
        _spelt(rf"{_PLATE_LETTERS} \d{{1,4}}|\d{{1,4}} ?{_PLATE_LETTERS}"),
    ),
    Pattern(
        "coordinates",
        Text("map coordinates", "إحداثيات جغرافية"),
        _are_coordinates,
    ),
    Pattern(
        "address",
        Text("short national addresses (4 letters, 4 digits)", "عناوين مختصرة (4 أحرف و4 أرقام)"),
        _spelt(r"[A-Z]{4} ?\d{4}"),
    ),
    Pattern(
        "address",
        Text("postal codes with the number of a building", "رموز بريدية مع الرقم الإضافي للمبنى"),
        _spelt(r"\d{5}-\d{4}"),
    ),
    Pattern(
        "address",
        Text("street addresses", "عناوين سكن"),
        _spelt(
            r"(?=.*\d).{0,60}\b(st|street|rd|road|ave|avenue|blvd|lane|apt|suite|p\.? ?o\.? box"
            r"|شارع|طريق|حي|ص\.ب)\b.{0,80}"
        ),
    ),
)


def _luhn(number: str) -> bool:
    return number.isdigit() and passes_luhn(number)

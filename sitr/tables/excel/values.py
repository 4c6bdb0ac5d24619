"""The value of a cell as text, and text as the value that a cell is to hold."""

import math
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import polars as pl
from openpyxl.utils.escape import unescape

from sitr.saudi.calendars import calendar_date
from sitr.tables.types import ColumnType

Value = str | bool | int | float | datetime | date | time

_DIGITS_KEPT = 15
# Excel's days are wrong until the leap day that it gives 1900.
_FIRST_DAY = datetime(1900, 3, 1)
# Of a column with no type, only what Excel will show alike: no leading zero, no exponent.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,8}|-?(0|[1-9]\d{0,8})\.\d{0,3}[1-9]")
# B2 asks for the Hijri calendar. So does a locale with the calendar 06, or 17 for Umm al-Qura:
# either before the language, as in [$-1970000], or after a comma, as in [$-ar-SA,117].
_HIJRI = re.compile(
    r"^(\[[^]]*\])*B2|\[\$[^]-]*-([0-9A-F]*(0?6|[19]7|86)[0-9A-F]{4}|[^],]*,[0-9A-F]*(06|[19]7|86)|"
    r"[^],]*,6)\](?!B1)",
    re.IGNORECASE,
)
_NOT_A_FIELD = re.compile(r'\[[^]]*\]|"[^"]*"|\\')


def as_shown(value: object, number_format: str = "General") -> str:
    """A Gregorian date is given year first, whatever its format."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, date):
        return _moment(value, number_format)
    if isinstance(value, float) and not abs(value) < 2**53:
        return f"{value:.15G}"
    if isinstance(value, int | float) and value == int(value):
        # A format such as 0000000000 is how Excel keeps the zero before a phone number.
        zeros = len(number_format) if set(number_format) == {"0"} else 0
        return f"{int(value):0{zeros}}"
    return f"{value:.15g}" if isinstance(value, float) else unescape(str(value))


def is_hijri(number_format: str) -> bool:
    return bool(_HIJRI.search(number_format))


def _moment(value: date, number_format: str) -> str:
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    if moment.microsecond >= 999_000 and moment.date() < date.max:
        # Strict workbooks spell out the error of the fraction, as in 09:04:59.99999999.
        moment += timedelta(seconds=1)
    fields = _NOT_A_FIELD.sub("", number_format).lower()
    timed = moment.time() != time() or "h" in fields
    clock = f" {moment.time().replace(microsecond=0)}" if timed else ""
    if not (hijri := is_hijri(number_format) and calendar_date(moment.toordinal(), True)):
        return f"{moment.date()}{clock}"
    parts = [str(hijri[0]), f"{hijri[1]:02}", f"{hijri[2]:02}"]
    year_first = 0 <= fields.find("y") < fields.find("d")
    return ("-" if "-" in fields else "/").join(parts if year_first else parts[::-1]) + clock


def value_of(cell: str, kind: ColumnType | None) -> Value:
    """What Excel cannot hold as its type stays text."""
    if kind is None:
        return float(cell) if cell.isascii() and _PLAIN_NUMBER.fullmatch(cell) else cell
    try:
        value = _typed(cell, kind.dtype)
    except (ValueError, ArithmeticError):
        return cell
    return cell if kind.mixed and as_shown(value, format_of(value)) != cell else value


def format_of(value: Value) -> str:
    if isinstance(value, date):
        return "yyyy-mm-dd hh:mm:ss" if isinstance(value, datetime) else "yyyy-mm-dd"
    if isinstance(value, time):
        return "hh:mm:ss"
    # From twelve digits on, General would show an exponent.
    return "0" if isinstance(value, float) and abs(value) >= 1e11 and value % 1 == 0 else "General"


def _typed(cell: str, dtype: pl.DataType) -> Value:
    if dtype == pl.Boolean:
        return {"true": True, "false": False}.get(cell.lower(), cell)
    if dtype == pl.Time:
        clock = time.fromisoformat(cell)
        return cell if clock.microsecond else clock
    if dtype in (pl.Date, pl.Datetime):
        # Excel has no zones, so the local time is written, and it stops at milliseconds.
        moment = datetime.fromisoformat(cell).replace(tzinfo=None)
        moment = moment.replace(microsecond=moment.microsecond // 1000 * 1000)
        return cell if moment < _FIRST_DAY else moment if ":" in cell else moment.date()
    if not dtype.is_numeric():
        return cell
    number = float(f"{float(cell):.{_DIGITS_KEPT}g}")
    is_exact = (dtype.is_float() and "." in cell) or Decimal(repr(number)) == Decimal(cell)
    return number if math.isfinite(number) and is_exact else cell

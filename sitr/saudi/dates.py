"""Dates as they are written in a cell: read one, and write another day the same way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from sitr.saudi.calendars import (
    HIJRI_YEARS,
    WEEKDAYS,
    MonthNames,
    YearMonthDay,
    calendar_date,
    day_number,
    find_month,
    is_hijri,
)
from sitr.text.words import ARABIC_DIGITS, PERSIAN_DIGITS, plain

# How to read what the cell alone cannot settle: 03/04/2024, or a bare number.
DateOrder = Literal["ymd", "dmy", "mdy", "unix", "excel"]

_CLOCK = (
    r"(?P<clock>[T ,:-][ -]{0,2}(?P<hour>\d{1,2})(?P<past>[:.]\d\d(?:[:.]\d\d(?:[.,:]\d{1,9})?)?)"
    r"(?:\s*(?:[AP]\.?M\.?|ص|م|صباحا|مساء)\W?)?(?:\s*(?:Z|UTC|GMT|AST)?(?:[+-]\d\d(?::?\d\d)?)?))?"
)
# Nothing else may follow a date: it would be released untreated.
_ENDING = r"(?:\s*(?:هـ|ه|م|A\.?H\.?|H|G|AD|CE))?" + _CLOCK
_NAME = r"(?P<name>[^\W\d_](?:[^\W\d_]|['’ -](?=[\W]?[^\W\d_]))*)\.?"
_DAY = r"(?P<day>\d{1,2})(?P<th>st|nd|rd|th)?"
_CENTURY_YEAR = r"(?P<year>(?:1[3459]|20)\d\d)"
_PACKED_ENDING = r"(?P<packed>\.0|)(?P<clock>T?(?P<hour>\d\d)(?P<past>\d{4})Z?)?"
_FORMS = [
    re.compile(rf"(?:(?P<weekday>{'|'.join(WEEKDAYS)})[,،]? )?{form}", re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/. ](?P<month>\d{1,2})[-/. ](?P<day>\d{1,2})" + _ENDING,
        r"(?P<first>\d{1,2})[-/. ](?P<second>\d{1,2})[-/. ](?P<year>\d{4}|\d\d)" + _ENDING,
        _CENTURY_YEAR + r"(?P<month>0\d|1[0-2])(?P<day>\d\d)" + _PACKED_ENDING,
        r"(?P<first>\d\d)(?P<second>\d\d)" + _CENTURY_YEAR + _PACKED_ENDING,
        _DAY + r"[-/. ]?" + _NAME + r",?[-/ ]?(?P<year>\d{4}|\d\d)" + _ENDING,
        _NAME + r"[-/ ] ?" + _DAY + r",?[-/ ](?P<year>\d{4})" + _ENDING,
    )
]
# A year and a month, or a year alone. Clinical exports mark the unknown parts with UN or dashes.
_UNKNOWN = r"(?:UNK?|UK|XX|00|--|\?\?)"
_ERA = r"(?:\s*(?:هـ|ه|م|A\.?H\.?|AD))?"
_PARTIAL_FORMS = [
    re.compile(rf"(?P<weekday>)(?P<clock>){form}{_ERA}", re.IGNORECASE)
    for form in (
        rf"{_CENTURY_YEAR}[-/](?P<month>0?[1-9]|1[0-2])(?:[-/]{_UNKNOWN})?",
        rf"(?:{_UNKNOWN}[-/])?(?P<month>0?[1-9]|1[0-2])[-/]{_CENTURY_YEAR}",
        rf"(?:{_UNKNOWN}[-/ ]?){{0,2}}{_CENTURY_YEAR}(?:\.0|(?:[-/]{_UNKNOWN}){{1,2}})?",
        rf"(?:{_UNKNOWN}[-/ ]?)?{_NAME},?[-/ ]?{_CENTURY_YEAR}",
        rf"{_CENTURY_YEAR}[-/ ]{_NAME}",
    )
]
_WRITTEN = ("first", "second", "year")
_UNIX_TIME = re.compile(r"(?P<seconds>1\d{9}|[6-9]\d{8})(?P<rest>\d{3}|\.\d{1,9})?")
_EXCEL_SERIAL = re.compile(r"(?P<days>\d{5})(?P<rest>\.\d+)?")
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_EXCEL_EPOCH = date(1899, 12, 30).toordinal()
_DAY_SECONDS = 86_400
_MID_YEAR = {"month": "7", "day": "1"}
_HIJRI_MARK = re.compile("ه|H", re.IGNORECASE)
# The last two digits of the Hijri year less those of the Gregorian: 1448 is 2026.
_HIJRI_AHEAD = 22

TimeUnit = Literal["hour", "day"]
PERIODS = ("day", "month", "quarter", "year")


@dataclass(frozen=True)
class DateStyle:
    """What a column has in common. Deciding it cell by cell would hint at the original day."""

    order: DateOrder = "dmy"
    padded: bool = True
    full_month_names: bool = False
    # Two-digit years up to this one are read as 20xx, the rest as 19xx.
    last_short_year: int = 35
    # Whether a month or a year alone is a date. It stands for the day in its middle.
    partial: bool = False

    def __add__(self, other: "DateStyle") -> "DateStyle":
        """The style of two parts of one column."""
        full_names = self.full_month_names or other.full_month_names
        return replace(self, padded=self.padded and other.padded, full_month_names=full_names)


@dataclass(frozen=True)
class WrittenDate:
    cell: str
    style: DateStyle
    match: re.Match[str]
    day: int
    hijri: bool = False
    months: MonthNames = ()

    @property
    def precision(self) -> Literal["day", "month", "year"]:
        if self.match.re not in _PARTIAL_FORMS:
            return "day"
        return "month" if {"month", "name"} & {*self.match.re.groupindex} else "year"

    def moved(self, days: int) -> YearMonthDay | None:
        return calendar_date(self.day + days, self.hijri)

    def rewritten(self, days: int, cut_to: TimeUnit | None = None) -> str | None:
        """The date `days` later, in the same calendar, spelling and digits."""
        moved = self.moved(days)
        if moved is None:
            return None
        if self.match.re is _UNIX_TIME:
            text = _moved_unix_time(self.match, days, cut_to)
        elif self.match.re is _EXCEL_SERIAL:
            text = _moved_serial(self.match, days, cut_to)
        else:
            text = _substituted(
                self.match, self._fields(moved, days) | _cut_clock(self.match, cut_to)
            )
        for digits in (ARABIC_DIGITS, PERSIAN_DIGITS):
            if not self.cell.isascii() and any(digit in self.cell for digit in digits):
                return text.translate(str.maketrans("0123456789", digits))
        return text

    def _fields(self, moved: YearMonthDay, days: int) -> dict[str, str]:
        year, month, day = moved
        groups = self.match.groupdict()
        padded = self.style.padded and not groups.get("th")
        width = 2 if padded or "packed" in groups else 1
        fields = {"day": f"{day:0{width}}", "month": f"{month:0{width}}"}
        fields["year"] = str(year)[-len(groups["year"]) :]
        if "first" in groups:
            fields = dict(
                zip(_WRITTEN, (fields[part] for part in _meaning(groups, self.style)), strict=True)
            )
        fields["th"] = "th" if 11 <= day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
        if self.months:
            fields["name"] = _in_case_of(groups["name"], self.months[month - 1])
        if was := groups["weekday"]:
            weekday = date.fromordinal(self.day + days).weekday()
            fields["weekday"] = _in_case_of(was, WEEKDAYS[was.capitalize()][weekday])
        return {group: text for group, text in fields.items() if groups.get(group)}


def read_date(cell: str, style: DateStyle) -> WrittenDate | None:
    text = plain(cell)
    if style.order == "unix" and (match := _UNIX_TIME.fullmatch(text)):
        return WrittenDate(cell, style, match, _UNIX_EPOCH + int(match["seconds"]) // _DAY_SECONDS)
    if style.order == "excel" and (match := _EXCEL_SERIAL.fullmatch(text)):
        return WrittenDate(cell, style, match, _EXCEL_EPOCH + int(match["days"]))
    match = _match_form(text)
    written = match and _written(cell, style, match)
    if written is None and style.partial and (match := _match_form(text, _PARTIAL_FORMS)):
        return _written(cell, style, match)
    return written


def _written(cell: str, style: DateStyle, match: re.Match[str]) -> WrittenDate | None:
    middle = {"day": "15"} if {"month", "name"} & {*match.re.groupindex} else _MID_YEAR
    groups = middle | match.groupdict()
    months: MonthNames = ()
    if "name" in groups:
        found = find_month(groups["name"])
        if found is None:
            return None
        month, day = found[0], int(groups["day"])
        months = found[1][-1 if style.full_month_names else 0]
    else:
        if "first" in groups:
            groups |= dict(zip(_meaning(groups, style), match.group(*_WRITTEN), strict=True))
        month, day = int(groups["month"]), int(groups["day"])
    year = int(groups["year"])
    if len(groups["year"]) <= 2:
        marked_hijri = is_hijri(months) or bool(_HIJRI_MARK.search(match.string, match.end("year")))
        if marked_hijri:
            year += 1400 if year <= style.last_short_year + _HIJRI_AHEAD else 1300
        else:
            year += 2000 if year <= style.last_short_year else 1900
    hijri = year in HIJRI_YEARS
    number = day_number(year, month, day)
    if number is None or (months and is_hijri(months) != hijri):
        return None
    return WrittenDate(cell, style, match, number, hijri, months)


def orders_that_fit(cells: Iterable[str]) -> list[DateOrder]:
    """The orders that read the most cells, likeliest first. Two mean that it is ambiguous."""
    texts = [plain(cell) for cell in cells]
    matches = [match for text in texts if (match := _match_form(text))]
    turnable = [match for match in matches if "first" in match.re.groupindex]
    if len(matches) < len(texts) / 2:
        if sum(bool(_UNIX_TIME.fullmatch(text)) for text in texts) >= len(texts) / 2:
            return ["unix"]
        if sum(bool(_EXCEL_SERIAL.fullmatch(text)) for text in texts) >= len(texts) / 2:
            return ["excel"]
    if not turnable or _is_year_first(turnable):
        return ["ymd"]
    orders: list[DateOrder] = ["dmy", "mdy"]
    texts = [match.string for match in turnable]
    read = {o: sum(read_date(text, DateStyle(o)) is not None for text in texts) for o in orders}
    either = sum(all(read_date(text, DateStyle(o)) for o in orders) for text in texts)
    telling = {order: read[order] - either for order in orders}
    # A few cells of the other order are slips. More leave the rest of the column in doubt.
    fitting = [order for order in orders if 9 * telling[order] >= max(telling.values())]
    # Nobody writes a Hijri date month first, and 05/05 is the same either way.
    settled = all(
        int(m["year"]) in HIJRI_YEARS or int(m["first"]) == int(m["second"]) for m in turnable
    )
    return fitting[:1] if settled else fitting


def style_of(cells: Iterable[str], order: DateOrder) -> DateStyle:
    """The style of a column that is known to hold dates."""
    style, forms = DateStyle(order, partial=True), _FORMS + _PARTIAL_FORMS
    for match in filter(None, (_match_form(plain(cell), forms) for cell in cells)):
        groups = match.groupdict()
        if style.padded and any(
            len(groups.get(field) or "") == 1 for field in ("day", "month", "first", "second")
        ):
            style = replace(style, padded=False)
        if len(groups.get("name") or "") > len("Sept"):
            style = replace(style, full_month_names=True)
    return style


def _meaning(groups: dict[str, str], style: DateStyle) -> tuple[str, str, str]:
    """What the three numbers of 03/04/24 stand for."""
    if style.order == "ymd" and len(groups["year"]) == 2:
        return "year", "month", "day"
    return ("month", "day", "year") if style.order == "mdy" else ("day", "month", "year")


def _is_year_first(matches: list[re.Match[str]]) -> bool:
    """As in 20/05/09, where the last number runs through a month and the first hardly moves."""
    firsts, lasts = ({int(match[field]) for match in matches} for field in ("first", "year"))
    return max(lasts) <= 31 and len(lasts) > 2 * len(firsts) and len(lasts) >= 10


def _match_form(text: str, forms: list[re.Pattern[str]] = _FORMS) -> re.Match[str] | None:
    if len(text) <= 60:
        for form in forms:
            if match := form.fullmatch(text):
                return match
    return None


def _in_case_of(model: str, name: str) -> str:
    return name.upper() if model.isupper() else name.lower() if model.islower() else name


def _substituted(match: re.Match[str], fields: dict[str, str]) -> str:
    text = match.string
    for group in sorted(fields, key=match.start, reverse=True):
        text = text[: match.start(group)] + fields[group] + text[match.end(group) :]
    return text


def _cut_clock(match: re.Match[str], unit: TimeUnit | None) -> dict[str, str]:
    if unit is None or not match["clock"]:
        return {}
    return {"clock": ""} if unit == "day" else {"past": re.sub(r"\d", "0", match["past"])}


def _moved_unix_time(match: re.Match[str], days: int, unit: TimeUnit | None) -> str:
    seconds, rest = int(match["seconds"]) + days * _DAY_SECONDS, match["rest"] or ""
    if unit:
        seconds -= seconds % (3600 if unit == "hour" else _DAY_SECONDS)
        rest = re.sub(r"\d", "0", rest)
    return f"{seconds}{rest}"


def _moved_serial(match: re.Match[str], days: int, unit: TimeUnit | None) -> str:
    rest = "" if unit == "day" else match["rest"] or ""
    if rest and unit == "hour":
        rest = f"{min(int(float(rest) * 24 + 1e-6), 23) / 24:.8f}"[1:]
    return f"{int(match['days']) + days}{rest}"

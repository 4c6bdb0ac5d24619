"""Numbers and dates as the least and the most that they can mean: a band, a month, a whole day."""

import re
from collections.abc import Callable
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.saudi.calendars import day_number
from sitr.saudi.dates import DateOrder, DateStyle, WrittenDate, read_date
from sitr.techniques import Column
from sitr.techniques.hierarchies.ages import in_years
from sitr.techniques.hierarchies.numbers import band_limits, quantity
from sitr.text.numbers import DecimalMark
from sitr.vocabulary.kinds import Kind

Span = tuple[float, float]
# A row for each cell, of NaN where it cannot be read, so that every comparison of it is false.
Spans = NDArray[np.float64]

_DAY = 86_400
_AFTERNOON = re.compile(r"P\.?M|م", re.IGNORECASE)
_MORNING = re.compile(r"A\.?M|ص", re.IGNORECASE)


def spans_of(cells: pl.Series, read: Callable[[str], Span | None]) -> Spans:
    return np.array([read(cell) or (np.nan, np.nan) for cell in cells], float).reshape(-1, 2)


def number_span(text: str, mark: DecimalMark, column: Column, bands: bool) -> Span | None:
    number = in_years(text, mark) if column.kind is Kind.AGE else quantity(text, mark)
    if number is not None:
        return number, number
    return band_limits(text) if bands else None


def number_spans(cells: pl.Series, mark: DecimalMark, column: Column, bands: bool) -> Spans:
    """Most are plain, and Polars reads those."""
    plain = cells.str.contains(r"^-?[0-9]+(\.[0-9]+)?$" if mark == "." else r"^-?[0-9]+$")
    spans = np.repeat(cells.cast(pl.Float64, strict=False).to_numpy()[:, None], 2, axis=1)
    spans[~plain.to_numpy()] = spans_of(
        cells.filter(~plain), lambda cell: number_span(cell, mark, column, bands)
    )
    return spans


def date_span(text: str, order: DateOrder, column: Column, timed: bool = True) -> Span | None:
    """In seconds, by the clock as it is written."""
    style = DateStyle(order, partial=True)
    if column.kind is Kind.BIRTH_DATE:
        style = DateStyle(order, last_short_year=date.today().year % 100, partial=True)
    if (written := read_date(text, style)) is None:
        return None
    if timed and (second := _second_of_day(written)) is not None:
        return (written.day * _DAY + second,) * 2
    first, last = _days(written)
    return first * _DAY, (last + 1) * _DAY - 1


def _days(written: WrittenDate) -> tuple[int, int]:
    if written.precision == "day" or (parts := written.moved(0)) is None:
        return written.day, written.day
    year, month, _ = parts
    first, last = (month, month) if written.precision == "month" else (1, 12)
    ends = (day_number(year, last, day) for day in (31, 30, 29, 28))
    return day_number(year, first, 1) or written.day, next(filter(None, ends), written.day)


def _second_of_day(written: WrittenDate) -> int | None:
    groups = written.match.groupdict()
    if "seconds" in groups:
        return int(groups["seconds"]) % _DAY
    if "days" in groups:
        return min(round(float(groups["rest"]) * _DAY), _DAY - 1) if groups["rest"] else None
    if not (clock := groups["clock"]):
        return None
    hour, (minute, second, *_) = int(groups["hour"]), [*re.findall(r"\d\d", groups["past"]), "0"]
    if _AFTERNOON.search(clock) or _MORNING.search(clock):
        hour = hour % 12 + 12 * bool(_AFTERNOON.search(clock))
    return hour * 3600 + int(minute) * 60 + int(second)

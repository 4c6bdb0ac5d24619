"""Moving a column of dates. Python reads and writes each day once, whatever the times of day."""

import re
from collections.abc import Callable, Hashable
from datetime import date
from functools import lru_cache

import polars as pl

from sitr.saudi.dates import DateOrder, DateStyle, TimeUnit, WrittenDate, read_date
from sitr.tables.cells import Encoded, encoded, mended
from sitr.tables.shapes import model_cell, only_filled
from sitr.text.words import plain

_BARE_YEAR = r"^\W*([1١][349٣٤٩]|20|٢٠)\d\d(\.0)?\W*$"
_CLOCK = r"[T ][0-9]+:[0-9:.,]*[0-9]"
_USUAL_CLOCK = r"^.[0-9]{1,2}:[0-9]{2}(:[0-9]{2}([.,][0-9]{1,9})?)?$"
_ANY_CLOCK = r"\d+:[\d:.,]+\s*(?i:[apصم])?"
_MIDNIGHT = " 00:00"
_USUAL_UNIX_TIME = r"^1[0-9]{9}([0-9]{3}|\.[0-9]{1,9})?$"
_SECONDS = {"hour": 3600, "day": 86_400, None: 1}
# Its day, month and year differ in both calendars, so it shows which of them is written where.
_TELLING_DAY = date(2024, 3, 15).toordinal()
# Every shard meets the same days again. This holds 90 years of them.
read_day = lru_cache(2**15)(read_date)


def at_midnight(cells: pl.Series, order: DateOrder) -> Encoded:
    """The cells with the usual sorts of time set to midnight, which leaves few values to read."""
    return _days_and_times(cells, order)[0]


def day_numbers(cells: pl.Series, order: DateOrder) -> pl.Series:
    days, style = at_midnight(cells.fill_null(""), order), DateStyle(order)
    dates = (read_day(cell, style) for cell in days.values)
    return days.per_row(pl.Series([date and date.day for date in dates], dtype=pl.Int64))


def times_of_day(cells: pl.Series, order: DateOrder) -> pl.Series:
    """As they are written, and null where there is none."""
    if order == "unix":
        return cells.str.head(10).cast(pl.Int64, strict=False) % _SECONDS["day"]
    return cells.str.extract(r"\.\d+" if order == "excel" else _ANY_CLOCK, 0)


def _days_and_times(cells: pl.Series, order: DateOrder) -> tuple[Encoded, pl.Series]:
    """A time is null unless it is of a usual sort."""
    if order == "unix":
        times = cells.set(~cells.str.contains(_USUAL_UNIX_TIME), None)
        days = times.str.head(10).cast(pl.Int64) // _SECONDS["day"] * _SECONDS["day"]
        return encoded(days.cast(pl.String).fill_null(cells)), times
    if not any(some.str.contains(":", literal=True).any() for some in (cells.head(9), cells)):
        return encoded(cells), cells.clear(len(cells))
    if (model := model_cell(cells)) is None:
        dates, times = _clocks_at_midnight(cells)
        return encoded(dates), times
    if (time := _clocks_at_midnight(pl.Series([model]))[1].item()) is None:
        return encoded(cells), cells.clear(len(cells))
    start, dates = model.index(time), cells.str.head(model.index(time))
    if rest := len(model) - start - len(time):
        dates += cells.str.tail(rest)
    found = encoded(dates)
    midnights = found.values.str.head(start) + _MIDNIGHT + found.values.str.slice(start)
    values = midnights.zip_with(found.values != "", found.values)
    return found._replace(values=values), only_filled(cells).str.slice(start, len(time))


def _clocks_at_midnight(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    times = cells.str.extract(_CLOCK, 0)
    if times.null_count() == len(times):
        return cells, times
    usual = (times.str.contains(_USUAL_CLOCK) & ~cells.str.contains(r"[\d--0-9]")).fill_null(False)
    times = times.set(~usual, None)
    return cells.str.replace(_CLOCK, _MIDNIGHT).zip_with(usual, cells), times


def shifted(
    cells: pl.Series, days: pl.Series, style: DateStyle, unit: TimeUnit | None
) -> pl.Series:
    """A cell that is no date becomes blank."""
    dates, times = _days_and_times(cells, style.order)
    found = _moved(
        dates,
        days,
        style,
        spelling=lambda was: (was.hijri, was.months, was.rewritten(_TELLING_DAY - was.day)),
        write=lambda was, days: was.rewritten(days, unit) or "",
    )
    if times.null_count() == len(times):
        return found.per_row(found.values)
    if style.order == "unix":
        moved = found.per_row(found.values)
        return _with_seconds(moved, times, unit).fill_null(moved)
    if unit:
        past = times.str.replace("^[^:]*", "").str.replace_all("[0-9]", "0")
        times = times.str.replace(":.*", "") + past
    before, after = found.values.str.splitn(_MIDNIGHT, 2).struct.unnest()
    timed = found.per_row(before) + times
    if after.ne_missing("").any():
        timed += found.per_row(after)
    return timed.fill_null(found.per_row(found.values)) if timed.has_nulls() else timed


def birth_years(cells: pl.Series, days: pl.Series, order: DateOrder) -> pl.Series:
    def year(was: WrittenDate, days: int) -> str:
        return str(parts[0]) if (parts := was.moved(days)) else ""

    style = DateStyle(order, last_short_year=date.today().year % 100, partial=True)
    found = _moved(at_midnight(cells, order), days, style, lambda was: was.hijri, year)
    # A bare year has no day to shift, and goes under k as it is.
    years = found.per_row(found.values)
    return mended(
        years,
        cells.str.contains(_BARE_YEAR),
        cells,
        lambda cell: re.findall(r"\d{4}", plain(cell))[0],
    )


def _moved(
    dates: Encoded,
    days: pl.Series,
    style: DateStyle,
    spelling: Callable[[WrittenDate], Hashable],
    write: Callable[[WrittenDate, int], str],
) -> Encoded:
    """Dates of one spelling that move to the same day are written once, from any one of them."""
    models: list[WrittenDate] = []
    numbers: dict[Hashable, int] = {}

    def coded(cell: str) -> int | None:
        if (was := read_day(cell, style)) is None:
            return None
        number = numbers.setdefault(spelling(was), len(numbers))
        if number == len(models):
            models.append(was)
        return number << 32 | was.day

    def written(code: int | None) -> str:
        if code is None:
            return ""
        model = models[code >> 32]
        return write(model, (code & 0xFFFFFFFF) - model.day)

    moved = encoded(dates.per_row(pl.Series(map(coded, dates.values), dtype=pl.Int64)) + days)
    texts = pl.Series(dates.values.name, map(written, moved.values), pl.String)
    return moved._replace(values=texts)


def _with_seconds(midnights: pl.Series, times: pl.Series, unit: TimeUnit | None) -> pl.Series:
    seconds = times.str.head(10).cast(pl.Int64) % _SECONDS["day"] // _SECONDS[unit] * _SECONDS[unit]
    rest = times.str.slice(10).str.replace_all("[0-9]", "0") if unit else times.str.slice(10)
    return (midnights.cast(pl.Int64, strict=False) + seconds).cast(pl.String) + rest

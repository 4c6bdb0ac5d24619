"""How precise a released date is: no finer than a public file allows, no coarser than a pin."""

import polars as pl

from sitr.saudi.dates import PERIODS, DateStyle, read_date
from sitr.tables.blanks import is_blank
from sitr.tables.cells import per_value
from sitr.techniques import Column
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind

_TIME = r"\d:\d\d"
# With a year of four digits or slashes, since 10-11-12 and 1.2.10 are as often codes.
_DAY = (
    r"\d{4}[-/. ]\d\d?[-/. ]\d\d?\b|\b\d\d?[-/. ]\d\d?[-/. ]\d{4}|\b\d\d?/\d\d?/\d\d\b"
    r"|\b\d\d?[-/ ]\p{L}{3,}[-/ ]\d{4}|\p{L}{3,} \d\d?, \d{4}"
)


def days_or_times(cells: pl.Series) -> pl.Series:
    return cells.str.contains(f"{_TIME}|{_DAY}")


def as_fine_as(cells: pl.Series, column: Column) -> pl.Series:
    """A partial date that does not tell the pinned period, as 2012 tells no month, is blanked."""
    order = column.date_order or "dmy"

    def telling(cell: str) -> str:
        written = read_date(cell, DateStyle(order, partial=True))
        return "" if written and PERIODS.index(written.precision) > pinned else "yes"

    pinned, days = PERIODS.index(column.period or "year"), at_midnight(cells, order)
    return cells.set(days.per_row(per_value(days.values, telling)) == "", "")


def without_days(cells: pl.Series, column: Column) -> pl.Series:
    """A date becomes its month, in its own calendar. Any other day or time becomes blank."""
    order = column.date_order or "dmy"

    def month(cell: str) -> str:
        written = read_date(cell, DateStyle(order, partial=True))
        if written is None or (parts := written.moved(0)) is None:
            return cell if is_blank(cell) else ""
        return str(parts[0]) if written.precision == "year" else f"{parts[0]}-{parts[1]:02}"

    if column.kind is Kind.DATE:
        days = at_midnight(cells, order)
        return days.per_row(per_value(days.values, month))
    dated = days_or_times(cells).arg_true()
    return cells.clone().scatter(dated, per_value(cells[dated], month)) if len(dated) else cells

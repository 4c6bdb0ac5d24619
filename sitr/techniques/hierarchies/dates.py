"""Unshifted dates: day, month, quarter, year and bands of years, in the cell's own calendar."""

from collections.abc import Collection

from sitr.saudi.dates import PERIODS, DateOrder, read_date, style_of
from sitr.techniques.hierarchies.ladder import Ladder, Rungs
from sitr.techniques.hierarchies.numbers import YEAR_WIDTHS, band, band_level
from sitr.text.words import plain


def date_ladder(values: Collection[str], order: DateOrder, pinned_width: float | None) -> Ladder:
    style = style_of(values, order)
    widths = [pinned_width] if pinned_width else YEAR_WIDTHS[:2]

    def climb(value: str) -> Rungs | None:
        written = read_date(value, style)
        if written is None or (parts := written.moved(0)) is None:
            return None
        year, month, _ = parts
        day = written.rewritten(0, cut_to="day") or value
        periods: tuple[str, ...] = (
            day,
            f"{year}-{month:02}",
            f"{year}-Q{(month + 2) // 3}",
            str(year),
        )
        # A partial date is no finer at any level than it was written.
        known = PERIODS.index(written.precision)
        periods = tuple(periods[max(level, known)] for level in range(len(periods)))
        return Rungs(plain(value), periods + tuple(band(year, width) for width in widths))

    return Ladder((*PERIODS, *map(band_level, widths)), climb)

"""How a file stored a column, so that a column that is kept or shifted can be stored so again."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

_CLOCK = "%Y-%m-%d %H:%M:%S%.f"


@dataclass(frozen=True)
class ColumnType:
    dtype: pl.DataType
    # In a sheet, some cells of a column of numbers or dates may be text.
    mixed: bool = False

    def shared_with(self, other: "ColumnType") -> "ColumnType":
        """For parts of one folder, which may disagree."""
        if self.dtype == other.dtype:
            return ColumnType(self.dtype, self.mixed or other.mixed)
        if pl.Null in (self.dtype, other.dtype):
            return other if self.dtype == pl.Null else self
        return TEXT

    def of_text(self, cells: pl.Series) -> pl.Series:
        """The values that were read as this text, or shifted to it. A blank is null."""
        cells, dtype = cells.replace("", None), self.dtype
        if self.mixed:
            return cells
        if isinstance(dtype, pl.Datetime):
            return _moments(cells, dtype).alias(cells.name)
        if dtype == pl.Date:
            return cells.str.to_date("%Y-%m-%d")
        if dtype == pl.Time:
            return cells.str.to_time("%H:%M:%S%.f")
        if dtype == pl.Boolean:
            return cells.str.to_lowercase() == "true"
        return cells.cast(dtype) if dtype.is_numeric() else cells


TEXT = ColumnType(pl.String())
# By header. A column that is not named has no type of its own.
Types = Mapping[str, ColumnType]


def _moments(cells: pl.Series, dtype: pl.Datetime) -> pl.Series:
    """A cell that was cut to its day has no clock, and no offset."""
    unit, zone = dtype.time_unit, dtype.time_zone
    has_clock = cells.str.contains(":", literal=True)
    if zone is None:
        return cells.zip_with(has_clock, cells + " 00:00:00").str.to_datetime(
            _CLOCK, time_unit=unit
        )
    cell = pl.first()
    timed = pl.when(has_clock).then(cell).str.to_datetime(f"{_CLOCK}%:z", time_unit=unit)
    days = pl.when(~has_clock).then(cell).str.to_datetime("%Y-%m-%d", time_unit=unit)
    # Where the clocks go forward at midnight, the day begins an hour later.
    starts = (
        (days + pl.duration(hours=hours, time_unit=unit)).dt.replace_time_zone(
            zone, ambiguous="earliest", non_existent="null"
        )
        for hours in (0, 1)
    )
    return (
        cells.to_frame().select(pl.coalesce(timed.dt.convert_time_zone(zone), *starts)).to_series()
    )

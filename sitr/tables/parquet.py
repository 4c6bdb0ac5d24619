"""Parquet in and out."""

import io
from pathlib import Path

import polars as pl

from sitr.errors import InputError
from sitr.tables.header import column_names
from sitr.tables.limits import LONGEST_CELL, cell_too_long, require_shape


def read_parquet(content: bytes, name: str) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        require_shape(name, len(scan.collect_schema()), scan.select(pl.len()).collect().item())
        typed = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file. Export it again.") from error
    if typed.is_empty():
        raise InputError(f"{name} is empty. Give a file with rows of data.")
    return pl.DataFrame(
        _text(cells, name).fill_null("").alias(title)
        for cells, title in zip(typed, column_names(typed.columns), strict=True)
    )


def write_parquet(table: pl.DataFrame, path: Path) -> None:
    """Every column is text, and a blank is null."""
    pl.DataFrame(cells.replace("", None) for cells in table).write_parquet(path)


def _text(cells: pl.Series, name: str) -> pl.Series:
    kind = cells.dtype
    if kind.is_nested() or kind in (pl.Binary, pl.Object):
        raise InputError(
            f"The column {cells.name} of {name} holds lists, records or bytes, which Sitr cannot "
            "look into. Flatten or remove it."
        )
    if isinstance(kind, pl.Datetime):
        return cells.dt.to_string("%F %T%.f" + ("%:z" if kind.time_zone else ""))
    if kind == pl.Duration:
        return cells.dt.to_string("iso")
    if kind.is_float():
        cells = cells.fill_nan(None)
        # One missing value makes pandas store whole numbers as floats.
        if ((cells % 1 == 0) & (cells.abs() < 2**63)).all():
            cells = cells.cast(pl.Int64)
    text = cells.cast(pl.String)
    if (text.str.len_chars() > LONGEST_CELL).any():
        raise cell_too_long(f"The column {cells.name} of {name}")
    return text

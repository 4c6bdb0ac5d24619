"""Parquet in and out."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import polars as pl

from sitr.errors import InputError
from sitr.tables import limits
from sitr.tables.header import column_names

_BYTES_A_CELL = 16
_ROW_GROUP_CELLS = 1_000_000


def parquet_batches(file: BinaryIO, name: str) -> Iterator[pl.DataFrame]:
    try:
        file.seek(0)
        scan = pl.scan_parquet(file)
        width = len(scan.collect_schema())
        limits.require_shape(name, width)
        whole = whole_floats(scan)
        step = max(limits.BLOCK_BYTES // (_BYTES_A_CELL * max(width, 1)), 1)
        for start in range(0, scan.select(pl.len()).collect().item(), step):
            yield as_text(scan.slice(start, step).collect(), name, whole)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(f"{name} is a damaged Parquet file. Export it again.") from error


def as_text(typed: pl.DataFrame, name: str, whole: Collection[str] = ()) -> pl.DataFrame:
    """`whole` names the columns of floats that hold only whole numbers."""
    return pl.DataFrame(
        _text(cells, name, cells.name in whole).fill_null("").alias(title)
        for cells, title in zip(typed, column_names(typed.columns), strict=True)
    )


def write_parquet(table: pl.DataFrame, path: Path) -> None:
    """Every column is text, and a blank is null."""
    pl.DataFrame(cells.replace("", None) for cells in table).write_parquet(path)


def join_parquet(parts: Sequence[Path], path: Path) -> None:
    """In row groups of one size, so that the bytes do not depend on how the rows were parted."""
    scan = pl.scan_parquet(list(parts), glob=False, hive_partitioning=False)
    scan.sink_parquet(path, row_group_size=_ROW_GROUP_CELLS // len(scan.collect_schema()))


def whole_floats(scan: pl.LazyFrame) -> set[str]:
    """One missing value makes pandas store whole numbers as floats."""
    floats = pl.selectors.float().as_expr().fill_nan(None)
    whole = scan.select(((floats % 1 == 0) & (floats.abs() < 2**63)).all())
    return {verdict.name for verdict in whole.collect(engine="streaming") if verdict.item()}


def _text(cells: pl.Series, name: str, whole: bool) -> pl.Series:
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
        cells = cells.fill_nan(None).cast(pl.Int64 if whole else kind)
    text = cells.cast(pl.String)
    if (text.str.len_chars() > limits.LONGEST_CELL).any():
        raise limits.cell_too_long(f"The column {cells.name} of {name}")
    return text

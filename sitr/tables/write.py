"""Writing a table so that a spreadsheet shows it as it is."""

import codecs
from pathlib import Path

import numpy as np
import polars as pl

from sitr.tables.cells import per_value
from sitr.tables.typed_text import as_text
from sitr.tables.types import TEXT, ColumnType, Types

_FORMULA_START = r"^([\t\r]|\s*[=+\-@＝＋－＠]\s*\S)"
_SIGNED_NUMBER = r"^\s*[+-](\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?%?\s*$"
# [first byte] -> whether it rules a formula out: a blank, a digit, or a Latin or Arabic letter.
_HARMLESS = np.array([bytes([n]).isalnum() or n in (0, 0xD8, 0xD9) for n in range(256)])


def _defused(cells: pl.Series) -> pl.Series:
    """With an apostrophe before each cell that a spreadsheet would run as a formula."""
    runs = cells.str.contains(_FORMULA_START)
    runs = runs & ~cells.str.contains(_SIGNED_NUMBER) if runs.any() else runs
    return ("'" + cells).zip_with(runs, cells).alias(cells.name) if runs.any() else cells


def written_names(names: list[str]) -> list[str]:
    return _defused(pl.Series(names, dtype=pl.String)).to_list()


def csv_header(names: list[str]) -> bytes:
    """With the byte-order mark that Excel needs to show Arabic."""
    empty = pl.DataFrame(schema=dict.fromkeys(written_names(names), pl.String))
    return codecs.BOM_UTF8 + empty.write_csv().encode()


def _write_csv(table: pl.DataFrame, path: Path) -> None:
    starts = table.select(pl.all().cast(pl.Binary).bin.get(0, null_on_oob=True).fill_null(0))
    safe = pl.DataFrame(
        cells if _HARMLESS.take(start.to_numpy()).all() else _defused(cells)
        for cells, start in zip(table, starts, strict=True)
    )
    # Polars quotes an empty string. Only a lone column needs that, lest the row vanish.
    safe = safe if table.width == 1 else safe.select(pl.when(pl.all() != "").then(pl.all()))
    with path.open("wb") as file:
        file.write(csv_header(table.columns))
        file.flush()
        safe.write_csv(file, include_header=False)


def write_table(
    table: pl.DataFrame, path: Path, suffix: str = ".csv", types: Types | None = None
) -> None:
    types = types or {}
    if suffix == ".xlsx":
        from sitr.tables.excel.write import write_workbook

        write_workbook(table, path, types)
    elif suffix == ".parquet":
        pl.DataFrame(types.get(c.name, TEXT).of_text(c) for c in table).write_parquet(path)
    else:
        _write_csv(table, path)


def as_read_back(cells: pl.Series, kind: ColumnType, suffix: str) -> pl.Series:
    """A type has its own spelling: 12.50 comes back from a workbook as 12.5."""
    if suffix == ".xlsx":
        from sitr.tables.excel.values import as_shown, format_of, value_of

        return per_value(cells, lambda c: as_shown(value := value_of(c, kind), format_of(value)))
    return as_text(kind.of_text(cells).to_frame(), cells.name).to_series()

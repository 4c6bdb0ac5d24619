"""Writing CSV that a spreadsheet shows as it is."""

import codecs
from pathlib import Path

import polars as pl

_FORMULA_START = r"^([\t\r]|\s*[=+\-@＝＋－＠]\s*\S)"
_SIGNED_NUMBER = r"^\s*[+-](\d[\d,]*\.?\d*|\.\d+)([eE][+-]?\d+)?%?\s*$"


def as_text(cells: pl.Series) -> pl.Series:
    """With an apostrophe before each cell that a spreadsheet would run as a formula."""
    runs = cells.str.contains(_FORMULA_START) & ~cells.str.contains(_SIGNED_NUMBER)
    return ("'" + cells).zip_with(runs, cells).alias(cells.name) if runs.any() else cells


def written_names(names: list[str]) -> list[str]:
    return as_text(pl.Series(names, dtype=pl.String)).to_list()


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """Comma-separated UTF-8, with the byte-order mark that Excel needs to show Arabic."""
    # Polars quotes an empty string. Only a lone column needs that, lest the row vanish.
    safe = pl.DataFrame(
        (as_text(column) if table.width == 1 else as_text(column).replace("", None)).alias(name)
        for column, name in zip(table, written_names(table.columns), strict=True)
    )
    with path.open("wb") as file:
        file.write(codecs.BOM_UTF8)
        file.flush()
        safe.write_csv(file)


def read_back(path: Path) -> pl.DataFrame:
    """A file from `write_csv`, read strictly, with no guess at its form."""
    return pl.read_csv(path, infer_schema=False, glob=False).fill_null("")

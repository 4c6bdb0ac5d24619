"""Working on a column of text cells."""

import re
from collections.abc import Callable, Mapping

import polars as pl

from sitr.saudi.text import plain

_NUMBER = re.compile(r"[+-]?((\d{1,3}(,\d{3})+|\d+)(\.\d*)?|\.\d+)([eE][+-]?\d{1,2})?")
# One or two digits after a comma cannot be thousands.
_DECIMAL_COMMA = re.compile(r"[+-]?(\d{1,3}([.\s]\d{3})+|\d+),\d\d?")


def translated(cells: pl.Series, mapping: Mapping[str, str]) -> pl.Series:
    return cells.replace_strict(mapping, return_dtype=pl.String)


def per_value(cells: pl.Series, change: Callable[[str], str]) -> pl.Series:
    """Call `change` once for each distinct value, however many rows hold it."""
    return translated(cells, {value: change(value) for value in cells.unique()})


def value_counts(cells: pl.Series) -> dict[str, int]:
    """Commonest first, and in the same order on every run."""
    counts = cells.alias("value").value_counts(name="rows")
    return dict(counts.sort(["rows", "value"], descending=[True, False]).iter_rows())


def as_number(cell: str) -> float | None:
    text = plain(cell)
    if len(text) > 40:
        return None
    if _NUMBER.fullmatch(text):
        return float(text.replace(",", ""))
    if _DECIMAL_COMMA.fullmatch(text):
        return float(re.sub(r"[.\s]", "", text).replace(",", "."))
    return None


def number_text(number: float) -> str:
    """Without an exponent, a final .0 or the noise of binary fractions."""
    return f"{number + 0.0:.9f}".rstrip("0").rstrip(".")

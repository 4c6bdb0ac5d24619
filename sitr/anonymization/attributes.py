"""The values of a column under l and t."""

import polars as pl

from sitr.anonymization.plan import Column
from sitr.anonymization.vocabulary import Kind
from sitr.saudi.text import fold
from sitr.tables.cells import as_number

# A numeric diagnosis code is a label: 250 is no nearer to 251 than to 999.
_LABEL_KINDS = (Kind.HEALTH, Kind.SPECIAL, Kind.CATEGORY)
# Not "none", which for a diagnosis is an answer.
_NO_VALUE = ("", "-", "null", "nan", "n/a", "#n/a")


def attribute_values(cells: pl.Series, column: Column) -> pl.Series:
    """Numbers if the column is ordered, else folded text, so that spelling adds no diversity.

    A blank is null.
    """
    distinct = cells.unique()
    texts, numbers = readings(distinct, column)
    values = texts if numbers is None else numbers
    return cells.replace_strict(distinct, values, return_dtype=values.dtype)


def readings(cells: pl.Series, column: Column) -> tuple[pl.Series, pl.Series | None]:
    """Each cell as text, and as a number if they all are."""
    # CSV output puts an apostrophe before what looks like a formula.
    bare = [cell.removeprefix("'") for cell in cells]
    texts = pl.Series((None if t in _NO_VALUE else t for t in map(fold, bare)), dtype=pl.String)
    if column.kind in _LABEL_KINDS:
        return texts, None
    numbers = pl.Series(map(as_number, bare), dtype=pl.Float64)
    return texts, None if (numbers.is_null() & texts.is_not_null()).any() else numbers

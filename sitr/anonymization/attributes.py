"""The values of a column under l and t."""

import polars as pl

from sitr.tables.blanks import is_blank
from sitr.techniques import Column
from sitr.text.numbers import NumberStyle, as_number
from sitr.text.words import fold
from sitr.vocabulary.kinds import Kind

# A numeric diagnosis code is a label: 250 is no nearer to 251 than to 999.
_LABEL_KINDS = (Kind.HEALTH, Kind.SPECIAL, Kind.CATEGORY)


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
    answered = (column.kind or Kind.CATEGORY).facts.has_none
    texts = pl.Series((None if is_blank(c, answered) else fold(c) for c in bare), dtype=pl.String)
    if column.kind in _LABEL_KINDS:
        return texts, None
    mark = column.decimal_mark or NumberStyle.of(bare).mark
    numbers = pl.Series((as_number(cell, mark) for cell in bare), dtype=pl.Float64)
    return texts, None if (numbers.is_null() & texts.is_not_null()).any() else numbers

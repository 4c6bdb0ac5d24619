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
    texts = {cell: None if (text := fold(cell)) in _NO_VALUE else text for cell in cells.unique()}
    numbers = {cell: as_number(cell) for cell in texts}
    if column.kind not in _LABEL_KINDS and all(
        text is None or numbers[cell] is not None for cell, text in texts.items()
    ):
        return cells.replace_strict(numbers, return_dtype=pl.Float64)
    return cells.replace_strict(texts, return_dtype=pl.String)

"""Columns of numbers, dates and the like as the text that Sitr works on."""

from collections.abc import Collection

import polars as pl

from sitr.language import Text
from sitr.tables import limits
from sitr.tables.header.names import column_names
from sitr.tables.questions import ReadingQuestion, skip_column

_COLUMN = Text("The column {column} of {name}", "العمود {column} من {name}")
_OPAQUE = Text(
    "{where} holds lists, records or bytes, which Sitr cannot look into. It must be flattened or "
    "left out.",
    "في {where} قوائم أو سجلات أو بايتات لا يستطيع ستر فحصها، فلا بد من تفكيكه أو استبعاده.",
)


def as_text(typed: pl.DataFrame, name: str, whole: Collection[str] = ()) -> pl.DataFrame:
    """`whole` names the columns of floats that hold only whole numbers."""
    return pl.DataFrame(
        _text(cells, name, cells.name in whole).fill_null("").alias(title)
        for cells, title in zip(typed, column_names(typed.columns), strict=True)
    )


def whole_floats(typed: pl.DataFrame) -> set[str]:
    """One missing value makes pandas store whole numbers as floats."""
    floats = pl.selectors.float().as_expr().fill_nan(None)
    whole = typed.select(((floats % 1 == 0) & (floats.abs() < 2**63)).all())
    return {verdict.name for verdict in whole if verdict.item()}


def opaque(column: str, name: str) -> ReadingQuestion:
    where = _COLUMN.fill(column=column, name=name)
    return ReadingQuestion(_OPAQUE.fill(where=where), [skip_column(column)])


def _text(cells: pl.Series, name: str, whole: bool) -> pl.Series:
    kind = cells.dtype
    if kind.is_nested() or kind == pl.Object:
        raise opaque(cells.name, name)
    if isinstance(kind, pl.Datetime):
        return cells.dt.to_string("%F %T%.f" + ("%:z" if kind.time_zone else ""))
    if kind == pl.Duration:
        return cells.dt.to_string("iso")
    if kind.is_float():
        cells = cells.fill_nan(None).cast(pl.Int64 if whole else kind)
    text = _decoded(cells, name) if kind == pl.Binary else cells.cast(pl.String)
    # Bytes are quicker to count, and never fewer.
    if all(
        (count() > limits.LONGEST_CELL).any() for count in (text.str.len_bytes, text.str.len_chars)
    ):
        raise limits.cell_too_long(_COLUMN.fill(column=cells.name, name=name))
    return text


def _decoded(cells: pl.Series, name: str) -> pl.Series:
    """Hive and Impala store text as bytes, and do not mark it."""
    try:
        text = cells.cast(pl.String)
    except pl.exceptions.PolarsError:
        raise opaque(cells.name, name) from None
    if text.str.contains(r"[\x00-\x08]").any():
        raise opaque(cells.name, name)
    return text

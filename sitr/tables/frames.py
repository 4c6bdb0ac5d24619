"""Between pandas frames and the all-text tables that Sitr works on."""

from typing import Any

import pandas as pd
import polars as pl

from sitr.errors import InputError
from sitr.tables.header.names import column_names


def from_pandas(frame: pd.DataFrame) -> pl.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, not {type(frame).__name__}.")
    if frame.empty:
        raise InputError("The frame is empty. Give one with columns and rows.")
    names = column_names([str(label) for label in frame.columns])
    columns = []
    for position, name in enumerate(names):
        try:
            columns.append(pl.Series(name, _cells(frame.iloc[:, position]), dtype=pl.String))
        except UnicodeError:
            raise InputError(f"{name} holds bytes or broken text. Decode it first.") from None
    return pl.DataFrame(columns)


def to_pandas(table: pl.DataFrame) -> pd.DataFrame:
    """A blank becomes a missing value."""
    return pd.DataFrame({cells.name: cells.replace("", None).to_list() for cells in table})


def filled_like(frame: pd.DataFrame, table: pl.DataFrame) -> pd.DataFrame:
    """With the blanks filled from above that are filled in its table. Types are kept."""
    frame = frame.reset_index(drop=True)
    for position, (before, after) in enumerate(zip(from_pandas(frame), table, strict=True)):
        rows = pl.int_range(len(frame), eager=True).set(before != after, None).forward_fill()
        frame.isetitem(position, frame.iloc[:, position].array.take(rows.to_numpy()))
    return frame


def _cells(column: "pd.Series[Any]") -> list[str]:
    present = column.dropna()
    # One missing value turns whole numbers into floats, and 34 into "34.0".
    if pd.api.types.is_float_dtype(column) and ((present % 1 == 0) & (present.abs() < 2**63)).all():
        column = column.astype("Int64")
    return list(column.astype("string").fillna(""))

"""The order of the released rows: the input's, or one drawn from the key and the content."""

import json
from dataclasses import dataclass

import numpy as np
import polars as pl

from sitr.anonymization.engines import ROW, Pieces, dealt
from sitr.keys import ScopedKey, enciphered
from sitr.plan.plan import Plan

PLACE = " place"
# The words about a column, and a level that only pins what the search chose, change no cell.
_NOT_TREATMENT = {"reason", "citations", "confidence", "confirmed", "hierarchy", "contracted"}
# The order of a saved plan's rows was drawn with these in every column, and must not change.
_FIRST_OPTIONS = {
    "round_to": None,
    "top_code": None,
    "time_unit": None,
    "show_last": None,
    "stand_in": False,
}


@dataclass(frozen=True)
class Order:
    rows: int
    # None keeps the order.
    secret: bytes | None

    @classmethod
    def of(cls, plan: Plan, key: ScopedKey, rows: int, content: object) -> "Order":
        """`content` stands for the input's cells and the search's answer."""
        if plan.keep_order:
            return cls(rows, None)
        treatments = {
            name: _FIRST_OPTIONS
            | column.model_dump(
                mode="json", exclude=_NOT_TREATMENT | ({"level"} if column.is_quasi else set())
            )
            for name, column in plan.columns.items()
        }
        facts = [treatments, plan.subject, plan.max_shift_days, plan.shift_weeks, rows, content]
        facts += ["back"] * plan.shift_back
        return cls(rows, key.order_key(json.dumps(facts, sort_keys=True).encode()))

    def places(self, numbers: pl.Series) -> pl.Series:
        """What the rows of these numbers are sorted by: AES of the number, where they shuffle."""
        if self.secret is None:
            return numbers.cast(pl.UInt64).alias(PLACE)
        return pl.Series(PLACE, enciphered(self.secret, numbers.to_numpy()))

    def dealt(self, rows: pl.DataFrame, shards: int, numbers: range) -> Pieces:
        """Into shards that follow one another in the file. `numbers` hold every ROW."""
        span = numbers.stop if self.secret is None else 2**64 - 1
        if shards == 1:
            return [(0, rows)] if rows.height else []
        return dealt(rows, rows[PLACE] // pl.Series([span // shards + 1], dtype=pl.UInt64))


def in_order(rows: pl.DataFrame) -> pl.DataFrame:
    if not rows[PLACE].is_sorted():
        rows = rows[np.argsort(rows[PLACE].to_numpy())]
    places = rows[PLACE].to_numpy()
    return rows.sort(PLACE, ROW) if (places[1:] == places[:-1]).any() else rows

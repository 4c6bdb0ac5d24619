"""Samples of a large table that do not depend on how it is cut into batches."""

from collections.abc import Callable

import polars as pl

from sitr.anonymization.engines import ROW, Shards, Stage, Table, nothing
from sitr.anonymization.engines.local import shards_of
from sitr.language import Text

# A table of up to this many rows is its own sample.
MOST_SAMPLED = 50_000
# Neighbours are taken together, so that a file sorted by person shows its repeats.
_RUN = 100

LOOKING = Stage(Text("Looking at the columns", "فحص الأعمدة"), 0.08, 0.08)


def stride(rows: int) -> int:
    """A power of two, so that the sample of a table lies within that of its beginning."""
    return 1 << ((rows - 1) // MOST_SAMPLED).bit_length()


def spread_rows(batch: pl.DataFrame, rows: int) -> pl.DataFrame:
    """The batch's part in a sample from all over a table of so many rows."""
    return batch.filter(pl.col(ROW) // _RUN % stride(rows) == 0)


def spread(table: Table) -> Shards[pl.DataFrame]:
    if table.spread is not None:
        return shards_of([table.spread])
    rows = table.rows
    return gathered(table, lambda batch: spread_rows(batch, rows))


def gathered(table: Table, pick: Callable[[pl.DataFrame], pl.DataFrame]) -> Shards[pl.DataFrame]:
    """The rows picked from every batch, as one shard in the table's order."""
    _, shards = table.batches.regrouped(lambda b: (None, [(0, pick(b))]), nothing, 1, LOOKING)
    return shards.map(lambda rows: rows.sort(ROW, maintain_order=True))

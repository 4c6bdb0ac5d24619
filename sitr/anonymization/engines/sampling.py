"""Samples of a large table that do not depend on how it is cut into batches."""

from collections.abc import Callable, Iterable

import polars as pl

from sitr.anonymization.engines import ROW, Shards, Stage, Table, nothing, packed, unpacked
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


def of_some_values(batch: pl.DataFrame, name: str, rows: int) -> pl.DataFrame:
    """The batch's part in a sample that has all the rows of some of a column's values."""
    cell = pl.col(name)
    draw = pl.when(cell == "").then(pl.col(ROW).hash()).otherwise(cell.hash())
    return batch.filter(draw % stride(rows) == 0)


class GrowingSamples:
    """`spread_rows`, and `of_some_values` for some keys, of a table whose end is yet to be read."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._pieces: dict[str | None, list[pl.DataFrame]] = {key: [] for key in (None, *keys)}
        self._rows = 1

    def add(self, batch: pl.DataFrame, rows: int) -> None:
        """`rows` have been read so far."""
        for key, pieces in list(self._pieces.items()):
            if key is not None and key not in batch.columns:
                del self._pieces[key]
                continue
            if stride(rows) != stride(self._rows):
                pieces[:] = (_picked(piece, key, rows) for piece in pieces)
            pieces.append(_picked(batch, key, rows))
            # One common value can bring in much of the table.
            if key is not None and sum(map(len, pieces)) > 4 * MOST_SAMPLED:
                del self._pieces[key]
        self._rows = rows

    def taken(self, unused: list[str]) -> tuple[pl.DataFrame, dict[str, pl.DataFrame]]:
        found = {k: pl.concat(p, rechunk=True).drop(unused) for k, p in self._pieces.items()}
        return found[None], {key: rows for key, rows in found.items() if key is not None}


def _picked(batch: pl.DataFrame, key: str | None, rows: int) -> pl.DataFrame:
    """Copied, since a few rows would otherwise keep all the text of their batch in memory."""
    picked = spread_rows(batch, rows) if key is None else of_some_values(batch, key, rows)
    return unpacked(packed(picked))


def spread(table: Table) -> Shards[pl.DataFrame]:
    if table.spread is not None:
        return shards_of([table.spread])
    rows = table.rows
    return gathered(table, lambda batch: spread_rows(batch, rows))


def gathered(table: Table, pick: Callable[[pl.DataFrame], pl.DataFrame]) -> Shards[pl.DataFrame]:
    """The rows picked from every batch, as one shard in the table's order."""
    _, shards = table.batches.regrouped(lambda b: (None, [(0, pick(b))]), nothing, 1, LOOKING)
    return shards.map(lambda rows: rows.sort(ROW, maintain_order=True))

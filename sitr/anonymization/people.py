"""Which rows are the same person."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.engines import FILE, ROW, WHO, Pieces, dealt
from sitr.plan.plan import Plan
from sitr.saudi.identifiers import canonical
from sitr.tables.blanks import blanked
from sitr.tables.cells import Encoded, encoded, mended

# Without outer spaces, commas, a final .0 and all but ASCII and bare Arabic letters, only the case
# can differ.
_NOT_SIMPLE = r"[^ -+\--~ء-ي]|^ | $|\.0$"
_ALWAYS_SIMPLE = bytes(range(ord("!"), ord("~") + 1)).translate(None, b",.")


@dataclass(frozen=True)
class People:
    # [row] -> person. A row with a blank subject stands alone, and is `nameless`.
    of_row: NDArray[np.int64]
    first_row: NDArray[np.int64]
    nameless: NDArray[np.bool_]


def canonical_cells(cells: pl.Series) -> pl.Series:
    if _all_simple(cells.head(100)) and _all_simple(cells):
        return cells.str.to_lowercase()
    return mended(cells.str.to_lowercase(), cells.str.contains(_NOT_SIMPLE), cells, canonical)


def _all_simple(cells: pl.Series) -> bool:
    """Most keys are, and one look at them end to end is quicker than a pattern on each."""
    return not cells.str.join("").cast(pl.Binary).item().translate(None, _ALWAYS_SIMPLE)


def identities(cells: pl.Series) -> pl.Series:
    """What each key stands for, which is no one where the cell only marks a missing value."""
    return blanked(canonical_cells(cells))


def subjects(table: pl.DataFrame, subject: str | None) -> pl.Series:
    """Text that is equal on the rows of one person, and "" where the subject is blank."""
    if subject is not None:
        return identities(table.get_column(subject))
    numbers = table[ROW] if ROW in table.columns else pl.int_range(table.height, eager=True)
    return numbers.cast(pl.String)


def encoded_subjects(table: pl.DataFrame, subject: str | None) -> Encoded:
    """`encoded(subjects(...))`, with each spelling of a subject read only once."""
    if subject is None:
        return Encoded.of_distinct(subjects(table, None))
    spellings = encoded(table.get_column(subject))
    return spellings.changed(identities(spellings.values))


def find_people(who: Encoded) -> People:
    values, codes, first_of_code = who
    blank, rows = (values == "").to_numpy()[codes], np.arange(len(codes))
    first = np.where(blank, rows, first_of_code[codes])
    is_first = first == rows
    return People((is_first.cumsum() - 1)[first], np.flatnonzero(is_first), blank[is_first])


def by_person(rows: pl.DataFrame, subject: str | None, shards: int) -> Pieces:
    """All of a person's rows go to one shard. Those with a blank subject are spread over all."""
    if shards == 1:
        return [(0, rows)]
    shard = rows[ROW].cast(pl.UInt64)
    if subject is not None:
        who = subjects(rows, subject)
        shard = who.hash().zip_with(who != "", shard)
    return dealt(rows, shard % shards)


def completed(rows: pl.DataFrame, who: pl.Series, plan: Plan) -> pl.DataFrame:
    """The rows of several files as someone who joins them sees each person.

    Every row gets its person's quasi-identifiers. What no file says of a person is blank.
    """
    if FILE not in rows.columns or not plan.quasi_identifiers:
        return rows

    def own(name: str) -> pl.Expr:
        return pl.when(pl.col(WHO) != "").then(pl.col(name).min().over(WHO))

    return (
        rows.with_columns(who.alias(WHO))
        .with_columns(
            *(pl.coalesce(name, own(name), pl.lit("")) for name in plan.quasi_identifiers),
            *(pl.coalesce(n, pl.when(own(n).is_null()).then(pl.lit(""))) for n in plan.protect),
        )
        .select(rows.columns)
    )

"""Some people's rows as they were, beside the same rows as released."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.engines import ROW, WHO, packed, unpacked
from sitr.anonymization.k_anonymity.cost import PRESENCE
from sitr.anonymization.pipeline import Draft
from sitr.plan.plan import Plan
from sitr.vocabulary.roles import Role

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# A table of up to this many rows, and cells to compare, is taken whole.
MOST_ROWS, MOST_CELLS = 50_000, 1_000_000
SAMPLED_ROWS, _FEWEST_SAMPLED = 12_000, 2_000
# In a sample, so that a few busy accounts do not fill it.
ROWS_A_PERSON = 200
STUDIED = (Role.QUASI, Role.DATE, Role.KEPT)

_SEED = 15
_NAMED, _RELEASED = " named", " released"
_AFTER = " after "


def compared(plan: Plan) -> list[str]:
    """What a recipient would study. A model of the original also has those that are removed."""
    released = set(plan.released)
    return [
        name
        for name, column in plan.columns.items()
        if not name.endswith(PRESENCE)
        and (
            column.role in STUDIED
            if name in released
            else plan.outcome and column.usual_role in STUDIED and name != plan.subject
        )
    ]


@dataclass(frozen=True)
class PairedRows:
    """The people of the lowest hashes, which no cut into shards changes. It adds up."""

    # In order of WHO, which is that hash. A row with a blank subject has a hash of its own.
    rows: pl.DataFrame
    # None where the table is taken whole.
    wanted: int | None

    @classmethod
    def of(cls, draft: Draft) -> "PairedRows":
        names = compared(draft.plan)
        fitting = MOST_CELLS // max(len(names), 1)
        # An outcome may be rare, and a model needs enough of it.
        wanted = max(
            min(MOST_ROWS if draft.plan.outcome else SAMPLED_ROWS, fitting), _FEWEST_SAMPLED
        )
        is_whole = draft.input_rows <= max(min(MOST_ROWS, fitting), wanted)
        named, who = draft.who != "", draft.who.hash(_SEED)
        who = who if named.all() else who.zip_with(named, draft.numbers.hash(_SEED))
        marks = pl.DataFrame({WHO: who, ROW: draft.numbers, _NAMED: named})
        picked = _picked(marks, None if is_whole else wanted)
        place = np.full(len(who), -1)
        place[draft.source_rows] = np.arange(len(draft.source_rows))
        written = pl.Series(_RELEASED, place[picked])
        written = written.set(written < 0, None)
        rows = marks[picked].with_columns(
            written.is_not_null(),
            *(draft.source[name].gather(picked) for name in names),
            *(draft.table[n].gather(written).alias(_AFTER + n) for n in names if n in draft.table),
        )
        # Copied, since a few rows would otherwise keep all the text of their shard in memory.
        is_shard = draft.source.height < draft.input_rows
        return cls(unpacked(packed(rows)) if is_shard else rows, None if is_whole else wanted)

    @classmethod
    def added(cls, parts: list["PairedRows"]) -> "PairedRows":
        rows, wanted = pl.concat(part.rows for part in parts), parts[0].wanted
        return cls(rows[_picked(rows, wanted)], wanted)

    def before(self, name: str) -> pl.Series:
        return self.rows[name]

    def after(self, name: str) -> pl.Series:
        """Null where the row is dropped, or the column removed."""
        if _AFTER + name in self.rows.columns:
            return self.rows[_AFTER + name]
        return self.rows[name].clear(self.rows.height)

    @cached_property
    def is_released(self) -> Flags:
        return self.rows[_RELEASED].to_numpy()

    @cached_property
    def person(self) -> Ints:
        """Rows with a blank subject may all be one person's, who is number 0."""
        numbers = (self.rows[WHO].rle_id() + 1).cast(pl.Int64).to_numpy()
        return np.asarray(numbers * self.rows[_NAMED].to_numpy())

    def people(self, rows: Flags | None = None) -> int:
        chosen = self.person if rows is None else self.person[rows]
        return int(np.count_nonzero(np.bincount(chosen)))

    def people_by(self, codes: Ints, width: int) -> Ints:
        """How many people hold each code from 0 to `width`. A negative code is none."""
        pairs = np.sort((self.person * width + codes)[codes >= 0])
        return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % width, minlength=width)


def _picked(rows: pl.DataFrame, wanted: int | None) -> Ints:
    marks = rows.select(WHO, ROW).with_row_index()
    if wanted is None:
        return marks.sort(WHO, ROW)["index"].to_numpy().astype(np.int64)
    hashes = np.sort(marks[WHO].to_numpy())
    starts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
    taken = np.diff(starts, append=len(hashes)).clip(max=ROWS_A_PERSON).cumsum()
    last = hashes[starts[min(int(taken.searchsorted(wanted)), len(starts) - 1)]]
    own = marks.filter(marks[WHO].to_numpy() <= last).sort(WHO, pl.col(ROW).hash(_SEED))
    place = pl.int_range(pl.len())
    first = place.filter(pl.col(WHO).is_first_distinct()).gather(pl.col(WHO).rle_id())
    return own.filter(place - first < ROWS_A_PERSON)["index"].to_numpy().astype(np.int64)

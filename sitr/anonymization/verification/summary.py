"""What measuring needs to know of some people's rows. The summaries of different people add up.

Rows with a blank subject may be in every shard, so they are kept as counts of rows until the end.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.attributes import readings
from sitr.anonymization.periods import days_or_times
from sitr.cores import side_by_side
from sitr.plan.plan import Plan
from sitr.tables.cells import Encoded, encoded
from sitr.vocabulary.roles import Role

# Unprotected columns with more values than this are amounts or codes, where l and t say little.
FEW_VALUES = 20

_Ints = NDArray[np.int64]


@dataclass(frozen=True)
class Groups:
    # For each group: its `named` people, those of them `alone` in it, and its `nameless` rows.
    sizes: pl.DataFrame
    # How many `people` are in each list of several `groups`.
    spread: pl.DataFrame

    @classmethod
    def added(cls, parts: list["Groups"]) -> "Groups":
        return cls(
            _summed((part.sizes for part in parts), "group"),
            _summed((part.spread for part in parts), "groups"),
        )

    @property
    def people_in_each(self) -> pl.DataFrame:
        return self.sizes.with_columns(size=pl.col("named") + (pl.col("nameless") > 0))

    def smallest(self) -> pl.DataFrame:
        """For each `size`, the `people` whose smallest group is that large."""
        sizes, one = self.people_in_each, pl.lit(1, pl.Int64)
        spread = self.spread.with_row_index().explode("groups")
        lists = spread.join(sizes, left_on="groups", right_on="group").group_by("index")
        parts = (
            sizes.select("size", people="alone"),
            lists.agg(pl.col("size").min(), pl.col("people").first()).drop("index"),
            sizes.filter(pl.col("nameless") > 0).select(pl.col("size").min(), people=one),
        )
        return _summed(parts, "size").drop_nulls().filter(pl.col("people") > 0).sort("size")


@dataclass(frozen=True)
class Held:
    """For each group and value: its `holders`, their `share` of it, and its `nameless` rows."""

    by_text: pl.DataFrame
    # None unless the column is ordered and every cell is a number.
    by_number: pl.DataFrame | None
    # The distinct cells, up to one more than FEW_VALUES.
    cells: frozenset[str]

    @classmethod
    def added(cls, parts: list["Held"]) -> "Held":
        numbers = [part.by_number for part in parts if part.by_number is not None]
        return cls(
            _summed((part.by_text for part in parts), "group", "value"),
            _summed(numbers, "group", "value") if len(numbers) == len(parts) else None,
            frozenset().union(*(part.cells for part in parts)),
        )


class Members:
    """Each person in each of their groups. A group is known by a hash of its cells."""

    def __init__(self, who: Encoded, table: pl.DataFrame, columns: list[str]) -> None:
        people, person, first = who
        hashes = (
            table.select(columns).hash_rows()
            if columns
            else pl.zeros(len(person), pl.UInt64, eager=True)
        )
        self._hashes, group, _ = encoded(hashes)
        self._of_row = person
        if (group[first][person] != group).any():
            _, self._of_row, first = encoded(pl.Series(person * len(self._hashes) + group))
        # These are by member.
        self._person, self._group = person[first], group[first]
        self._named = (people != "").to_numpy()[self._person]

    def groups(self) -> Groups:
        several = self._named & (np.bincount(self._person)[self._person] > 1)
        counts = {
            "named": self._named,
            "alone": self._named & ~several,
            "nameless": np.bincount(self._of_row) * ~self._named,
        }
        sizes = {name: np.bincount(self._group, counts[name]).astype(np.int64) for name in counts}
        spread = pl.DataFrame(
            {"who": self._person[several], "group": self._hashes[self._group[several]]}
        )
        lists = spread.sort("group").group_by("who").agg(groups="group")
        return Groups(
            pl.DataFrame({"group": self._hashes} | sizes),
            lists.group_by("groups").agg(people=pl.len().cast(pl.Int64)),
        )

    def held_in(self, table: pl.DataFrame, plan: Plan) -> dict[str, Held]:
        """For the protected columns and those of few values."""
        names = _perhaps_measured(table, plan)
        calls = [partial(self._of_column, table[name], plan) for name in names]
        found = zip(names, side_by_side(calls, table.height), strict=True)
        return {name: held for name, held in found if held}

    def _of_column(self, cells: pl.Series, plan: Plan) -> Held | None:
        """A null is no cell at all: the row is from a file that lacks the column."""
        member = self._of_row[cells.is_not_null().to_numpy()] if cells.has_nulls() else self._of_row
        distinct, codes, _ = encoded(cells.drop_nulls())
        if len(distinct) > FEW_VALUES and cells.name not in plan.protect:
            return None
        texts, numbers = readings(distinct, plan.columns[cells.name])
        # A public file does not tell whose a row is, so there each row weighs the same.
        held = partial(self._held, member, codes, self._named & (not plan.is_public))
        by_number = None if numbers is None else held(numbers)
        seen = frozenset(distinct.head(FEW_VALUES + 1))
        return Held(held(texts), by_number, seen)

    def _held(
        self, member: _Ints, cell: _Ints, is_named: NDArray[np.bool_], meanings: pl.Series
    ) -> pl.DataFrame:
        """A person weighs 1 in a group, however many rows they have there."""
        values, value_of_cell, _ = encoded(meanings)
        width = max(len(values), 1)
        pairs, rows = _tallied(member * width + value_of_cell[cell])
        holder, value = np.divmod(pairs, width)
        slots, slot = _numbered(self._group[holder] * width + value)
        named = is_named[holder]
        return pl.DataFrame(
            {
                "group": self._hashes[slots // width],
                "value": values[slots % width],
                "holders": np.bincount(slot, named),
                "share": np.bincount(slot, named * rows / np.bincount(member)[holder]),
                "nameless": np.bincount(slot, rows * ~named),
            },
            schema_overrides=dict.fromkeys(("holders", "share", "nameless"), pl.Float64),
        )


@dataclass(frozen=True)
class Summary:
    rows: int
    groups: Groups
    # For the protected columns and those of few values: by group, and over the whole table.
    held: dict[str, Held]
    whole: dict[str, Held]
    # Only under a public plan: the columns that hold a day or a time.
    dated: frozenset[str] = frozenset()

    @classmethod
    def of(cls, who: Encoded, table: pl.DataFrame, plan: Plan) -> "Summary":
        """`who` gives the subject of each row, which is "" where it is blank."""
        members = Members(who, table, plan.quasi_identifiers)
        groups = members.groups()
        held = members.held_in(table, plan)
        if groups.spread.is_empty() or plan.is_public:
            shown = (table[n] for n in plan.released if plan.is_public and n in table.columns)
            dated = frozenset(cells.name for cells in shown if days_or_times(cells).any())
            return cls(len(who.codes), groups, held, {n: _ungrouped(held[n]) for n in held}, dated)
        return cls(len(who.codes), groups, held, distributions(who, table, plan))

    @classmethod
    def added(cls, parts: list["Summary"]) -> "Summary":
        return cls(
            sum(part.rows for part in parts),
            Groups.added([part.groups for part in parts]),
            added_columns([part.held for part in parts]),
            added_columns([part.whole for part in parts]),
            frozenset().union(*(part.dated for part in parts)),
        )


def distributions(who: Encoded, table: pl.DataFrame, plan: Plan) -> dict[str, Held]:
    """Of each measured column, over the whole table."""
    return Members(who, table, []).held_in(table, plan) if _perhaps_measured(table, plan) else {}


def added_columns(parts: list[dict[str, Held]]) -> dict[str, Held]:
    """A column that one shard leaves out has too many values."""
    names = (name for name in parts[0] if all(name in part for part in parts))
    return {name: Held.added([part[name] for part in parts]) for name in names}


def _perhaps_measured(table: pl.DataFrame, plan: Plan) -> list[str]:
    def starts_with_few(cells: pl.Series) -> bool:
        return cells.head(1000).drop_nulls().n_unique() <= FEW_VALUES

    kept = plan.with_role(Role.KEPT) if plan.quasi_identifiers else []
    return [
        n for n in kept if n in table.columns and (n in plan.protect or starts_with_few(table[n]))
    ]


def _tallied(keys: _Ints) -> tuple[_Ints, _Ints]:
    """The distinct keys, and how often each comes. Small ones need no sorting."""
    if keys.max(initial=0) > 2 * len(keys):
        return np.unique(keys, return_counts=True)
    counts = np.bincount(keys)
    present = np.flatnonzero(counts > 0)
    return present, counts[present]


def _numbered(keys: _Ints) -> tuple[_Ints, _Ints]:
    """The distinct keys, and each key's place among them."""
    if keys.max(initial=0) > 2 * len(keys):
        _, places, first = encoded(pl.Series(keys))
        return keys[first], places
    present = np.bincount(keys) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[keys]


def _ungrouped(held: Held) -> Held:
    """Right only if no named person is in two groups."""

    def as_one(by_group: pl.DataFrame) -> pl.DataFrame:
        whole = by_group.drop("group").group_by("value").sum()
        return whole.select(pl.lit(0, pl.UInt64).alias("group"), pl.all())

    by_number = None if held.by_number is None else as_one(held.by_number)
    return Held(as_one(held.by_text), by_number, held.cells)


def _summed(frames: Iterable[pl.DataFrame], *keys: str) -> pl.DataFrame:
    both = pl.concat(frames)
    return both.group_by(keys).sum().select(both.columns)

"""From frequencies to the integers that the search works on, and from its answer back to labels."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.attributes import attribute_values
from sitr.anonymization.k_anonymity.frequencies import ENTRY, NAMELESS, PEOPLE, ROWS, Frequencies
from sitr.anonymization.k_anonymity.traits import KIND
from sitr.anonymization.k_anonymity.witnesses import people_needed
from sitr.anonymization.people import People
from sitr.anonymization.search import singles_wanted
from sitr.anonymization.search.arrays import ranges, stable_order
from sitr.anonymization.search.problem import Axis, Flags, Floats, Ints, Problem, Protected
from sitr.cores import side_by_side
from sitr.plan.plan import ResolvedPlan, Thresholds
from sitr.tables.cells import encoded
from sitr.techniques import Column
from sitr.techniques.hierarchies import STAR, Hierarchy

# The most times its weight that a rare flag counts for, in a public file.
_RAREST = 6


@dataclass(frozen=True)
class Dimension:
    """A quasi-identifier as the search sees it, with the words for its numbers."""

    name: str
    # [start, level] -> node, over all levels of the hierarchy.
    paths: Ints
    start_of_person: Ints
    labels: pl.Series
    cost: Floats
    level_names: tuple[str, ...]
    # Above 0 where the column was coarsened first, for the search to fit in memory.
    lowest: int
    pinned: int | None
    weight: float
    unknown_rows: int
    # The starts of those whose rows disagree at the pinned level. They are dropped, not lifted.
    barred: tuple[int, ...] = ()

    @property
    def star(self) -> int:
        return int(self.paths[0, -1])

    @property
    def levels(self) -> list[int]:
        """The levels open to the search: the pinned one, or all that differ."""
        if self.pinned is not None:
            return [self.pinned]
        top = len(self.level_names) - 1
        return [
            level
            for level in range(self.lowest, top)
            if (self.paths[:, level] != self.star).any()
            and (level == self.lowest or (self.paths[:, level] != self.paths[:, level - 1]).any())
        ] + [top]

    def axis(self) -> Axis:
        paths = self.paths[:, self.levels]
        star = self.star if (paths == self.star).any() else -1
        if self.pinned is None or not self.barred:
            return Axis(paths, self.cost, star, self.weight)
        paths[list(self.barred)] = len(self.cost)
        return Axis(paths, np.append(self.cost, 1), star, self.weight, barred=len(self.cost))


@dataclass(frozen=True)
class Counted:
    """The search's "people" are members: one person of a kind, or all the rest of that kind."""

    # [member] -> its kind's fingerprint, its place in that kind, and what it stands for.
    kind: NDArray[np.uint64]
    place: Ints
    people: Ints
    rows: Ints
    nameless: Flags
    dimensions: tuple[Dimension, ...]
    protected: dict[str, Protected]
    # In a public file a member is all the rows of one kind, and these are some of their people.
    witnesses: Protected | None = None

    @property
    def head_count(self) -> int:
        """Nameless rows might all be one person, so that is what they count as."""
        if self.witnesses:
            return self.witnesses.value_count
        return int(self.people[~self.nameless].sum() + self.nameless.any())

    @property
    def rows_barred(self) -> dict[str, int]:
        """For each pinned column, the rows of the people who have no one label at its level."""
        pinned = (d for d in self.dimensions if d.barred and d.pinned is not None)
        return {d.name: int(self.rows[np.isin(d.start_of_person, d.barred)].sum()) for d in pinned}

    def problem(self, thresholds: Thresholds) -> Problem:
        enforced = thresholds.t is not None or (thresholds.l or 1) > 1
        return Problem(
            axes=tuple(dimension.axis() for dimension in self.dimensions),
            starts=np.column_stack([dimension.start_of_person for dimension in self.dimensions]),
            rows=self.rows,
            nameless=self.nameless,
            protected=tuple(self.protected.values()) if enforced else (),
            k=people_needed(thresholds) if self.witnesses else thresholds.k,
            l=thresholds.l,
            t=thresholds.t,
            max_risk=None if self.witnesses else thresholds.max_risk,
            max_dropped_rows=math.floor(thresholds.max_suppression * self.rows.sum() + 1e-9),
            copies=self.people,
            witnesses=self.witnesses,
        )


def numbered(frequencies: Frequencies, plan: ResolvedPlan) -> Counted:
    entries = frequencies.entries.sort(KIND, ENTRY)
    is_first = entries[KIND].is_first_distinct().to_numpy()
    kinds = People(is_first.cumsum() - 1, np.flatnonzero(is_first), entries[NAMELESS].to_numpy())
    people, rows = entries[PEOPLE].to_numpy()[is_first], entries[ROWS].to_numpy()
    names = (name for name in entries.columns if name in plan.quasi_identifiers)
    calls = [partial(_dimension, entries[n], plan, kinds, frequencies) for n in names]
    dimensions: list[Dimension] = side_by_side(calls, entries.height)

    singles = singles_wanted(np.column_stack([d.start_of_person for d in dimensions]), people)
    witnesses = None
    if frequencies.witnesses and frequencies.witnesses.are_needed:
        witnesses = frequencies.witnesses.numbered(entries[KIND].to_numpy())
        singles = np.zeros_like(singles)
    members = np.minimum(singles + 1, people)
    place = ranges(np.zeros_like(members), members)
    # Kinds take turns, so that the singles of a tuple hold a mix of protected values.
    order = stable_order(place)
    kind, place = np.repeat(np.arange(len(members)), members)[order], place[order]
    copies = np.where(place == members[kind] - 1, people[kind] - place, 1)
    return Counted(
        kind=entries[KIND].to_numpy()[is_first][kind],
        place=place,
        people=copies,
        rows=np.add.reduceat(rows, kinds.first_row)[kind] * copies,
        nameless=kinds.nameless[is_first][kind],
        dimensions=tuple(replace(d, start_of_person=d.start_of_person[kind]) for d in dimensions),
        protected={
            name: _of_members(
                _protected(entries[name], plan.columns[name], kinds, rows), kind, copies
            )
            for name in plan.protect
        },
        witnesses=witnesses,
    )


def _dimension(
    cells: pl.Series, plan: ResolvedPlan, people: People, frequencies: Frequencies
) -> Dimension:
    column, counts = plan.columns[cells.name], frequencies.values[cells.name]
    hierarchy = frequencies.hierarchy(cells.name, plan)
    nodes, labels = _numbered(hierarchy)
    codes = {cell: code for code, cell in enumerate(hierarchy.paths)}
    values, of_cell, _ = encoded(cells)
    is_blank = np.array([path[0] == "" for path in hierarchy.paths.values()])
    of_row = _filled_in(np.array([codes[value] for value in values])[of_cell], is_blank, people)

    # A person whose rows disagree starts from their lowest common ancestor.
    first, lowest = of_row[people.first_row], frequencies.lowest_levels.get(cells.name, 0)
    floor = np.full(len(first), lowest)
    differing = np.flatnonzero(of_row != first[people.of_row])
    person = people.of_row[differing]
    np.maximum.at(floor, person, (nodes[of_row[differing]] == nodes[first[person]]).argmax(axis=1))
    depth = nodes.shape[1]
    pairs, pair_of_person = np.unique(first * depth + floor, return_inverse=True)
    lifted = nodes[pairs[:, None] // depth, np.maximum(np.arange(depth), pairs[:, None] % depth)]
    highest = (hierarchy.pinned or 0) if plan.is_pinned(cells.name) else depth
    flagged = np.column_stack((lifted, pairs % depth > highest))
    starts, start_of_pair = np.unique(flagged, axis=0, return_inverse=True)
    level_names = hierarchy.levels
    if plan.is_public:
        # Its dates are months already.
        is_dated = level_names[1] == "day"
        level_names = ("month", "month", *level_names[2:]) if is_dated else level_names
    return Dimension(
        name=cells.name,
        paths=starts[:, :-1],
        start_of_person=start_of_pair[pair_of_person],
        labels=pl.Series(cells.name, labels, dtype=pl.String),
        cost=_costs(nodes, labels),
        level_names=level_names,
        lowest=lowest,
        pinned=hierarchy.pinned,
        weight=(column.weight or 1.0) * (_rarity(counts, column) if plan.is_public else 1),
        unknown_rows=sum(counts[cell] for cell in hierarchy.unknown),
        barred=tuple(np.flatnonzero(starts[:, -1]).tolist()),
    )


def _rarity(counts: Mapping[str, int], column: Column) -> float:
    """A rare flag, such as fraud, is cheap to hide, and hiding it would falsify its rate."""
    rows = [count for cell, count in counts.items() if cell]
    if len(rows) != 2 or column.as_contracted.is_quasi:
        return 1
    return min(max(sum(rows) / min(rows) / 3, 1), _RAREST)


def _filled_in(of_row: Ints, is_blank: Flags, people: People) -> Ints:
    """A form states a trait once, and a blank on the person's other rows is no second value."""
    stated = np.full(len(people.first_row), -1)
    np.maximum.at(stated, people.of_row, np.where(is_blank[of_row], -1, of_row))
    own = stated[people.of_row]
    return np.where(is_blank[of_row] & (own >= 0), own, of_row)


def _numbered(hierarchy: Hierarchy) -> tuple[Ints, list[str]]:
    """[cell, level] -> node, and each node's label.

    A node is a label with all that lies above it, so the nodes form a tree even where a
    hierarchy uses one label in two places.
    """
    numbers: dict[tuple[str, ...], int] = {}
    nodes = np.empty((len(hierarchy.paths), len(hierarchy.levels)), dtype=np.int64)
    for code, path in enumerate(hierarchy.paths.values()):
        for level in reversed(range(len(path))):
            if path[level : level + 1] == path[level + 1 : level + 2]:
                nodes[code, level] = nodes[code, level + 1]
            else:
                nodes[code, level] = numbers.setdefault(path[level:], len(numbers))
    return nodes, [node[0] for node in numbers]


def _costs(nodes: Ints, labels: list[str]) -> Floats:
    """The share of the column's other values that a label also covers; all of them for `*`."""
    leaves = {path[0]: set(path) for path in nodes.tolist()}
    under = Counter(node for path in leaves.values() for node in path)
    others = max(len(leaves) - 1, 1)
    return np.array(
        [1.0 if label == STAR else (under[node] - 1) / others for node, label in enumerate(labels)]
    )


def _protected(cells: pl.Series, column: Column, people: People, rows: Ints) -> Protected:
    # In a release of several files, the rows of another file say nothing of this column.
    stated = cells.is_not_null().to_numpy()
    values = attribute_values(cells.drop_nulls(), column)
    has_blank = values.has_nulls()
    ranks = values.rank("dense").fill_null(0).cast(pl.Int64).to_numpy() - (not has_blank)
    value_count = int(ranks.max()) + 1
    held, entry = np.unique(people.of_row[stated] * value_count + ranks, return_inverse=True)
    return Protected(
        person=held // value_count,
        value=held % value_count,
        rows=np.bincount(entry, rows[stated]).astype(np.int64),
        value_count=value_count,
        blank=0 if has_blank else -1,
        ordered=values.dtype == pl.Float64,
    )


def _of_members(of_kinds: Protected, kind: Ints, copies: Ints) -> Protected:
    sizes = np.bincount(of_kinds.person)
    entries = ranges((sizes.cumsum() - sizes)[kind], sizes[kind])
    member = np.repeat(np.arange(len(kind)), sizes[kind])
    rows = of_kinds.rows[entries] * copies[member]
    return replace(of_kinds, person=member, value=of_kinds.value[entries], rows=rows)

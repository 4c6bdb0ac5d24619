"""What the search is asked and what it answers, in integers: it never sees a cell's text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Axis:
    """One quasi-identifier. A node is a label that may be written in its column."""

    # [start, level] -> node. People who share a node at one level share it at every later one.
    # A node may repeat along a path, and a pinned column has a single level.
    paths: Ints
    # [node] -> information lost by writing it, from 0 to 1. It never falls along a path.
    cost: Floats
    # The node written `*`, or -1 where no path reaches it.
    star: int
    weight: float = 1.0
    # The node of those who have none at a pinned level, and so must be dropped, or -1.
    barred: int = -1


@dataclass(frozen=True)
class Protected:
    """One column under l and t, with an entry for each value that each person holds."""

    person: Ints
    value: Ints
    rows: Ints
    value_count: int
    # The value that stands for an empty cell, or -1.
    blank: int
    # Values are ranks of numbers, so t uses the ordered distance.
    ordered: bool


@dataclass(frozen=True)
class Problem:
    axes: tuple[Axis, ...]
    # [person, axis] -> row of that axis's `paths`.
    starts: Ints
    rows: Ints
    # Rows with a blank subject. In a group, all of them together count as one person.
    nameless: Flags
    protected: tuple[Protected, ...]
    k: int
    l: int | None
    t: float | None
    # Ceiling on groups divided by people, which is the average risk of re-identification.
    max_risk: float | None
    max_dropped_rows: int
    # [person] -> how many identical people they stand for. All counts of rows are for them all.
    copies: Ints | int = 1
    # Where the "people" above are rows that nothing links: the real people behind them, as values.
    # A group then needs k different ones.
    witnesses: Protected | None = None

    @property
    def people(self) -> Ints:
        return np.broadcast_to(self.copies, self.rows.shape)

    @property
    def barred(self) -> Flags:
        barred = np.zeros(len(self.rows), np.bool_)
        for axis, starts in zip(self.axes, self.starts.T, strict=True):
            if axis.barred >= 0:
                barred |= axis.paths[starts, 0] == axis.barred
        return barred


@dataclass(frozen=True)
class Recoding:
    # [person, axis] -> node. Meaningless for people who are not kept.
    nodes: Ints
    kept: Flags
    # The level of each axis, when one level serves a whole column.
    levels: tuple[int, ...] | None
    # No other choice of levels loses less. Claimed only for global recoding.
    optimal: bool

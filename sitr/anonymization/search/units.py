"""The pieces that local recoding moves about: single people, or identical people in a bundle."""

import numpy as np
from numpy.typing import NDArray

from sitr.anonymization.search.arrays import (
    first_members,
    number,
    number_rows,
    pack,
    places,
    stable_order,
    sums,
)
from sitr.anonymization.search.problem import Flags, Floats, Ints, Problem
from sitr.anonymization.search.tally import Tally

# A unit has one mark for each level of each axis below the top: its node there.
# A group's cell keeps the marks that all its members share, and has MIXED for the others.
Marks = NDArray[np.int32]
MIXED = -1
# A row with less precision than this says nothing, like one that is `*` throughout.
NO_PRECISION = 1e-7

_MOST_SINGLES = 60_000
# Makes a lower level win among equal losses.
_LEVEL_NUDGE = 1e-11
_PROFILE_BUCKETS = 8


class Units:
    """Loss is handled as its complement, precision: what a row keeps, from 0 to 1."""

    def __init__(self, problem: Problem, people: Tally) -> None:
        self.of_person, count = number(_bundles(problem))
        self.first_person = first_members(self.of_person, count)
        self.tally = people.merge(self.of_person, count)
        self.rows = self.tally.rows
        # Every unit is exactly one named person.
        self.all_single = count == problem.people.sum() and not problem.nameless.any()
        self.profile = _profiles(problem, self.tally)

        total_weight = sum(axis.weight for axis in problem.axes)
        starts = problem.starts[self.first_person].T
        # Both are [axis][level, unit].
        self.paths: list[Ints] = [
            axis.paths.T.take(own, axis=1) for axis, own in zip(problem.axes, starts, strict=True)
        ]
        self.costs: list[Floats] = [
            axis.cost[path] * (axis.weight / total_weight)
            for axis, path in zip(problem.axes, self.paths, strict=True)
        ]
        self.node_counts = [len(axis.cost) for axis in problem.axes]

        ends = np.cumsum([len(path) - 1 for path in self.paths]).tolist()
        # [axis] -> its marks, finest first.
        self.spans = [slice(begin, end) for begin, end in zip([0, *ends], ends, strict=False)]
        by_mark = np.concatenate([path[:-1] for path in self.paths])
        self.marks: Marks = by_mark.T.astype(np.int32, order="C")
        # [unit, mark] -> the precision that sharing this mark adds to sharing the one above it.
        steps = np.concatenate([np.diff(cost, axis=0) for cost in self.costs])
        self.gains: Floats = np.ascontiguousarray(steps.T) + _LEVEL_NUDGE
        self._top_precision: Floats = 1 - np.sum([cost[-1] for cost in self.costs], axis=0)
        # Units of different blocks have no node in common on some axis, so never share a group.
        self.block, self._blocks = number_rows(np.array([path[-1] for path in self.paths]).T)
        self._sort_keys = [number(nodes) for nodes in by_mark]
        self._mean_gains = self.gains.mean(axis=0)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def size(self) -> int:
        """The work of one pass over all units, in elements."""
        return self.tally.size + self.marks.size // 8

    def precision(self, units: Ints, shared: Flags) -> Floats:
        """The precision of each unit in a group that shares these of its marks."""
        gained: Floats = np.einsum("ij,ij->i", self.gains.take(units, axis=0), shared)
        return self._top_precision[units] + gained

    def joined_precision(self, units: Ints, cells: Marks) -> Floats:
        """The precision of each cell once widened to cover a unit."""
        return self.precision(units, self.marks.take(units, axis=0) == cells)

    def levels(self, mixed: Flags) -> Ints:
        """[cell, axis] -> the lowest level at which nothing is mixed."""
        return np.array([mixed[:, span].sum(axis=1) for span in self.spans]).T

    def cell_keys(self, levels: Ints, units: Ints) -> Ints:
        """A key for each unit, shared by those that have the same nodes at these levels."""
        marks = [s.start + level for s, level in zip(self.spans, levels.tolist(), strict=True)]
        below_top = [m for m, span in zip(marks, self.spans, strict=True) if m < span.stop]
        keys = [(self.block, self._blocks), *(self._sort_keys[mark] for mark in below_top)]
        return pack((key.take(units), bound) for key, bound in keys)

    def line_up(self, units: Ints, random: np.random.Generator) -> Ints:
        """An order of the units with similar ones side by side. Each call favours other axes."""
        turn = random.exponential(size=len(self._mean_gains)) / np.sqrt(self._mean_gains)
        for span in self.spans:
            turn[span] = turn[span][::-1].cumsum()[::-1]
        keys = [(self.block, self._blocks)]
        keys += [self._sort_keys[mark] for mark in np.argsort(turn, kind="stable")]
        shuffle = random.permutation(len(units))
        return shuffle[stable_order(pack(keys)[units[shuffle]])]


def _bundles(problem: Problem) -> Ints:
    """[person] -> a key for their unit. Each tuple keeps as many singles as there is room for."""
    if problem.people.sum() <= _MOST_SINGLES:
        return np.arange(len(problem.rows))
    tuples, count = number_rows(problem.starts)
    singles = _singles_a_tuple(count)
    if singles == 0:
        return tuples
    several = problem.people > 1
    place: Ints = np.minimum(places(tuples, several, problem.nameless) - 1, singles)
    return tuples * (singles + 1) + np.where(several, singles, place)


def singles_wanted(starts: Ints, people: Ints) -> Ints:
    """How many of each set of identical people the search could move one by one."""
    if people.sum() <= _MOST_SINGLES:
        return people
    tuples, count = number_rows(starts)
    return np.minimum(people, -(-_singles_a_tuple(count) // np.bincount(tuples)[tuples]))


def _singles_a_tuple(tuples: int) -> int:
    return _MOST_SINGLES // tuples


def _profiles(problem: Problem, tally: Tally) -> Floats:
    """[unit, bucket] -> how far its protected values stand from everyone's, in a few buckets.

    This only guides which units to try moving. The thresholds judge the result exactly.
    """
    profiles = [np.empty((len(tally), 0))]
    # The tally holds nothing of columns that no threshold reads.
    for column, held in zip(problem.protected, tally.protected, strict=False):
        # The nameless of a group share one person's weight, so each of them matters little.
        weight = held.weight + held.nameless_rows / max(tally.nameless_rows.sum(), 1)
        whole = sums(held.value, weight, held.value_count) / weight.sum()
        order = np.arange(len(whole)) if column.ordered else np.argsort(-whole, kind="stable")
        bucket = np.empty(len(whole), dtype=np.int64)
        bucket[order] = (whole[order].cumsum() - whole[order]) * _PROFILE_BUCKETS
        bucket, count = number(order if len(whole) <= _PROFILE_BUCKETS else bucket)
        own = sums(held.owner * count + bucket[held.value], weight, len(tally) * count)
        expected = np.outer(sums(held.owner, weight, len(tally)), sums(bucket, whole, count))
        profiles.append(own.reshape(-1, count) - expected)
    return np.hstack(profiles)

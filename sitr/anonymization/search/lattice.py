"""What each choice of one level an axis would lose."""

from dataclasses import dataclass

import numpy as np

from sitr.anonymization.search.arrays import KEY_LIMIT, least, number, number_rows, sums
from sitr.anonymization.search.budget import Budget
from sitr.anonymization.search.problem import Floats, Ints, Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Criteria

Levels = tuple[int, ...]

_CACHED_TABLES = 1024
_CACHED_ELEMENTS = 1_500_000
# Losses that agree to this many decimals are equal, whatever order they were summed in.
_DECIMALS = 11


@dataclass(frozen=True)
class LevelGroups:
    """The groups that a choice of levels makes."""

    levels: Levels
    tally: Tally
    first_person: Ints
    # [axis, group] -> the start of one of its people. At these levels and above, any would do.
    starts: Ints

    def rolled_up(self, levels: Levels, group: Ints, tally: Tally) -> "LevelGroups":
        member = np.empty(len(tally), dtype=np.int64)
        member[group] = np.arange(len(group))
        first_person = least(group, self.first_person, len(tally))
        return LevelGroups(levels, tally, first_person, self.starts.take(member, axis=1))


class TableCache:
    """Tables to roll coarser ones up from. The finest is always among them."""

    def __init__(self, finest: LevelGroups) -> None:
        self._tables = [finest]
        self._levels = np.zeros((len(finest.levels), _CACHED_TABLES), dtype=np.int64)
        self._sizes = np.zeros(_CACHED_TABLES, dtype=np.int64)
        self._sizes[0] = finest.tally.size

    def smallest_below(self, levels: Levels) -> LevelGroups:
        count = len(self._tables)
        usable = np.flatnonzero((self._levels[:, :count] <= np.array(levels)[:, None]).all(axis=0))
        return self._tables[int(usable[self._sizes[usable].argmin()])]

    def add(self, table: LevelGroups) -> None:
        if len(self._tables) == _CACHED_TABLES or (
            self._sizes[1 : len(self._tables)].sum() > _CACHED_ELEMENTS
        ):
            # The search has moved on from most of them, and the rest are soon made again.
            del self._tables[1:]
        self._levels[:, len(self._tables)] = table.levels
        self._sizes[len(self._tables)] = table.tally.size
        self._tables.append(table)


@dataclass(frozen=True)
class Solution:
    levels: Levels
    # Mean loss a row; infinite where the thresholds cannot be met.
    loss: float
    # What dropping must add to the loss here and at all finer levels; infinite if it cannot do.
    least_penalty: float

    @property
    def rank(self) -> tuple[float, int, Levels]:
        return round(self.loss, _DECIMALS), sum(self.levels), self.levels


class Lattice:
    def __init__(self, problem: Problem, people: Tally, thresholds: Criteria) -> None:
        self._problem = problem
        self._thresholds = thresholds
        self._rows = float(problem.rows.sum())
        self.top: Levels = tuple(axis.paths.shape[1] - 1 for axis in problem.axes)

        total_weight = sum(axis.weight for axis in problem.axes)
        # Both are [axis][level][start].
        self._codes = [[number(nodes) for nodes in axis.paths.T] for axis in problem.axes]
        self._costs = [
            axis.cost[axis.paths.T] * axis.weight / total_weight for axis in problem.axes
        ]
        # [axis][level] -> its part of the loss if nobody is dropped.
        self.level_losses: list[Floats] = [
            (costs * sums(starts, problem.rows, costs.shape[1])).sum(axis=1) / self._rows
            for costs, starts in zip(self._costs, problem.starts.T, strict=True)
        ]

        bottom = (0,) * len(self.top)
        # Every cached table holds these, so they are kept in as few bytes as will do.
        narrow = problem.starts.T.astype(np.min_scalar_type(problem.starts.max()), order="C")
        ungrouped = LevelGroups(bottom, people, np.arange(len(people)), narrow)
        finest = ungrouped.rolled_up(bottom, *self._grouped(ungrouped, bottom))
        self.finest_size = finest.tally.size
        self._cache = TableCache(finest)
        self.outcomes: dict[Levels, Solution] = {}

    def floor(self, levels: Levels) -> float:
        """The loss if nobody is dropped, which dropping can only raise."""
        return float(
            sum(part[level] for part, level in zip(self.level_losses, levels, strict=True))
        )

    def finest_first(self, levels: Levels) -> list[int]:
        """The axes, by how many nodes they have at these levels."""
        return sorted(range(len(levels)), key=lambda axis: -self._codes[axis][levels[axis]][1])

    def evaluate(self, levels: Levels, budget: Budget) -> Solution:
        if levels in self.outcomes:
            return self.outcomes[levels]
        source = self._cache.smallest_below(levels)
        budget.charge(source.tally.size)
        group, tally = self._grouped(source, levels)
        doomed = self._thresholds.doomed_rows(tally)
        could_pass = doomed.sum() <= min(self._problem.max_dropped_rows, self._rows - 1)
        worth_keeping = 1.5 * tally.size <= source.tally.size

        loss = least_penalty = np.inf
        if could_pass or worth_keeping:
            table = source.rolled_up(levels, group, tally)
        if worth_keeping:
            self._cache.add(table)
        if could_pass:
            least_penalty = self._penalty(table, doomed)
            kept = self._thresholds.release(tally, table.first_person)
            if kept is not None:
                dropped = tally.rows * ~kept
                as_doomed = np.array_equal(dropped, doomed)
                penalty = least_penalty if as_doomed else self._penalty(table, dropped)
                loss = self.floor(levels) + penalty
        self.outcomes[levels] = Solution(levels, loss, least_penalty)
        return self.outcomes[levels]

    def prepare_above(self, levels: Levels) -> None:
        """Keep the table of these levels, so that several coarser ones can be rolled up from it."""
        source = self._cache.smallest_below(levels)
        if source.levels != levels:
            self._cache.add(source.rolled_up(levels, *self._grouped(source, levels)))

    def recode(self, levels: Levels, *, optimal: bool) -> Recoding | None:
        problem = self._problem
        columns = zip(problem.axes, problem.starts.T, levels, strict=True)
        nodes = np.array([axis.paths[starts, level] for axis, starts, level in columns]).T
        kept = self._thresholds.release_people(number_rows(nodes)[0])
        return None if kept is None else Recoding(nodes, kept, levels, optimal)

    def _grouped(self, source: LevelGroups, levels: Levels) -> tuple[Ints, Tally]:
        """The group that each of the source's joins at these levels, and the tally of those."""
        keys, span = np.zeros(len(source.tally), np.int64), 1
        for axis in reversed(range(len(levels))):
            code, bound = self._codes[axis][levels[axis]]
            if span * bound >= KEY_LIMIT:
                keys, span = number(keys)
            if bound > 1:
                # Scaling the short list of codes saves a pass over the groups.
                keys += (code * span).take(source.starts[axis])
                span *= bound
        group, count = number(keys)
        return group, source.tally.merge(group, count)

    def _penalty(self, table: LevelGroups, dropped_rows: Floats) -> float:
        """What dropping so many rows of each group loses beyond generalizing them."""
        groups = dropped_rows.nonzero()[0]
        columns = zip(self._costs, table.levels, table.starts.take(groups, axis=1), strict=True)
        cost = sum(costs[level].take(starts) for costs, level, starts in columns)
        return float((dropped_rows[groups] * (1 - cost)).sum() / self._rows)

"""Global recoding: the one level an axis that loses least."""

import heapq
import math
from functools import reduce

import numpy as np

from sitr.anonymization.search.budget import Budget
from sitr.anonymization.search.lattice import Lattice, Levels, Solution
from sitr.anonymization.search.problem import Floats, Ints, Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Criteria

_LARGEST_LISTED_LATTICE = 1 << 20
_SCANNED_AT_ONCE = 256
# Budgets, in elements read. A proof also gets some passes over the distinct tuples.
_PROOF_WORK = 16_000_000
_PROOF_PASSES = 100
_EXPLORING_WORK = 5_000_000
# A bound must beat the best loss by more than rounding, or a tie at lower levels could be missed.
_MARGIN = 1e-10


def recode_globally(
    problem: Problem, people: Tally, thresholds: Criteria, effort: float, ceiling: float = np.inf
) -> Recoding | None:
    """The best levels found. The caller has no use for any that lose more than `ceiling`."""
    lattice = Lattice(problem, people, thresholds)
    size = math.prod(top + 1 for top in lattice.top)
    if _descend(lattice).least_penalty == np.inf:
        return None
    if _best(lattice).loss == np.inf:
        # Under l and t finer levels can pass where the coarsest fail. A refusal should not
        # depend on the effort asked for.
        effort = max(effort, 1.0)

    budget = Budget(effort * (_PROOF_WORK + _PROOF_PASSES * lattice.finest_size))
    listable = size <= _LARGEST_LISTED_LATTICE and not budget.spent
    proved = listable and _Proof(lattice, budget, ceiling).completes()
    if not proved:
        _explore(lattice, Budget(effort * _EXPLORING_WORK))
    best = _best(lattice)
    if best.loss > ceiling or best.loss == np.inf:
        return None
    return lattice.recode(best.levels, optimal=proved or len(lattice.outcomes) == size)


def _best(lattice: Lattice) -> Solution:
    return min(lattice.outcomes.values(), key=lambda outcome: outcome.rank)


def _moved(levels: Levels, axis: int, step: int) -> Levels:
    return (*levels[:axis], levels[axis] + step, *levels[axis + 1 :])


def _steps(levels: Levels, top: Levels, step: int) -> list[Levels]:
    axes = (axis for axis, level in enumerate(levels) if 0 <= level + step <= top[axis])
    return [_moved(levels, axis, step) for axis in axes]


def _descend(lattice: Lattice) -> Solution:
    """From the top, lower whichever axis helps most for as long as one does."""
    unlimited = Budget(np.inf)
    current = lattice.evaluate(lattice.top, unlimited)
    while current.least_penalty < np.inf:
        lattice.prepare_above(tuple(max(level - 1, 0) for level in current.levels))
        finer = [
            lattice.evaluate(step, unlimited) for step in _steps(current.levels, lattice.top, -1)
        ]
        best = min([current, *finer], key=lambda outcome: outcome.rank)
        if best is current or best.loss == np.inf:
            break
        current = best
    return current


class _Proof:
    """Evaluates or rules out every choice that could be best, in order of their floors."""

    def __init__(self, lattice: Lattice, budget: Budget, ceiling: float) -> None:
        self._lattice = lattice
        self._budget = budget
        self._limit = min(ceiling, _best(lattice).loss)
        # Both are indexed by levels, and their sum bounds the loss there from below.
        self._floors: Floats = reduce(np.add.outer, lattice.level_losses)
        self._penalties = np.zeros_like(self._floors)

    def completes(self) -> bool:
        """False if the budget ends first."""
        for levels in list(self._lattice.outcomes):
            self._rules_out(levels)
        floors, penalties = self._floors.ravel(), self._penalties.ravel()

        def open_ones(indices: Ints) -> Ints:
            bounds = floors[indices] + penalties[indices]
            return indices[(bounds <= self._limit + _MARGIN) & (bounds < np.inf)]

        queue = open_ones(np.arange(len(floors)))
        queue = queue[np.argsort(floors[queue], kind="stable")]
        for begin in range(0, len(queue), _SCANNED_AT_ONCE):
            batch = queue[begin : begin + _SCANNED_AT_ONCE]
            while len(batch := open_ones(batch)):
                if self._budget.spent:
                    return False
                levels = tuple(map(int, np.unravel_index(batch[0], self._floors.shape)))
                if self._rules_out(levels):
                    self._climb(levels)
                batch = batch[1:]
        return True

    def _rules_out(self, levels: Levels) -> bool:
        """Learn from one choice. True if neither it nor any finer one can pass."""
        if self._penalties[levels] == np.inf:
            return True
        outcome = self._lattice.evaluate(levels, self._budget)
        self._limit = min(self._limit, outcome.loss)
        if outcome.least_penalty > self._penalties[levels]:
            finer = self._penalties[tuple(slice(level + 1) for level in levels)]
            np.maximum(finer, outcome.least_penalty, out=finer)
            self._budget.charge(finer.size // 8)
        return outcome.least_penalty == np.inf

    def _climb(self, levels: Levels) -> None:
        """The coarser a failure, the more it rules out, and each step up reads a smaller table."""
        for axis in self._lattice.finest_first(levels):
            top = self._lattice.top[axis]
            while levels[axis] < top and self._rules_out(coarser := _moved(levels, axis, 1)):
                levels = coarser


def _explore(lattice: Lattice, budget: Budget) -> None:
    """Best first: evaluate the neighbours of the most promising choice not yet expanded."""
    frontier = [o.rank for o in lattice.outcomes.values() if o.least_penalty < np.inf]
    heapq.heapify(frontier)
    while frontier and not budget.spent:
        levels = heapq.heappop(frontier)[-1]
        for neighbour in (*_steps(levels, lattice.top, -1), *_steps(levels, lattice.top, 1)):
            if neighbour not in lattice.outcomes:
                outcome = lattice.evaluate(neighbour, budget)
                if outcome.least_penalty < np.inf:
                    heapq.heappush(frontier, outcome.rank)

"""Global recoding: the one level an axis that loses least."""

import heapq
import math
from collections.abc import Iterator
from functools import reduce

import numpy as np

from sitr.anonymization.search.budget import Budget
from sitr.anonymization.search.lattice import Lattice, Levels, Outcome
from sitr.anonymization.search.problem import Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Thresholds

_LARGEST_LISTED_LATTICE = 1 << 20
_PROOF_WORK = 60_000_000
_EXPLORING_WORK = 12_000_000
# A bound must beat the best loss by more than rounding, or a tie at lower levels could be missed.
_MARGIN = 1e-10


def recode_globally(
    problem: Problem, people: Tally, thresholds: Thresholds, effort: float, ceiling: float = np.inf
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

    proved = size <= _LARGEST_LISTED_LATTICE and _prove(
        lattice, Budget(effort * _PROOF_WORK), ceiling
    )
    if not proved:
        _explore(lattice, Budget(effort * _EXPLORING_WORK))
    best = _best(lattice)
    if best.loss > ceiling or best.loss == np.inf:
        return None
    return lattice.recode(best.levels, optimal=proved or len(lattice.outcomes) == size)


def _best(lattice: Lattice) -> Outcome:
    return min(lattice.outcomes.values(), key=lambda outcome: outcome.rank)


def _steps(levels: Levels, top: Levels, step: int) -> Iterator[Levels]:
    for axis, level in enumerate(levels):
        if 0 <= level + step <= top[axis]:
            yield (*levels[:axis], level + step, *levels[axis + 1 :])


def _descend(lattice: Lattice) -> Outcome:
    """From the top, lower whichever axis helps most for as long as one does."""
    unlimited = Budget(np.inf)
    current = lattice.evaluate(lattice.top, unlimited)
    while current.least_penalty < np.inf:
        finer = [
            lattice.evaluate(step, unlimited) for step in _steps(current.levels, lattice.top, -1)
        ]
        best = min([current, *finer], key=lambda outcome: outcome.rank)
        if best is current or best.loss == np.inf:
            break
        current = best
    return current


def _prove(lattice: Lattice, budget: Budget, ceiling: float) -> bool:
    """Evaluate or rule out every choice that could be best. False if the budget ends first."""
    if budget.spent:
        return False
    floors = reduce(np.add.outer, lattice.level_losses)
    penalties = np.zeros_like(floors)
    limit = ceiling

    def learn(levels: Levels) -> Outcome:
        nonlocal limit
        outcome = lattice.evaluate(levels, budget)
        limit = min(limit, outcome.loss)
        if outcome.least_penalty > penalties[levels]:
            finer = penalties[tuple(slice(level + 1) for level in levels)]
            np.maximum(finer, outcome.least_penalty, out=finer)
            budget.elements -= finer.size / 32
        return outcome

    for levels in list(lattice.outcomes):
        learn(levels)
    for index in np.argsort(floors, axis=None, kind="stable").tolist():
        if floors.flat[index] > limit + _MARGIN:
            break
        penalty = penalties.flat[index]
        if penalty == np.inf or floors.flat[index] + penalty > limit + _MARGIN:
            continue
        if budget.spent:
            return False
        levels = tuple(map(int, np.unravel_index(index, floors.shape)))
        if learn(levels).least_penalty < np.inf:
            continue
        # The coarser a failure, the more it rules out, and each step up reads a smaller table.
        for axis in np.argsort([part[-1] for part in lattice.level_losses], kind="stable"):
            while levels[axis] < lattice.top[axis]:
                coarser = (*levels[:axis], levels[axis] + 1, *levels[axis + 1 :])
                if penalties[coarser] < np.inf and learn(coarser).least_penalty < np.inf:
                    break
                levels = coarser
    return True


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

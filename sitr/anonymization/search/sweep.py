"""Bottom-up grouping: visit shapes from cheap to dear, releasing each cell that can pass.

A shape is a level for each axis. It sorts units into cells, as global recoding would.
"""

import numpy as np

from sitr.anonymization.search.arrays import (
    first_members,
    flagged,
    number,
    number_rows,
    places,
    sums,
)
from sitr.anonymization.search.mending import mend, spare
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import MIXED, Units

_MOST_LINE_UPS = 24
# Under l or t each group ties up scarce values, and small groups would soon use them all.
# Groups start at this multiple of k, and are split later if they can be.
_SCARCITY_FACTOR = 2
# The most units that a cell may borrow for each one waiting in it.
_BORROWED_SHARE = 0.3


def likely_shapes(partition: Partition, k: int, most: int, random: np.random.Generator) -> Ints:
    """The shapes that runs of about k similar units most often take, cheapest first.

    Sampling them from the data keeps the work apart from the size of the lattice.
    """
    units, members = partition.units, partition.members
    sampled = []
    for attempt in range(min(_MOST_LINE_UPS, 3 + most // 50)):
        line = members[units.line_up(members, random)]
        # Runs of k/2, k and 2k by turns.
        length = max(2, (k << attempt % 3) // 2)
        runs = Partition(units, line, np.arange(len(line)) // length)
        sampled.append(units.levels(runs.cells == MIXED))
    shapes = np.concatenate(sampled)
    kind, count = number_rows(shapes)
    common = np.argsort(-np.bincount(kind), kind="stable")[:most]
    ends = [[0] * len(units.paths), [len(path) - 1 for path in units.paths]]
    shapes = np.unique(np.concatenate((shapes[first_members(kind, count)[common]], ends)), axis=0)
    mean_costs = [
        cost.mean(axis=1)[level] for cost, level in zip(units.costs, shapes.T, strict=True)
    ]
    return shapes[np.argsort(np.sum(mean_costs, axis=0), kind="stable")]


def sweep(units: Units, waiting: Ints, shapes: Ints, thresholds: Criteria) -> Ints:
    """[unit] -> a label for its group, or -1 if it found none. Later groups have higher labels."""
    label = np.full(len(units), -1)
    least_size = thresholds.k * (_SCARCITY_FACTOR if thresholds.columns else 1)
    # Units that their groups could not spare are not asked for again.
    needed = np.zeros(len(units), dtype=np.bool_)
    groups = 0
    for shape in shapes:
        if not len(waiting):
            break
        cell, count = number(units.cell_keys(shape, waiting))
        named = sums(cell, units.tally.named[waiting], count)
        ready = named + (sums(cell, units.tally.nameless_rows[waiting], count) > 0) >= least_size
        if units.tally.has_witnesses:
            at = ready[cell]
            ready &= units.tally.combine(waiting[at], cell[at], count).heads >= least_size
        if not ready.any():
            continue
        if thresholds.columns:
            cells = Partition(units, waiting, np.where(ready[cell], cell, -1))
            offers, takers = _offers(cells, shape, label, needed, thresholds)
            staying, taken = mend(cells, offers, takers, thresholds)
            label[cells.members[staying]] = groups + cells.group[staying]
            label[offers[taken]] = groups + takers[taken]
        else:
            label[waiting] = np.where(ready[cell], groups + cell, -1)
        groups += count
        waiting = waiting[label[waiting] < 0]
    return label


def _offers(
    cells: Partition, shape: Ints, label: Ints, needed: Flags, thresholds: Criteria
) -> tuple[Ints, Ints]:
    """Placed units that lie in a failing cell, hold what it lacks and can be spared.

    Returns them, best first, and the cell that each is offered to.
    """
    units = cells.units
    failing = (~thresholds.passes(cells.tally)).nonzero()[0]
    if not len(failing):
        return failing, failing
    offers = ((label >= 0) & ~needed).nonzero()[0]
    keys = units.cell_keys(shape, np.concatenate((cells.leaders[failing], offers)))
    wanted, offered = keys[: len(failing)], keys[len(failing) :]
    inside = np.isin(offered, wanted)
    offers = offers[inside]
    # Groups are numbered in the order of their keys, so `wanted` is sorted.
    takers = failing[wanted.searchsorted(offered[inside])]
    useful = (cells.harm(offers, takers) < 0).nonzero()[0]
    # Those placed last are in the dearest groups, and lose least by moving.
    useful = useful[np.argsort(-label[offers[useful]], kind="stable")]
    offers, takers = offers[useful], takers[useful]
    if not len(offers):
        return offers, takers

    # The extra flag at the end is the one that label -1 reads.
    lending = flagged(label[offers], int(label.max()) + 2)[label].nonzero()[0]
    spared = spare(Partition(units, lending, label[lending]), offers, thresholds)
    needed[offers[~spared & (places(label[offers]) == 1)]] = True
    offers, takers = offers[spared], takers[spared]
    allowed = places(takers) <= _BORROWED_SHARE * cells.tally.people[takers] + 1
    return offers[allowed], takers[allowed]

"""Top-down splitting: divide each group along one axis at a time while every part passes."""

import numpy as np

from sitr.anonymization.search.arrays import number, sums
from sitr.anonymization.search.mending import divide
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import MIXED

# The part of a child that trimming is expected to save, if it is large enough but fails l or t.
_TRIMMED_SHARE = 0.5


def split(
    partition: Partition, thresholds: Criteria, random: np.random.Generator | None = None
) -> Partition:
    """A fine division of passing groups into passing groups. `random` varies the axes chosen."""
    units = partition.units
    label = np.full(len(units), -1)
    # [unit, axis] -> its present group could not be divided on this axis.
    failed = np.zeros((len(units), len(units.spans)), dtype=np.bool_)
    active = partition
    while len(active):
        label[active.members] = active.leaders[active.group]
        # Nameless people count once on each side, so 2k - 1 may be enough.
        active = active.only(active.tally.people >= 2 * thresholds.k - 1)
        axis, child = _best_axes(active, thresholds, failed[active.leaders], random)
        children, parents = active.relabel(child), active.only(axis >= 0)
        active = divide(parents, children, thresholds)
        members = parents.members
        undivided = active.sizes[active.group_of_unit[members]] == parents.sizes[parents.group]
        failed[members[~undivided]] = False
        failed[members[undivided], axis[axis >= 0][parents.group[undivided]]] = True
    return partition.relabel(label[partition.members])


def _best_axes(
    groups: Partition, thresholds: Criteria, failed: Flags, random: np.random.Generator | None
) -> tuple[Ints, Ints]:
    """[group] -> the axis whose next level gains most, and [member] -> its child there, or -1."""
    units, members, group = groups.units, groups.members, groups.group
    best_axis, best_gain = np.full(len(groups), -1), np.zeros(len(groups))
    best_child = np.full(len(members), -1)
    levels = units.levels(groups.cells == MIXED)
    for axis, span in enumerate(units.spans):
        at = ((levels[:, axis] > 0) & ~failed[:, axis])[group].nonzero()[0]
        if not len(at):
            continue
        unit, parent = members[at], group[at]
        mark = span.start + levels[parent, axis] - 1
        child, count = number(parent * units.node_counts[axis] + units.marks[unit, mark])
        tally = units.tally.combine(unit, child, count)
        saved = np.maximum(thresholds.passes(tally), _TRIMMED_SHARE * (tally.heads > thresholds.k))
        gain = sums(parent, saved[child] * units.rows[unit] * units.gains[unit, mark], len(groups))
        if random is not None:
            gain *= random.exponential(size=len(groups))
        better = gain > best_gain
        best_axis[better], best_gain[better] = axis, gain[better]
        best_child[at[better[parent]]] = child[better[parent]] * len(units.spans) + axis
    return best_axis, best_child

"""Merging neighbouring groups until all of them pass and there are few enough."""

from itertools import count

import numpy as np

from sitr.anonymization.search.arrays import disjoint_pairs, least, number, places, first_members
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.thresholds import Thresholds

_LINE_UPS = 6
_PARTNERS_JUDGED = 6
# After these rounds a group that still fails takes in all its neighbours at once.
_CAREFUL_ROUNDS = 12
# Merging a few groups at a time keeps to the cheapest mergers.
_MERGED_SHARE = 0.1


def merge_failing(
    partition: Partition, thresholds: Thresholds, random: np.random.Generator
) -> Partition:
    """Join each failing group to a neighbour, or drop it where that is allowed and loses less.

    A group is left failing only if it has grown to be its whole block.
    """
    for attempt in count():
        failing = ~thresholds.passes(partition.tally)
        if not failing.any():
            break
        left, right, loss = _mergers(partition, failing, random)
        if not len(left):
            break
        if attempt < _CAREFUL_ROUNDS:
            label = _best_mergers(partition, left, right, loss, failing, thresholds)
        else:
            label = np.arange(len(partition)) + len(partition) * ~failing
            label = np.minimum(label, least(right, label[left], len(partition)))
        partition = partition.relabel(label[partition.group])
    return partition


def merge_surplus(
    partition: Partition, thresholds: Thresholds, random: np.random.Generator
) -> Partition:
    """Make the cheapest mergers until `max_risk` allows the number of groups."""
    most = thresholds.most_groups(partition.tally)
    while len(partition) > most:
        left, right, loss = _mergers(partition, np.ones(len(partition), dtype=np.bool_), random)
        if not len(left):
            break
        chosen = disjoint_pairs(left, right, -loss, len(partition))
        quota = int(min(len(partition) - most, len(partition) * _MERGED_SHARE + 1))
        chosen = chosen[np.argsort(loss[chosen], kind="stable")[:quota]]
        label = np.arange(len(partition))
        label[left[chosen]] = right[chosen]
        partition = partition.relabel(label[partition.group])
    return partition


def _mergers(
    partition: Partition, seeking: Flags, random: np.random.Generator
) -> tuple[Ints, Ints, Floats]:
    """Seeking groups, a neighbour of each, and the worth lost by merging the two."""
    pairs = np.hstack([partition.neighbours(random, 1, 2) for _ in range(_LINE_UPS)])
    left, right = partition.group[np.hstack((pairs, pairs[::-1]))]
    left, right = left[seeking[left]], right[seeking[left]]
    distinct = first_members(*number(left * len(partition) + right))
    left, right = left[distinct], right[distinct]
    rows, worth = partition.rows, partition.worth
    merged = partition.merged_precision(left, right) * (rows[left] + rows[right])
    return left, right, worth[left] + worth[right] - merged


def _best_mergers(
    partition: Partition,
    left: Ints,
    right: Ints,
    loss: Floats,
    failing: Flags,
    thresholds: Thresholds,
) -> Ints:
    """[group] -> its label after one round."""
    cheapest = places(left, loss) <= _PARTNERS_JUDGED
    left, right, loss = left[cheapest], right[cheapest], loss[cheapest]
    pair = np.arange(len(left))
    merged = partition.tally.combine(np.concatenate((left, right)), np.tile(pair, 2), len(pair))
    # A merger that still fails has more to lose later, so it comes after any that passes.
    loss = np.where(thresholds.passes(merged), loss, loss + partition.rows.sum())
    chosen = disjoint_pairs(left, right, -loss, len(partition))
    label = np.arange(len(partition))
    label[left[chosen]] = right[chosen]

    if thresholds.allows_any_drop:
        dearer = (loss[chosen] > partition.worth[left[chosen]] + 1e-9) & ~failing[right[chosen]]
        dropped = left[chosen[dearer]][::-1]
        room = thresholds.max_dropped_rows - partition.lost_rows
        label[dropped[partition.rows[dropped].cumsum() <= room]] = -1
    return label

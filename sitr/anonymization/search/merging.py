"""Merging neighbouring groups until all of them pass and there are few enough."""

import numpy as np

from sitr.anonymization.search.arrays import disjoint_pairs, first_members, number, places
from sitr.anonymization.search.mending import divide, trim
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import NO_PRECISION

_LINE_UPS = 6
_PARTNERS_JUDGED = 6
_MERGING_ROUNDS = 6
# Merging a few groups at a time keeps to the cheapest mergers.
_MERGED_SHARE = 0.1


def merge_failing(
    partition: Partition, thresholds: Criteria, random: np.random.Generator
) -> Partition:
    """Keep what passes of each group, and find the other units a place or drop them.

    A group is left failing only if it has grown to be its whole block.
    """
    if thresholds.passes(partition.tally).all():
        return partition
    core = trim(partition, thresholds).group_of_unit[partition.members]
    alone = len(partition) + np.arange(len(core))
    partition = partition.relabel(np.where(core >= 0, core, alone))
    for _ in range(_MERGING_ROUNDS):
        failing = ~thresholds.passes(partition.tally)
        if not failing.any():
            return partition
        label = _best_mergers(partition, failing, thresholds, random)
        partition = partition.relabel(label[partition.group])
    blocks = partition.relabel(partition.units.block[partition.members])
    return divide(blocks, partition, thresholds)


def merge_surplus(
    partition: Partition, thresholds: Criteria, random: np.random.Generator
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
    partition: Partition, failing: Flags, thresholds: Criteria, random: np.random.Generator
) -> Ints:
    """[group] -> its label once failing groups have joined a neighbour each, or -1 if dropped."""
    left, right, loss = _mergers(partition, failing, random)
    cheapest = places(left, loss) <= _PARTNERS_JUDGED
    left, right, loss = left[cheapest], right[cheapest], loss[cheapest]
    pair = np.arange(len(left))
    merged = partition.tally.combine(np.concatenate((left, right)), np.tile(pair, 2), len(pair))
    passing = thresholds.passes(merged)
    # Two failing groups may pool their people, but that leaves more to lose in a later round.
    loss = np.where(passing, loss, loss + partition.rows.sum())
    sound = (passing | failing[right]).nonzero()[0]
    chosen = sound[disjoint_pairs(left[sound], right[sound], -loss[sound], len(partition))]
    label = np.arange(len(partition))
    label[left[chosen]] = right[chosen]

    if thresholds.allows_any_drop:
        dearer = (loss[chosen] > partition.worth[left[chosen]] + NO_PRECISION) & ~failing[
            right[chosen]
        ]
        dropped = left[chosen[dearer]][::-1]
        room = thresholds.max_dropped_rows - partition.lost_rows
        label[dropped[partition.rows[dropped].cumsum() <= room]] = -1
    return label

"""Local search over groups that pass: moves, swaps, and merging in order to split afresh."""

import numpy as np

from sitr.anonymization.search.arrays import disjoint_pairs, places, sums
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.splitting import split
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import MIXED, NO_PRECISION

# Regrouping costs several rounds of exchanges, which a small table can afford more often.
_UNITS_PER_ROUND_BETWEEN = 200
_FEWEST_ROUNDS_BETWEEN, _MOST_ROUNDS_BETWEEN = 2, 14
# Early rounds accept changes that lose about this share of a row's mean loss, to escape a rut.
_TOLERATED_SHARE = 0.1
_EXCHANGES_JUDGED = 6


def improve(
    partition: Partition,
    thresholds: Criteria,
    rounds: int,
    random: np.random.Generator,
    star_penalty: float = 0.0,
) -> Partition:
    """The best partition met. A row that says nothing counts `star_penalty` worse than it is."""

    def score(candidate: Partition) -> float:
        return float(_worth(candidate.precision, candidate.rows, star_penalty).sum())

    best = partition
    between = len(partition.units) // _UNITS_PER_ROUND_BETWEEN
    period = 1 + min(max(between, _FEWEST_ROUNDS_BETWEEN), _MOST_ROUNDS_BETWEEN)
    mean_loss = max(1 - partition.precision.mean(), 0.0) * partition.units.rows.mean()
    for done in range(rounds):
        cooling = max(1 - 1.5 * done / rounds, 0.0)
        tolerance = _TOLERATED_SHARE * mean_loss * cooling
        partition = _exchange(partition, thresholds, tolerance, star_penalty, random)
        if done % period == period // 4:
            partition = _regroup(partition, thresholds, star_penalty, random)
        best = max(best, partition, key=score)
    return best


def _worth(precision: Floats, rows: Floats, star_penalty: float) -> Floats:
    return rows * (precision - star_penalty * (precision < NO_PRECISION))


def _exchange(
    groups: Partition,
    thresholds: Criteria,
    tolerance: float,
    star_penalty: float,
    random: np.random.Generator,
) -> Partition:
    """One round of moves and swaps between similar members, each group taking part in one."""
    units, members, group = groups.units, groups.members, groups.group
    left, right = groups.neighbours(random, 1, int(random.integers(2, 8)))
    mover, partner = np.concatenate((left, right)), np.concatenate((right, left))
    rows, worth = units.rows[members], _worth(groups.precision, groups.rows, star_penalty)
    rest_rows = groups.rows[group] - rows
    rest_precision = units.precision(members[groups.mates], groups.cells_without != MIXED)
    leaving = _worth(rest_precision, rest_rows, star_penalty) - worth[group]

    free = groups.tally.people[group] - units.tally.named[members] >= thresholds.k
    moves = free[mover].nonzero()[0]
    goer, target = mover[moves], group[partner[moves]]
    joined = units.joined_precision(members[goer], groups.cells.take(target, axis=0))
    joining = _worth(joined, groups.rows[target] + rows[goer], star_penalty) - worth[target]

    replaced = units.joined_precision(members[mover], groups.cells_without.take(partner, axis=0))
    replacing = _worth(replaced, rest_rows[partner] + rows[mover], star_penalty)
    swapping = (replacing - worth[group[partner]]).reshape(2, -1).sum(axis=0)

    gain = np.concatenate((leaving[goer] + joining, swapping))
    # Even at no tolerance, changes that lose nothing are made: they open the way to others.
    gain += random.exponential(tolerance + 1e-12, len(gain))
    chosen = (gain > 0).nonzero()[0]
    pair = np.concatenate((moves, np.arange(len(left))))[chosen]
    mover, partner, gain, swap = mover[pair], partner[pair], gain[chosen], chosen >= len(moves)

    if thresholds.columns or not units.all_single:
        # Judging reads both groups' values, so a large group gets no more tries than a small one.
        turn = np.maximum(places(group[mover], -gain), places(group[partner], -gain))
        valid = (turn <= _EXCHANGES_JUDGED).nonzero()[0]
        valid = valid[_both_pass(groups, mover[valid], partner[valid], swap[valid], thresholds)]
        mover, partner, gain, swap = mover[valid], partner[valid], gain[valid], swap[valid]
    made = disjoint_pairs(group[mover], group[partner], gain, len(groups))
    swaps = made[swap[made]]
    label = group.copy()
    label[mover[made]] = group[partner[made]]
    label[partner[swaps]] = group[mover[swaps]]
    return groups.relabel(label)


def _both_pass(
    groups: Partition, mover: Ints, partner: Ints, swap: Flags, thresholds: Criteria
) -> Flags:
    """Whether both groups pass once the mover joins the partner's, or swaps with the partner."""
    count, first_group = len(mover), len(groups.units)
    sets = groups.units.tally.followed_by(groups.tally)
    goer, comer = groups.members[mover], groups.members[partner]
    source, target = first_group + groups.group[mover], first_group + groups.group[partner]
    ones = np.ones(count)
    after = sets.combine(
        np.concatenate((source, target, goer, goer, comer, comer)),
        np.tile(np.arange(2 * count), 3),
        2 * count,
        np.concatenate((ones, ones, -ones, ones, ones * swap, -ones * swap)),
    )
    passing = thresholds.passes(after)
    return passing[:count] & passing[count:]


def _regroup(
    groups: Partition, thresholds: Criteria, star_penalty: float, random: np.random.Generator
) -> Partition:
    """Merge groups into patches of up to four, split these afresh, and keep what is no worse."""
    patches = groups
    for _ in range(2):
        left, right = patches.group[np.array(patches.neighbours(random, 1))]
        own = (patches.precision[left] + patches.precision[right]) / 2
        gain = (patches.merged_precision(left, right) - own) * random.exponential(size=len(left))
        chosen = disjoint_pairs(left, right, gain, len(patches))
        label = np.arange(len(patches))
        label[left[chosen]] = right[chosen]
        patches = patches.relabel(label[patches.group])

    fresh = split(patches, thresholds, random)
    old, new = patches.group_of_unit[groups.leaders], patches.group_of_unit[fresh.leaders]
    before = sums(old, _worth(groups.precision, groups.rows, star_penalty), len(patches))
    after = sums(new, _worth(fresh.precision, fresh.rows, star_penalty), len(patches))
    better = after >= before
    # With nameless people, a union of passing groups can fail.
    better[new[~thresholds.passes(fresh.tally)]] = False
    added = (np.bincount(new) - np.bincount(old)).clip(min=0) * better
    better &= (added == 0) | (added.cumsum() <= thresholds.most_groups(groups.tally) - len(groups))
    return fresh.only(better[new]).beside(groups.only(~better[old]))

"""Grouping by integer keys, which is where the search spends most of its time."""

from collections.abc import Iterable

import numpy as np

from sitr.anonymization.search.problem import Flags, Floats, Ints

KEY_LIMIT = 1 << 62


def stable_order(keys: Ints) -> Ints:
    """The order that sorts non-negative keys, leaving equal ones as they came."""
    if (keys[1:] >= keys[:-1]).all():
        return np.arange(len(keys))
    bits = len(keys).bit_length()
    if int(keys.max(initial=0)) << bits >= KEY_LIMIT:
        return np.argsort(keys, kind="stable")
    # NumPy sorts values several times faster than it sorts indices.
    return np.sort((keys << bits) | np.arange(len(keys))) & ((1 << bits) - 1)


def number(keys: Ints) -> tuple[Ints, int]:
    """Each non-negative key's rank among the distinct keys, and how many of those there are."""
    span = int(keys.max(initial=-1)) + 1
    if span <= 8 * len(keys):
        present = np.zeros(span, dtype=np.bool_)
        present[keys] = True
        distinct = present.nonzero()[0]
        rank_of_key = np.empty(span, dtype=np.int64)
        rank_of_key[distinct] = np.arange(len(distinct))
        return rank_of_key.take(keys), len(distinct)
    order = stable_order(keys)
    sorted_ranks = run_heads(keys[order]).cumsum() - 1
    ranks = np.empty(len(keys), dtype=np.int64)
    ranks[order] = sorted_ranks
    return ranks, int(sorted_ranks[-1]) + 1


def pack(columns: Iterable[tuple[Ints, int]]) -> Ints:
    """One key a row that sorts as the columns do. Each column comes with a bound on its values."""
    keys, span = np.zeros(1, dtype=np.int64), 1
    for column, bound in columns:
        if span * bound >= KEY_LIMIT:
            keys, span = number(keys)
        keys, span = keys * bound + column, span * bound
    return keys


def number_rows(table: Ints) -> tuple[Ints, int]:
    """`number` for the rows of a matrix."""
    return number(pack((column, int(column.max(initial=0)) + 1) for column in table.T))


def run_heads(keys: Ints) -> Flags:
    """True where a key differs from the one before it."""
    heads = np.ones(len(keys), dtype=np.bool_)
    heads[1:] = keys[1:] != keys[:-1]
    return heads


def sums(labels: Ints, weights: Ints | Floats | Flags, count: int) -> Floats:
    return np.bincount(labels, weights, count).astype(np.float64, copy=False)


def least(labels: Ints, values: Ints, count: int) -> Ints:
    """The smallest value under each label."""
    smallest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(smallest, labels, values)
    return smallest


def first_members(labels: Ints, count: int) -> Ints:
    return least(labels, np.arange(len(labels)), count)


def running_sums(labels: Ints, weights: Floats) -> Floats:
    """Cumulative sums of non-negative weights that restart with each run of equal labels."""
    totals: Floats = weights.cumsum()
    before = np.where(run_heads(labels), totals - weights, 0.0)
    totals -= np.maximum.accumulate(before)
    return totals


def ranges(begins: Ints, lengths: Ints) -> Ints:
    """The indices of several slices, one slice after another."""
    shifts: Ints = np.repeat(begins - lengths.cumsum() + lengths, lengths)
    return shifts + np.arange(len(shifts))


def places(labels: Ints, *keys: Ints | Floats | Flags) -> Ints:
    """Each element's place, from 1, among those with its label. The first key decides first."""
    order = np.lexsort((*keys[::-1], labels)) if keys else stable_order(labels)
    positions = np.arange(len(labels))
    place = np.empty(len(labels), dtype=np.int64)
    place[order] = positions + 1 - np.maximum.accumulate(positions * run_heads(labels[order]))
    return place


def flagged(indices: Ints, count: int) -> Flags:
    flags = np.zeros(count, dtype=np.bool_)
    flags[indices] = True
    return flags


def disjoint_pairs(left: Ints, right: Ints, gain: Floats, count: int) -> Ints:
    """Indices of pairs that share no label, chosen greedily and listed roughly best first."""
    waiting = np.argsort(-gain, kind="stable")
    chosen = []
    for _ in range(3):
        a, b, turn = left[waiting], right[waiting], np.arange(len(waiting))
        first = np.minimum(least(a, turn, count), least(b, turn, count))
        wins = (first[a] == turn) & (first[b] == turn)
        chosen.append(waiting[wins])
        taken = flagged(np.concatenate((a[wins], b[wins])), count)
        waiting = waiting[~taken[a] & ~taken[b]]
    return np.concatenate(chosen)

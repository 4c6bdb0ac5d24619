"""Which regions hold which points. Both are a node on each tree, as [axis, place]."""

from collections.abc import Iterator, Sequence

import numpy as np

from sitr.anonymization.k_anonymity.traits import Hashes, mix
from sitr.anonymization.search.arrays import first_members, number_rows
from sitr.anonymization.search.problem import Floats, Ints
from sitr.anonymization.series.tree import NOWHERE, Tree


def holders(trees: Sequence[Tree], points: Ints, regions: Ints) -> Ints:
    """How many of the regions hold each point."""
    counts = np.zeros(points.shape[1], np.int64)
    for point, _, alike in _matches(trees, points, regions):
        counts[point] += alike
    return counts


def cheapest(trees: Sequence[Tree], points: Ints, regions: Ints, costs: Floats) -> Ints:
    """The cheapest region that holds each point, or -1."""
    order = np.argsort(costs, kind="stable")
    best = np.full(points.shape[1], len(order))
    for point, region, _ in _matches(trees, points, regions[:, order]):
        best[point] = np.minimum(best[point], region)
    found: Ints = np.append(order, -1)[best]
    return found


def loss_of(trees: Sequence[Tree], regions: Ints) -> Floats:
    weights = [tree.dimension.weight for tree in trees]
    costs = [tree.dimension.cost[nodes] for tree, nodes in zip(trees, regions, strict=True)]
    loss: Floats = np.average(costs, axis=0, weights=weights)
    return loss


def _matches(
    trees: Sequence[Tree], points: Ints, regions: Ints
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Points, the first region that holds each, and how many are like it.

    Regions whose nodes lie at the same levels are looked up together, by their hashes.
    """
    real = np.flatnonzero((regions != NOWHERE).all(axis=0))
    if not len(real) or not points.size:
        return
    levels = np.array([tree.level[nodes[real]] for tree, nodes in zip(trees, regions, strict=True)])
    shape, count = number_rows(levels.T)
    order = np.argsort(shape, kind="stable")
    hashes = [_hashes(axis, tree) for axis, tree in enumerate(trees)]
    # [axis][level, point]
    lifted = [h[t.above[nodes].T] for h, t, nodes in zip(hashes, trees, points, strict=True)]
    own = np.sum([h[nodes] for h, nodes in zip(hashes, regions, strict=True)], axis=0)
    starts = first_members(shape[order], count)
    for members, first in zip(np.split(real[order], starts[1:]), order[starts], strict=True):
        keys, region, alike = np.unique(own[members], return_index=True, return_counts=True)
        wanted = np.sum([lifted[axis][level] for axis, level in enumerate(levels[:, first])], 0)
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        point = np.flatnonzero(keys[places] == wanted)
        yield point, members[region[places[point]]], alike[places[point]]


def _hashes(axis: int, tree: Tree) -> Hashes:
    hashes = np.arange(len(tree.level), dtype=np.uint64) + np.uint64((axis + 1) << 40)
    mix(hashes)
    return hashes

"""A quasi-identifier's labels as a tree, and the place in it of an earlier release's labels."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sitr.anonymization.k_anonymity.count import Dimension
from sitr.anonymization.search.arrays import first_members
from sitr.anonymization.search.problem import Flags, Ints
from sitr.tables.cells import commonest_first
from sitr.techniques import Column
from sitr.techniques.hierarchies import build_hierarchy
from sitr.techniques.hierarchies.numbers import extent

# In place of a node: a label that is not known to fit anyone.
NOWHERE = -1


class Tree:
    def __init__(self, dimension: Dimension, column: Column, counts: Mapping[str, int]) -> None:
        self.dimension, self._column, self._counts = dimension, column, counts
        paths, self.star = dimension.paths, dimension.star
        levels = np.arange(paths.shape[1])
        self.level = np.full(len(dimension.labels), -1)
        np.maximum.at(self.level, paths, levels[None, :].repeat(len(paths), axis=0))
        path_of = np.zeros_like(self.level)
        path_of[paths] = np.arange(len(paths))[:, None]
        # [node, level] -> the node itself, or what lies above it there.
        self.above: Ints = paths[path_of[:, None], np.maximum(levels, self.level[:, None])]
        # Each person's own node.
        self.values: Ints = paths[dimension.start_of_person, 0]

    def covers(self, wide: Ints, narrow: Ints) -> Flags:
        fits: Flags = (self.above[narrow, self.level[wide]] == wide) & (narrow != NOWHERE)
        return fits

    def join(self, one: Ints, other: Ints) -> Ints:
        """The lowest node over both."""
        joined: Ints = self.above[one, (self.above[one] == self.above[other]).argmax(axis=1)]
        return joined

    def meet(self, one: Ints, other: Ints) -> Ints:
        """What both cover."""
        narrower = np.where(self.covers(other, one), one, NOWHERE)
        return np.where(self.covers(one, other), other, narrower)

    def join_of(self, nodes: Ints, group: Ints, count: int) -> Ints:
        """The lowest node over each group, no lower than a pinned level."""
        first = nodes[first_members(group, count)]
        level = np.full(count, self.dimension.pinned or 0)
        np.maximum.at(level, group, (self.above[nodes] == self.above[first[group]]).argmax(axis=1))
        joined: Ints = self.above[first, level]
        return joined

    def meet_of(self, nodes: Ints, group: Ints, count: int) -> Ints:
        order = np.lexsort((self.level[nodes], group))
        narrowest = nodes[order[first_members(group[order], count)]]
        narrowest[group[~self.covers(nodes, narrowest[group])]] = NOWHERE
        met: Ints = narrowest
        return met

    def starting_from(self, nodes: Ints) -> Dimension:
        distinct, start = np.unique(nodes, return_inverse=True)
        return replace(self.dimension, paths=self.above[distinct], start_of_person=start, barred=())

    def placed(self, labels: Sequence[str]) -> tuple[Ints, Ints]:
        """For each label, the lowest node that covers it, and the node that it is, if any.

        The plan, the spellings or the range of the column may have changed since it was written.
        """
        named: defaultdict[str, list[int]] = defaultdict(list)
        for node in np.flatnonzero(self.level >= 0).tolist():
            named[self.dimension.labels[node]].append(node)
        strange = {label: extent(label) for label in labels if label not in named}
        words = {label: 0 for label, limits in strange.items() if limits is None}
        paths: Mapping[str, Sequence[str]] = {}
        if words:
            counts = commonest_first(words | {**self._counts})
            paths = build_hierarchy(self.dimension.name, self._column, counts).paths
        wide = (text for text, nodes in named.items() if self.level[nodes[0]] > 0)
        bands = {text: limits for text in wide if strange and (limits := extent(text))}
        narrowest_first = sorted(bands, key=lambda text: bands[text][1] - bands[text][0])

        outer, inner = np.full(len(labels), self.star), np.full(len(labels), NOWHERE)
        for place, label in enumerate(labels):
            path = paths[label] if label in words else [label]
            if limits := strange.get(label):
                low, high = limits
                around = (t for t in narrowest_first if bands[t][0] <= low and high <= bands[t][1])
                path = [label, next(around, label)]
            if (text := next((text for text in path if text in named), None)) is not None:
                nodes = self.above[named[text]]
                outer[place] = nodes[0, (nodes == nodes[0]).all(axis=0).argmax()]
                if text == path[0] and len(nodes) == 1:
                    inner[place] = outer[place]
        return outer, inner

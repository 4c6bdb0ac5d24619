"""Local recoding: each group as precise as it can be."""

from dataclasses import replace

import numpy as np

from sitr.anonymization.search.arrays import number_rows
from sitr.anonymization.search.global_recoding import recode_globally
from sitr.anonymization.search.grouping import coarsest_groups, fine_groups
from sitr.anonymization.search.merging import merge_failing
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Ints, Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Thresholds
from sitr.anonymization.search.units import MIXED, Units


def recode_locally(
    problem: Problem, people: Tally, thresholds: Thresholds, effort: float
) -> Recoding | None:
    units = Units(problem, people)
    best = _refine(coarsest_groups(units, thresholds), thresholds, effort)
    loss = _loss(problem, best)

    # Global recoding drops people more freely, which can lose less or be the only way to pass.
    by_levels = recode_globally(problem, people, thresholds, effort, ceiling=loss - 1e-9)
    if by_levels is None:
        return best
    group, _ = number_rows(by_levels.nodes[units.first_person])
    label = np.where(by_levels.kept[units.first_person], group, -1)
    refined = _refine(Partition(units, np.arange(len(units)), label), thresholds, effort)
    fallback = replace(by_levels, levels=None, optimal=False)
    return refined if _loss(problem, refined) <= _loss(problem, fallback) + 1e-9 else fallback


def _refine(coarse: Partition | None, thresholds: Thresholds, effort: float) -> Recoding | None:
    """Regroup the units of a partition that could be released as it is."""
    if coarse is None:
        return None
    units, random = coarse.units, np.random.default_rng(0)
    among_released = thresholds.given_release(coarse.tally)
    groups = fine_groups(coarse, among_released, effort, random)
    while True:
        # Groups that come to the same nodes are one group in the file. With nameless people,
        # that one can fail where its parts passed.
        nodes = _nodes(groups)
        cell, _ = number_rows(np.column_stack((nodes, units.block[groups.leaders])))
        written = groups.relabel(cell[groups.group])
        mended = merge_failing(written, among_released, random)
        if len(mended) == len(written):
            break
        groups = mended

    group = groups.group_of_unit[units.of_person]
    label = np.where(group >= 0, number_rows(nodes)[0][group], -1)
    kept = thresholds.release_people(label)
    return None if kept is None else Recoding(nodes[group], kept, levels=None, optimal=False)


def _nodes(groups: Partition) -> Ints:
    """[group, axis] -> the lowest node common to its members."""
    levels = groups.units.levels(groups.cells == MIXED)
    by_axis = zip(groups.units.paths, levels.T, strict=True)
    return np.array([path[level, groups.leaders] for path, level in by_axis]).T


def _loss(problem: Problem, recoding: Recoding | None) -> float:
    if recoding is None:
        return np.inf
    by_axis = zip(problem.axes, recoding.nodes.T, strict=True)
    cost = sum(axis.weight * axis.cost[nodes] for axis, nodes in by_axis)
    cost /= sum(axis.weight for axis in problem.axes)
    return float(np.average(np.where(recoding.kept, cost, 1.0), weights=problem.rows))

"""Local recoding: each group as precise as it can be."""

from dataclasses import replace

import numpy as np

from sitr.anonymization.search.arrays import number_rows
from sitr.anonymization.search.global_recoding import recode_globally
from sitr.anonymization.search.grouping import coarsest_groups, fine_groups
from sitr.anonymization.search.merging import merge_failing, merge_surplus
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Ints, Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import MIXED, Units

_MENDING_ATTEMPTS = 8
_ROUNDING = 1e-10


def recode_locally(
    problem: Problem, people: Tally, thresholds: Criteria, effort: float
) -> Recoding | None:
    units = Units(problem, people)
    coarsest = coarsest_groups(units, thresholds)
    best = None if coarsest is None else _gate(_refine(coarsest, thresholds, effort), thresholds)

    # Global recoding drops people more freely, which can lose less or be the only way to pass.
    ceiling = _loss(problem, best) - _ROUNDING
    by_levels = recode_globally(problem, people, thresholds, effort, ceiling)
    if by_levels is None:
        return best
    group, _ = number_rows(by_levels.nodes[units.first_person])
    label = np.where(by_levels.kept[units.first_person], group, -1)
    tightened = Partition(units, np.arange(len(units)), label)
    candidates = (
        _gate(_refine(tightened, thresholds, effort), thresholds),
        _gate(tightened, thresholds),
        replace(by_levels, levels=None, optimal=False),
    )
    limit = _loss(problem, by_levels) + _ROUNDING
    return next(candidate for candidate in candidates if _loss(problem, candidate) <= limit)


def _refine(coarse: Partition, thresholds: Criteria, effort: float) -> Partition:
    """Regroup the units of a partition that could be released as it is."""
    random = np.random.default_rng(0)
    among_released = thresholds.given_release(coarse.tally)
    groups = fine_groups(coarse, among_released, effort, random)
    mended = _as_written(groups, among_released, random)
    return coarse if mended is None else mended


def _gate(groups: Partition, thresholds: Criteria) -> Recoding | None:
    """The recoding that writes each group's lowest common nodes, if it meets the thresholds."""
    nodes = _nodes(groups)
    group = groups.group_of_unit[groups.units.of_person]
    kept = thresholds.release_people(np.where(group >= 0, number_rows(nodes)[0][group], -1))
    return None if kept is None else Recoding(nodes[group], kept, levels=None, optimal=False)


def _as_written(
    groups: Partition, thresholds: Criteria, random: np.random.Generator
) -> Partition | None:
    """Groups that come to the same nodes are one in the file, where their nameless count once."""
    for _ in range(_MENDING_ATTEMPTS):
        cell, _count = number_rows(
            np.column_stack((_nodes(groups), groups.units.block[groups.leaders]))
        )
        written = groups.relabel(cell[groups.group])
        if thresholds.passes(written.tally).all() and len(written) <= thresholds.most_groups(
            written.tally
        ):
            return groups
        groups = merge_failing(merge_surplus(written, thresholds, random), thresholds, random)
    return None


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

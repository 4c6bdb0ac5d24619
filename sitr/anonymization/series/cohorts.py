"""Cohorts: k or more pseudonyms whose labels have always covered the traits of them all.

No release has told a cohort's members apart, so no later one may. Each cohort has a floor: the
finest labels that cover its people as they are now, and its leavers as they were.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sitr.anonymization.k_anonymity.count import Dimension
from sitr.anonymization.search import Axis, Problem, search
from sitr.anonymization.search.arrays import number, number_rows
from sitr.anonymization.search.problem import Floats, Ints
from sitr.anonymization.series.history import NEWCOMER, History
from sitr.anonymization.series.regions import cheapest, loss_of
from sitr.anonymization.series.tree import Tree

# How much more a pinned column weighs, where some of it must be widened.
_PINNED = 20
_MOST_ROUNDS = 4


class Cohorts(NamedTuple):
    # For everyone in the history. A newcomer who could be given none is still NEWCOMER.
    of_person: Ints
    # [axis, cohort]
    floors: Ints
    # Those from this number on are made of newcomers alone.
    first_new: int


def form_cohorts(history: History, rows: Ints, k: int, effort: float) -> Cohorts:
    trees, cohort = history.trees, history.cohort.copy()
    rows = np.append(rows, np.ones(len(cohort) - history.present, np.int64))
    old = np.flatnonzero(cohort != NEWCOMER)
    # One who moves need widen only k - 1 others, and a lower k or a new column can be used.
    large = old[np.bincount(cohort[old])[cohort[old]] >= 2 * k]
    if len(large):
        parts = _grouped(trees, history.traits[:, large], rows[large], cohort[large], k, effort)
        cohort[large] = len(cohort) + parts
    cohort[old], count = number(cohort[old])
    floors = _floors(trees, history.traits[:, old], cohort[old])

    new = np.flatnonzero((cohort == NEWCOMER) & (history.ids != 0))
    by_axis = zip(trees, history.known[:, old], floors, strict=True)
    room = np.array([t.meet(t.meet_of(known, cohort[old], count), f) for t, known, f in by_axis])
    costs = loss_of(trees, floors)
    cohort[new] = cheapest(trees, history.traits[:, new], room, costs)
    joining = np.where(cohort[new] == NEWCOMER, np.inf, costs[cohort[new]])
    apart = new[_apart(trees, history.traits[:, new], rows[new], joining, k)]
    if len(apart):
        traits = history.traits[:, apart]
        groups = _grouped(trees, traits, rows[apart], np.zeros_like(apart), k, effort)
        cohort[apart] = count + groups
        floors = np.hstack([floors, _floors(trees, traits, groups)])
    return Cohorts(cohort, floors, count)


def may_widen(dimension: Dimension) -> Axis:
    """The axis on which a pinned level is only the lowest."""
    if dimension.pinned is None:
        return dimension.axis()
    paths = dimension.paths[:, dimension.pinned :]
    return Axis(paths, dimension.cost, dimension.star, dimension.weight * _PINNED)


def within(blocks: Ints, problem: Problem) -> Problem:
    """The problem in which people of different blocks never share a group."""
    block, count = number(blocks)
    wall = Axis(np.arange(count)[:, None], np.zeros(count), star=-1, weight=1e-9)
    starts = np.column_stack([problem.starts, block])
    return replace(problem, axes=(*problem.axes, wall), starts=starts) if count > 1 else problem


def _apart(trees: Sequence[Tree], traits: Ints, rows: Ints, joining: Floats, k: int) -> Ints:
    """The newcomers who form cohorts of their own: no old one fits them, or it would lose more."""
    apart = np.arange(len(rows))
    for _ in range(_MOST_ROUNDS):
        if len(apart) < k:
            break
        groups = _grouped(trees, traits[:, apart], rows[apart], np.zeros_like(apart), k, effort=0)
        alone = loss_of(trees, _floors(trees, traits[:, apart], groups))[groups]
        apart = apart[joining[apart] > alone]
    if len(apart) >= k:
        return apart
    is_needed = len(rows) >= k and np.isinf(joining).any()
    return np.argsort(-joining, kind="stable")[: k if is_needed else 0]


def _grouped(
    trees: Sequence[Tree], traits: Ints, rows: Ints, blocks: Ints, k: int, effort: float
) -> Ints:
    """Groups of k, with no one dropped. Each block has k people."""
    dimensions = [tree.starting_from(nodes) for tree, nodes in zip(trees, traits, strict=True)]
    problem = Problem(
        axes=tuple(map(may_widen, dimensions)),
        starts=np.column_stack([dimension.start_of_person for dimension in dimensions]),
        rows=rows,
        nameless=np.zeros(len(rows), np.bool_),
        protected=(),
        k=k,
        l=None,
        t=None,
        max_risk=None,
        max_dropped_rows=0,
    )
    found = search(within(blocks, problem), "local", effort=effort)
    return number_rows(found.nodes)[0] if found else number(blocks)[0]


def _floors(trees: Sequence[Tree], traits: Ints, group: Ints) -> Ints:
    count = int(group.max()) + 1
    return np.array(
        [t.join_of(nodes, group, count) for t, nodes in zip(trees, traits, strict=True)]
    )

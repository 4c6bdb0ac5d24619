"""Tables whose right answer is plain, and tables too large or wide to generate by the hundred."""

from dataclasses import replace

import numpy as np
import pytest

from sitr.anonymization.search import search
from tests.search.naive import faults, groups_of, loss
from tests.search.problems import banded_axis, census, pinned_axis, problem_of, protected

both_recodings = pytest.mark.parametrize("recoding", ["local", "global"])


@both_recodings
@pytest.mark.parametrize("heavy", [0, 1])
def test_the_heavier_axis_is_the_one_kept(recoding: str, heavy: int) -> None:
    axes = [banded_axis(2, weight=3.0 if index == heavy else 1.0) for index in range(2)]
    problem = problem_of(axes, [[0, 0], [0, 1], [1, 0], [1, 1]])
    nodes = search(problem, recoding).nodes
    assert nodes[:, heavy].tolist() == problem.starts[:, heavy].tolist()
    assert (nodes[:, 1 - heavy] == axes[1 - heavy].star).all()


@both_recodings
def test_an_outlier_is_dropped_rather_than_blur_others(recoding: str) -> None:
    starts = [[0, 0]] * 5 + [[1, 1]] * 5 + [[7, 7]]
    problem = problem_of([banded_axis(8, 2)] * 2, starts, k=5, max_dropped_rows=1)
    assert search(problem, recoding).kept.tolist() == [True] * 10 + [False]


def test_identical_people_may_go_to_different_groups() -> None:
    problem = problem_of([banded_axis(4, 2)], [0] * 5 + [1], k=3)
    assert sorted(map(len, groups_of(search(problem, "local")))) == [3, 3]


def test_people_with_few_rows_are_the_ones_lent() -> None:
    problem = problem_of([banded_axis(4, 2)], [0, 0, 0, 1], rows=np.array([9, 1, 9, 1]))
    assert groups_of(search(problem, "local")) == [[0, 2], [1, 3]]


@both_recodings
def test_the_nameless_count_as_one_person(recoding: str) -> None:
    problem = problem_of([banded_axis(2)], [0] * 6, nameless=np.arange(6) > 0)
    assert search(problem, recoding) is not None
    assert search(replace(problem, k=3), recoding) is None


@both_recodings
def test_people_whom_a_pinned_axis_isolates_are_dropped(recoding: str) -> None:
    problem = problem_of([pinned_axis(2), banded_axis(2)], [[0, 0], [0, 1], [1, 0]])
    assert search(problem, recoding) is None
    assert search(replace(problem, max_dropped_rows=1), recoding).kept.tolist() == [1, 1, 0]


def test_the_holders_of_a_lone_value_are_dropped_so_that_the_blanks_pass() -> None:
    column = protected([[1]] + [[0]] * 9, blank=0)
    problem = problem_of([banded_axis(2)], [0] * 10, protected=(column,), l=2, max_dropped_rows=1)
    assert search(problem, "local").kept.tolist() == [False] + [True] * 9


def test_a_row_of_stars_is_avoided_at_some_loss_when_the_limit_allows_none() -> None:
    starts = [[0, 0], [0, 0], [1, 1], [1, 1], [0, 2], [1, 3]]
    problem = problem_of(
        [banded_axis(2), banded_axis(4)], starts, rows=np.array([2, 2, 2, 2, 3, 3])
    )
    stars = [axis.star for axis in problem.axes]
    assert not (search(problem, "local").nodes == stars).all(axis=1).any()


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"l": 2},
        {"t": 0.15},
        {"max_risk": 0.05},
        {"t": 0.15, "l": 2, "nameless": np.arange(600) % 3 == 0},
    ],
    ids=lambda fields: "+".join(["k", *fields]),
)
def test_local_recoding_loses_far_less_than_global_and_repeats_itself(fields: dict) -> None:
    problem = census(600, 4, max_dropped_rows=30, **fields)
    found, again = search(problem, "local"), search(problem, "local")
    assert faults(problem, found) == []
    assert loss(problem, found) < 0.8 * loss(problem, search(problem, "global"))
    assert loss(problem, found) < loss(problem, search(problem, "local", effort=0))
    assert np.array_equal(found.nodes, again.nodes)
    assert np.array_equal(found.kept, again.kept)


@pytest.mark.parametrize("people", [10, 1000])
def test_fifteen_axes_are_searched_without_listing_the_lattice(people: int) -> None:
    problem = census(people, 15, k=3, max_dropped_rows=people // 10)
    local, by_levels = search(problem, "local"), search(problem, "global")
    assert faults(problem, local) == faults(problem, by_levels) == []
    assert loss(problem, local) < loss(problem, by_levels) < 0.85
    assert not by_levels.optimal
    assert search(problem, "global").levels == by_levels.levels


@both_recodings
@pytest.mark.parametrize("ordered", [False, True])
def test_a_protected_column_may_hold_a_value_for_each_person(recoding: str, ordered: bool) -> None:
    column = protected([[person] for person in range(400)], ordered=ordered)
    problem = census(400, 3, protected=(column,), l=3, t=0.15 if ordered else 0.95)
    found = search(problem, recoding)
    assert faults(problem, found) == []
    assert len(groups_of(found)) > 1


def test_in_a_large_table_a_rare_person_borrows_only_a_few_from_a_crowd() -> None:
    problem = problem_of([banded_axis(4, 2)], [0] * 70_000 + [1], k=5)
    assert sorted(map(len, groups_of(search(problem, "local", effort=0)))) == [5, 69_996]

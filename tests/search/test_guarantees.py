"""What holds for every problem."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from sitr.anonymization.search import Problem, search
from tests.search.naive import brute_force, faults, groups_of, loss
from tests.search.problems import problems


def examples(count: int) -> settings:
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


@examples(200)
@given(problems())
def test_global_recoding_equals_brute_force(problem: Problem) -> None:
    found, best = search(problem, "global"), brute_force(problem)
    if best is None:
        assert found is None
        return
    assert found is not None
    assert faults(problem, found) == []
    assert (found.levels, found.optimal) == (best.levels, True)
    assert found.kept.tolist() == best.kept.tolist()


@examples(120)
@given(problems())
def test_local_recoding_is_valid_and_no_worse_than_global(problem: Problem) -> None:
    local, by_levels = search(problem, "local"), search(problem, "global")
    if local is not None:
        assert faults(problem, local) == []
        assert (local.levels, local.optimal) == (None, False)
    if by_levels is not None:
        assert local is not None
        assert loss(problem, local) <= loss(problem, by_levels) + 1e-8


@examples(10)
@given(problems(most_people=300))
def test_local_recoding_is_valid_on_larger_tables(problem: Problem) -> None:
    found = search(problem, "local")
    assert found is None or faults(problem, found) == []


@examples(50)
@given(problems(), st.sampled_from(["local", "global"]))
def test_no_effort_gives_a_valid_answer_and_the_same_verdict(
    problem: Problem, recoding: str
) -> None:
    quick = search(problem, recoding, effort=0)
    assert (quick is None) == (search(problem, recoding) is None)
    assert quick is None or faults(problem, quick) == []


@examples(40)
@given(problems(pinned=False))
def test_k_alone_can_always_be_met_without_dropping(problem: Problem) -> None:
    problem = replace(problem, l=None, t=None, max_risk=None, max_dropped_rows=0)
    people = (~problem.nameless).sum() + problem.nameless.any()
    assert (search(problem, "local") is not None) == (people >= problem.k)


@examples(40)
@given(problems())
def test_local_groups_have_their_lowest_common_nodes(problem: Problem) -> None:
    found = search(problem, "local")
    for group in groups_of(found) if found else []:
        for index, axis in enumerate(problem.axes):
            paths = axis.paths[problem.starts[group, index]]
            lowest = paths[0, (paths == paths[0]).all(axis=0)][0]
            assert found.nodes[group[0], index] == lowest


@examples(100)
@given(problems())
def test_pinning_the_chosen_levels_drops_the_same_people(problem: Problem) -> None:
    first = search(problem, "global")
    if first is None:
        return
    # The nodes are numbered backwards, since a second run need not number them as the first did.
    pinned = tuple(
        replace(
            axis, paths=len(axis.cost) - 1 - axis.paths[:, [level]], cost=axis.cost[::-1], star=-1
        )
        for axis, level in zip(problem.axes, first.levels, strict=True)
    )
    assert search(replace(problem, axes=pinned), "global").kept.tolist() == first.kept.tolist()


@examples(30)
@given(problems(), st.sampled_from(["local", "global"]))
def test_k_of_one_changes_nothing(problem: Problem, recoding: str) -> None:
    found = search(replace(problem, k=1, l=None, t=None, max_risk=None), recoding)
    leaves = [axis.paths[own, 0] for axis, own in zip(problem.axes, problem.starts.T, strict=True)]
    assert found.kept.all()
    assert np.array_equal(found.nodes.T, leaves)

from statistics import median

import pytest

from evals.intervals import interval, mean_interval, weighted_interval


def test_a_share_gets_the_interval_that_theory_gives():
    found = mean_interval([True] * 320 + [False] * 80)
    # 0.8 plus or minus 1.96 * sqrt(0.8 * 0.2 / 400)
    assert (found.value, found.count) == (0.8, 400)
    assert (found.low, found.high) == pytest.approx((0.761, 0.839), abs=0.006)


def test_the_same_results_give_the_same_interval():
    assert mean_interval([0.1, 0.5, 0.7, 0.2]) == mean_interval([0.1, 0.5, 0.7, 0.2])


def test_groups_count_by_weight_and_not_by_size():
    found = weighted_interval([(0.75, [1]), (0.25, [0, 1] * 50)])
    assert found.value == 0.875
    assert 0.84 < found.low < found.value < found.high < 0.91


def test_any_statistic_can_be_resampled():
    found = interval([*range(20), 10_000], median)
    assert found.low < found.value == 10 < found.high < 20


def test_no_items_give_no_interval():
    with pytest.raises(ValueError, match="at least one"):
        mean_interval([])

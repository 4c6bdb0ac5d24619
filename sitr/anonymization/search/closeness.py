"""The distances behind t, computed from the values that a group holds and no others."""

import numpy as np

from sitr.anonymization.search.arrays import run_heads, running_sums, sums
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.tally import Holdings, Tally

_ROUNDING = 1e-9


def distribution(tally: Tally, held: Holdings, included: Flags) -> Floats:
    """[value] -> its share among the included sets, whose nameless together weigh 1."""
    nameless_rows = max(tally.nameless_rows[included].sum(), 1.0)
    weight = (held.weight + held.nameless_rows / nameless_rows) * included[held.owner]
    totals = sums(held.value, weight, held.value_count)
    return totals / float(totals.sum())


def shares(tally: Tally, held: Holdings) -> Floats:
    """[entry] -> the share of its value within its own set."""
    nameless_rows = np.maximum(tally.nameless_rows, 1.0)[held.owner]
    people: Floats = np.maximum(tally.people, 1.0)
    return (held.weight + held.nameless_rows / nameless_rows) / people[held.owner]


class Reference:
    """A whole-table distribution that each group must stay close to."""

    def __init__(self, whole: Floats, *, ordered: bool, present_only: bool) -> None:
        self._whole = whole
        # With two values the two distances are the same.
        self._ordered = ordered and len(whole) > 2
        if self._ordered:
            counted = (whole > 0) | (not present_only)
            self._rank: Ints = counted.cumsum() - counted
            self._cumulative = whole[counted].cumsum()
            self._area = np.concatenate(([0.0], self._cumulative.cumsum()))

    def distances(self, held: Holdings, share: Floats, count: int) -> Floats:
        if self._ordered:
            return self._ordered_distances(held, share, count)
        # Both distributions sum to 1, so half their L1 distance is the total excess.
        return sums(held.owner, np.maximum(share - self._whole[held.value], 0.0), count)

    def least_removal(self, held: Holdings, share: Floats, count: int, t: float) -> Floats:
        """A share of each group that must go before the rest, or any division of it, is close."""
        if self._ordered:
            return np.zeros(count)
        # At best, everyone removed holds only values that the group has too much of.
        excess = np.maximum(share - self._whole[held.value], 0.0)
        overshoot = sums(held.owner, excess, count) - t - _ROUNDING
        scarce = sums(held.owner, share * (excess == 0), count)
        return np.divide(overshoot, overshoot + scarce, out=np.zeros(count), where=overshoot > 0)

    def _ordered_distances(self, held: Holdings, share: Floats, count: int) -> Floats:
        # A group's cumulative share is flat from one of its values to the next, while the table's
        # only rises. They cross at most once there, so each stretch sums in closed form.
        ranks, area = len(self._cumulative), self._area
        first = run_heads(held.owner)
        begin = self._rank[held.value]
        end = np.where(np.roll(first, -1), ranks, np.roll(begin, -1))
        height = running_sums(held.owner, share)
        crossing = np.searchsorted(self._cumulative, height).clip(begin, end)
        above = height * (crossing - begin) - (area[crossing] - area[begin])
        below = area[end] - area[crossing] - height * (end - crossing)
        return sums(held.owner, above + below + first * area[begin], count) / max(ranks - 1, 1)

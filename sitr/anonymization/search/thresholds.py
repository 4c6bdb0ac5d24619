"""Which groups meet k, l and t, and which of them can be released together."""

import numpy as np

from sitr.anonymization.search.arrays import sums
from sitr.anonymization.search.closeness import Reference, distribution, shares
from sitr.anonymization.search.problem import Flags, Ints, Problem
from sitr.anonymization.search.tally import Holdings, Tally, enforced_columns

# Absorbs rounding, so that a group exactly on a threshold passes.
_TOLERANCE = 1e-10

References = tuple[Reference, ...]


class Thresholds:
    def __init__(self, problem: Problem, everyone: Tally) -> None:
        self.k = problem.k
        self.l = problem.l or 1
        self.t = problem.t
        self.max_risk = problem.max_risk
        self.max_dropped_rows = problem.max_dropped_rows
        self.columns = enforced_columns(problem)
        self._original = self._references(
            everyone, np.ones(len(everyone), dtype=np.bool_), present_only=False
        )

    def passes(self, groups: Tally, released: References = ()) -> Flags:
        """Each group on its own: k, l, and t against the original and `released`."""
        passing = groups.people >= self.k
        if self.l > 1:
            for column, held in zip(self.columns, groups.holdings, strict=True):
                passing &= self._diverse(groups, held, column.blank)
        return passing & self._close(groups, self._original) & self._close(groups, released)

    def hopeless(self, groups: Tally) -> Flags:
        """Groups that fail, and of which every part would fail too."""
        hopeless = groups.people < self.k
        if self.l > 1:
            for column, held in zip(self.columns, groups.holdings, strict=True):
                too_few = np.bincount(held.owner, minlength=len(groups)) < self.l
                # The part that holds only blanks would pass.
                too_few[held.owner[held.value == column.blank]] = False
                hopeless |= too_few
        return hopeless

    def release(self, groups: Tally, first_person: Ints) -> Flags | None:
        """The groups left after dropping those that fail, or None if that drops too much.

        The answer depends only on who is grouped with whom, not on labels or costs.
        """
        kept = self.passes(groups)
        while kept.any() and groups.rows[~kept].sum() <= self.max_dropped_rows:
            # Each drop shifts the released distribution, which can fail further groups.
            remaining = kept & self._close(groups, self.released(groups, kept))
            if (remaining == kept).all():
                remaining = self._within_risk(groups, kept, first_person)
                if (remaining == kept).all():
                    return kept
            kept = remaining
        return None

    def released(self, groups: Tally, kept: Flags) -> References:
        """What t is measured against, besides the original, if these groups are released."""
        return self._references(groups, kept, present_only=True)

    def most_groups(self, groups: Tally, kept: Flags) -> float:
        """How many groups `max_risk` allows the kept people to form."""
        if self.max_risk is None:
            return np.inf
        people = groups.named[kept].sum() + groups.nameless_rows[kept].any()
        return float(np.floor((self.max_risk + _TOLERANCE) * people))

    def _references(self, tally: Tally, included: Flags, *, present_only: bool) -> References:
        if self.t is None:
            return ()
        return tuple(
            Reference(
                distribution(tally, held, included),
                ordered=column.ordered,
                present_only=present_only,
            )
            for column, held in zip(self.columns, tally.holdings, strict=True)
        )

    def _diverse(self, groups: Tally, held: Holdings, blank: int) -> Flags:
        filled = held.value != blank
        distinct = sums(held.owner, filled, len(groups))
        diverse: Flags = (distinct >= self.l) | (distinct == 0)
        held_by_all = held.holders + (held.nameless_rows > 0) == groups.people[held.owner]
        diverse[held.owner[filled & held_by_all]] = False
        return diverse

    def _close(self, groups: Tally, references: References) -> Flags:
        close = np.ones(len(groups), dtype=np.bool_)
        if self.t is not None and references:
            for reference, held in zip(references, groups.holdings, strict=True):
                distances = reference.distances(held, shares(groups, held), len(groups))
                close &= distances <= self.t + _TOLERANCE
        return close

    def _within_risk(self, groups: Tally, kept: Flags, first_person: Ints) -> Flags:
        """Drop as few of the smallest groups as brings the average risk under its ceiling."""
        if self.max_risk is None or kept.sum() <= self.most_groups(groups, kept):
            return kept
        order = np.lexsort((first_person, -groups.rows, -groups.named))
        order = order[kept[order]]
        people = groups.named[order].cumsum() + (groups.nameless_rows[order].cumsum() > 0)
        counts = np.arange(1, len(order) + 1)
        allowed = counts[counts <= (self.max_risk + _TOLERANCE) * people].max(initial=0)
        remaining = np.zeros_like(kept)
        remaining[order[:allowed]] = True
        return remaining

"""Which groups meet k, l and t, and which of them can be released together."""

from copy import copy

import numpy as np

from sitr.anonymization.search.arrays import first_members, number, sums
from sitr.anonymization.search.closeness import Reference, distribution, shares
from sitr.anonymization.search.problem import Flags, Floats, Ints, Problem
from sitr.anonymization.search.tally import Holdings, Tally, enforced_columns

# Absorbs rounding, so that a group exactly on a threshold passes.
_TOLERANCE = 1e-10
# Keeps a whole number of people, computed from shares, from being rounded up to the next.
_ROUNDING_OF_COUNTS = 0.01

References = tuple[Reference, ...]


class Criteria:
    def __init__(self, problem: Problem, everyone: Tally) -> None:
        self.k = problem.k
        self.l = problem.l or 1
        self.t = problem.t
        self.max_risk = problem.max_risk
        self.max_dropped_rows = problem.max_dropped_rows
        self.columns = enforced_columns(problem)
        self._everyone = everyone
        self._rows = everyone.rows.sum()
        self._original = self._references(everyone, _all(everyone), present_only=False)
        self._released: References = ()

    @property
    def allows_any_drop(self) -> bool:
        """Whether people can be dropped without moving the line for those who stay."""
        return self.t is None and self.max_risk is None

    def given_release(self, released: Tally) -> "Criteria":
        """These thresholds once it is known who is released, so that t holds against them too."""
        known = copy(self)
        if released.rows.sum() < self._rows:
            known._released = self._references(released, _all(released), present_only=True)
        return known

    def passes(self, groups: Tally) -> Flags:
        """Each group on its own, by k, l and t."""
        passing = groups.heads >= self.k
        if self.l > 1:
            for column, held in zip(self.columns, groups.protected, strict=True):
                passing &= self._diverse(groups, held, column.blank)
        return passing & self._close(groups, self._original) & self._close(groups, self._released)

    def barred(self, parts: Tally, wholes: Tally, whole_of_part: Ints) -> Flags:
        """Parts that hold a value where their whole has too few values for l."""
        barred = ~_all(parts)
        for column, own, shared in zip(
            self.columns, parts.protected, wholes.protected, strict=True
        ):
            distinct = sums(shared.owner, shared.value != column.blank, len(wholes))
            holders = own.owner[own.value != column.blank]
            barred[holders[distinct[whole_of_part[holders]] < self.l]] = True
        return barred

    def doomed_rows(self, groups: Tally) -> Floats:
        """Rows that each group must lose however it is divided."""
        hopeless = groups.heads < self.k
        if self.l > 1:
            for column, held in zip(self.columns, groups.protected, strict=True):
                too_few = np.bincount(held.owner, minlength=len(groups)) < self.l
                # The part that holds only blanks would pass.
                too_few[held.owner[held.value == column.blank]] = False
                hopeless |= too_few
        doomed = groups.rows * hopeless
        # The nameless weigh more once divided, so nothing follows for their groups.
        people = groups.named * (groups.nameless_rows == 0)
        if self.t is not None and doomed.sum() <= self.max_dropped_rows:
            for reference, held in zip(self._original, groups.protected, strict=True):
                share = reference.least_removal(held, shares(groups, held), len(groups), self.t)
                doomed = np.maximum(doomed, np.ceil(people * share - _ROUNDING_OF_COUNTS))
        return doomed

    def release(self, groups: Tally, first_person: Ints) -> Flags | None:
        """The groups left after dropping those that fail, or None if that drops too much.

        The answer depends only on who is grouped with whom, not on labels or costs.
        """
        kept = self.passes(groups)
        while kept.any() and self._rows - groups.rows[kept].sum() <= self.max_dropped_rows:
            # Each drop shifts the released distribution, which can fail further groups.
            released = self._references(groups, kept, present_only=True)
            remaining = kept & self._close(groups, released)
            if (remaining == kept).all():
                remaining = self._within_risk(groups, kept, first_person)
                if (remaining == kept).all():
                    return kept
            kept = remaining
        return None

    def release_people(self, label: Ints) -> Flags | None:
        """`release` by person, those labelled -1 being dropped. Every answer passes this gate."""
        group, count = number(label + 1)
        groups = self._everyone.combine((label >= 0).nonzero()[0], group[label >= 0], count)
        kept = self.release(groups, first_members(group, count))
        return None if kept is None else kept[group]

    def most_groups(self, released: Tally) -> float:
        """How many groups `max_risk` allows these people to form."""
        if self.max_risk is None:
            return np.inf
        people = released.named.sum() + released.nameless_rows.any()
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
            for column, held in zip(self.columns, tally.protected, strict=True)
        )

    def _diverse(self, groups: Tally, held: Holdings, blank: int) -> Flags:
        filled = held.value != blank
        distinct = sums(held.owner, filled, len(groups))
        diverse: Flags = (distinct >= self.l) | (distinct == 0)
        held_by_all = held.holders + (held.nameless_rows > 0) == groups.people[held.owner]
        diverse[held.owner[filled & held_by_all]] = False
        return diverse

    def _close(self, groups: Tally, references: References) -> Flags:
        close = _all(groups)
        if self.t is not None and references:
            for reference, held in zip(references, groups.protected, strict=True):
                distances = reference.distances(held, shares(groups, held), len(groups))
                close &= distances <= self.t + _TOLERANCE
        return close

    def _within_risk(self, groups: Tally, kept: Flags, first_person: Ints) -> Flags:
        """Drop as few of the smallest groups as brings the average risk under its ceiling."""
        if self.max_risk is None:
            return kept
        order = np.lexsort((first_person, -groups.rows, -groups.named))
        order = order[kept[order]]
        people = groups.named[order].cumsum() + (groups.nameless_rows[order].cumsum() > 0)
        counts = np.arange(1, len(order) + 1)
        allowed = counts[counts <= (self.max_risk + _TOLERANCE) * people].max(initial=0)
        remaining = np.zeros_like(kept)
        remaining[order[:allowed]] = True
        return remaining


def _all(tally: Tally) -> Flags:
    return np.ones(len(tally), dtype=np.bool_)

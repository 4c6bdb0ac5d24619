"""A column, or one side of a date, in a few bins: as it was, and as a recipient would read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sitr.assessment.usefulness.sample import Floats, Ints

# The shares of a pattern from which it is said to be kept, and to be only blurred.
KEPT, BLURRED = 0.8, 0.4


@dataclass(frozen=True)
class Variable:
    column: str
    # Of a date: "weekday", "month" and so on.
    part: str | None
    # [bin] -> its name. None for the bin of rare values, and for one whose name may not be told.
    names: Sequence[str | None]
    # [row] -> its bin in the original; -1 for a blank.
    before: Ints
    # [row] -> the label that was released; -1 where the row is dropped or was blank.
    label: Ints
    # [label, bin] -> the share of the label that lies in the bin. All 0 for `*` and for a blank.
    spread: Floats
    # [row] -> its number, if the bins are ranges of numbers.
    numbers: Floats | None = None

    @property
    def width(self) -> int:
        return len(self.names)

    @cached_property
    def counts_before(self) -> Floats:
        return np.bincount(self.before[self.before >= 0], minlength=self.width).astype(float)

    @cached_property
    def counts_after(self) -> Floats:
        labels = np.bincount(self.label[self.label >= 0], minlength=len(self.spread))
        return np.asarray(labels @ self.spread)

    @cached_property
    def hidden(self) -> float:
        """The share of the released cells that say nothing."""
        released = np.count_nonzero(self.label >= 0)
        return max(1 - float(self.counts_after.sum()) / released, 0) if released else 1.0

    @cached_property
    def distance(self) -> float:
        """Total variation: the share of the released cells that lie in another bin than is due."""
        due = self.counts_before / max(self.counts_before.sum(), 1)
        given = self.counts_after / max(int((self.label >= 0).sum()), 1)
        return float((np.abs(due - given).sum() + self.hidden) / 2)

    @cached_property
    def is_touched(self) -> bool:
        """Whether the release could have harmed it."""
        return self.part is not None or self.is_changed

    @cached_property
    def is_changed(self) -> bool:
        rows = np.flatnonzero(self.label >= 0)
        return not len(rows) or bool((self.spread[self.label[rows], self.before[rows]] < 1).any())

    def indicators(self, is_after: bool) -> Floats:
        """[row, bin] -> how much of the row is in the bin."""
        shares, codes = (self.spread, self.label) if is_after else (np.eye(self.width), self.before)
        return np.vstack([shares, np.zeros(self.width)])[codes]

    def likeness(self, person: Ints) -> float:
        """Cohen's kappa between two rows of one person: 1 for a trait, 0 for a chance event."""
        first, second = self.before[:-1], self.before[1:]
        paired = (person[:-1] == person[1:]) & (first >= 0) & (second >= 0)
        chance = float(((self.counts_before / max(self.counts_before.sum(), 1)) ** 2).sum())
        if not paired.any() or chance >= 1:
            return 0.0
        return max((float((first == second)[paired].mean()) - chance) / (1 - chance), 0)


def without_the_widest(spread: Floats) -> Floats:
    """A label that reaches into every bin says no more than `*`, though an even guess may fit."""
    return np.asarray(spread * ((spread == 0).any(axis=1) | (spread.shape[1] == 1))[:, None])


def design_effect(person: Ints, likeness: float) -> float:
    """How many rows are worth one independent row, since a person's rows are alike (Kish)."""
    rows = np.bincount(person).astype(float)
    return 1 + (float(rows @ rows) / max(len(person), 1) - 1) * likeness


def beyond_chance(chi_squared: float, freedom: int) -> bool:
    """About one false alarm in 10,000, since many patterns are tried."""
    return bool(freedom > 0 and chi_squared > freedom + 3.7 * np.sqrt(2 * freedom) + 9)

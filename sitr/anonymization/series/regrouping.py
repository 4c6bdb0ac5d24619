"""The search for a later release: no one is written below their cohort's floor."""

from dataclasses import dataclass, replace

import numpy as np

from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.search import Recoding, search
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.series.cohorts import Cohorts, may_widen, within
from sitr.anonymization.series.history import NEWCOMER, History
from sitr.anonymization.series.regions import loss_of
from sitr.plan.plan import Thresholds


@dataclass(frozen=True)
class Regrouping:
    # One member a person, as they would be released alone.
    counted: Counted
    history: History
    cohorts: Cohorts
    thresholds: Thresholds
    # [axis, person] -> the finest node that may be written, and those who may not be written.
    floors: Ints
    withheld: Flags

    @classmethod
    def of(
        cls, counted: Counted, history: History, cohorts: Cohorts, thresholds: Thresholds
    ) -> "Regrouping":
        cohort, traits = cohorts.of_person[: history.present], history.traits[:, : history.present]
        floors = np.where(cohort == NEWCOMER, traits, cohorts.floors[:, cohort])
        withheld = (cohort == NEWCOMER) & (history.ids[: history.present] != 0)
        withheld |= counted.problem(thresholds).barred
        return cls(counted, history, cohorts, thresholds, floors, withheld)

    @property
    def lifted(self) -> Counted:
        by_axis = zip(self.history.trees, self.floors, strict=True)
        lifted = {tree.dimension.name: tree.starting_from(nodes) for tree, nodes in by_axis}
        dimensions = tuple(lifted.get(each.name, each) for each in self.counted.dimensions)
        return replace(self.counted, dimensions=dimensions)

    def best(self, effort: float) -> "tuple[Regrouping, Recoding] | None":
        """The quick search settles who is withheld, and the full one only lowers the loss."""
        found = self._guarded(0)
        return (found and effort and found[0]._guarded(effort)) or found

    def _guarded(self, effort: float) -> "tuple[Regrouping, Recoding] | None":
        """Leavers thin a cohort for someone who knows that a person is still in the file."""
        found = self._searched(effort)
        while found:
            attempts = (each._searched(effort) for each in found[0]._guards(found[1].kept))
            if (safer := next(filter(None, attempts), None)) is None:
                break
            found = safer
        return found

    def _guards(self, kept: Flags) -> "list[Regrouping]":
        history, k = self.history, self.thresholds.k
        fitting, starred = history.fitting(self.floors, kept, self.cohorts.of_person, k)
        alone, short = kept & (fitting < min(2, k)), kept & (fitting + starred < k)
        guards = [replace(self, withheld=self.withheld | alone)] * bool(alone.any())
        if not short.any():
            return guards
        # Those of whom nothing has been told yet can make up the number, if they tell nothing now.
        stars = np.array([[tree.star] for tree in history.trees])
        is_untold = (history.known == stars).all(axis=0) & (history.ids != 0)
        untold = np.flatnonzero(kept & is_untold[: history.present])
        gain = (1 - loss_of(history.trees, self.floors[:, untold])) * self.counted.rows[untold]
        floors = self.floors.copy()
        floors[:, untold[np.argsort(gain, kind="stable")[:k]]] = stars
        guards += [replace(self, floors=floors)] * bool((floors != self.floors).any())
        return [*guards, replace(self, withheld=self.withheld | short)]

    def _searched(self, effort: float) -> "tuple[Regrouping, Recoding] | None":
        """A new cohort that the search leaves short of k is withheld whole."""
        if (recoding := self._recoded(effort)) is None:
            return None
        cohort = self.cohorts.of_person[: self.history.present] + 1
        is_short = np.bincount(cohort, recoding.kept)[cohort] < self.thresholds.k
        short = recoding.kept & is_short & (cohort > self.cohorts.first_new)
        if short.any():
            return replace(self, withheld=self.withheld | short)._searched(effort)
        return self, recoding

    def _recoded(self, effort: float) -> Recoding | None:
        """Dropping no one else is best, and widening a pinned level is the last resort."""
        lifted = self.lifted
        problem, rows = lifted.problem(self.thresholds), int(lifted.rows[self.withheld].sum())
        if rows > problem.max_dropped_rows:
            return None
        problems = [replace(problem, max_dropped_rows=rows), problem]
        if pinned := {
            t.dimension.name for t in self.history.trees if t.dimension.pinned is not None
        }:
            axes = (may_widen(d) if d.name in pinned else d.axis() for d in lifted.dimensions)
            problems.append(replace(problem, axes=tuple(axes)))
        # Alone in a block, no one can be written. They still count in the original's distribution.
        blocks = self.withheld * self.withheld.cumsum()
        found = (search(within(blocks, each), "local", effort=effort) for each in problems)
        recoding = next(filter(None, found), None)
        return recoding and replace(recoding, nodes=recoding.nodes[:, : len(problem.axes)])

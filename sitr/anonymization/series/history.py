"""What the holder of the earlier releases knows, in the nodes of today's trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sitr.anonymization.k_anonymity.traits import Hashes
from sitr.anonymization.search.arrays import number
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.series.memory import COHORT, ID, Remembered
from sitr.anonymization.series.regions import holders
from sitr.anonymization.series.relatedness import columns_then
from sitr.anonymization.series.roll import Roll
from sitr.anonymization.series.tree import NOWHERE, Tree
from sitr.plan.plan import Plan
from sitr.techniques.hierarchies import STAR

NEWCOMER = -1


@dataclass(frozen=True)
class History:
    """Of the table's people, in the roll's order, and then of those who have left their cohorts.

    Nodes are [axis, person].
    """

    trees: Sequence[Tree]
    ids: Hashes
    present: int
    cohort: Ints
    # A person's values, or for one who has left, the last labels.
    traits: Ints
    # The same, widened over any label that they have since moved out of.
    ever: Ints
    # Whoever lies within these fits every label that the person has been given.
    known: Ints

    @classmethod
    def of(
        cls, plan: Plan, roll: Roll, trees: Sequence[Tree], releases: Sequence[Remembered]
    ) -> "History":
        seen = np.unique(np.concatenate([each.written[ID].to_numpy() for each in releases]))
        gone = seen[roll.find(seen) < 0]
        ids, present = np.append(roll.ids, gone), len(roll.ids)

        def find(wanted: Hashes) -> Ints:
            here = roll.find(wanted)
            return np.where(here >= 0, here, present + gone.searchsorted(wanted))

        cohort, cohorts = np.full(len(ids), NEWCOMER), 0
        known = np.array([np.full(len(ids), tree.star) for tree in trees])
        traits = known.copy()
        traits[:, :present] = [tree.values for tree in trees]
        ever = traits.copy()
        for release in releases:
            members, written = release.people[ID].to_numpy(), release.written
            # Those who were only in a release that has been withdrawn were never seen.
            theirs = release.people[COHORT].to_numpy()
            is_seen = np.isin(members, seen) & (theirs != NEWCOMER)
            cohort[find(members[is_seen])] = cohorts + theirs[is_seen].astype(np.int64)
            cohorts += int(theirs.max()) + 1

            who, columns = find(written[ID].to_numpy()), columns_then(plan, trees, release)
            left, stayed = who[who >= present], who[who < present]
            traits[:, left] = [[tree.star] for tree in trees]
            for axis, name in columns.items():
                tree, label = trees[axis], written[name].to_numpy()
                outer, inner = (nodes[label] for nodes in tree.placed(release.labels[name]))
                known[axis, who] = tree.meet(known[axis, who], inner)
                traits[axis, left], had = outer[who >= present], outer[who < present]
                moved = ~tree.covers(had, traits[axis, stayed])
                ever[axis, stayed[moved]] = tree.join(ever[axis, stayed[moved]], had[moved])
            for name in release.labels.keys() - columns.values():
                tells = (np.array(release.labels[name]) != STAR)[written[name].to_numpy()]
                known[:, who[tells]] = NOWHERE

        matters = (np.arange(len(ids)) < present) | np.isin(cohort, cohort[:present])
        ids, cohort, traits, ever, known = (
            each[..., matters] for each in (ids, cohort, traits, ever, known)
        )
        cohort[cohort != NEWCOMER] = number(cohort[cohort != NEWCOMER])[0]
        return cls(trees, ids, present, cohort, traits, ever[:, :present], known)

    def fitting(self, labels: Ints, written: Flags, cohort: Ints, most: int) -> tuple[Ints, int]:
        """For each person in the file, how many of its pseudonyms fit them in every release.

        Those that have only ever had `*` fit everyone, and are counted apart. It is exact below
        `most`.
        """
        present, stars = self.present, np.array([[tree.star] for tree in self.trees])
        by_axis = zip(self.trees, self.known[:, :present], labels, strict=True)
        regions = np.array([tree.meet(known, label) for tree, known, label in by_axis])
        written = written & (self.ids[:present] != 0)
        is_blank = written & (regions == stars).all(axis=0)
        tells = written & ~is_blank
        # A cohort's members fit each other by construction, even those who have since moved.
        own = cohort[:present] + 1
        counts = np.bincount(own, tells).astype(np.int64)[own]
        asked = np.flatnonzero(written & (counts < most))
        others = holders(self.trees, self.ever[:, asked], regions[:, tells])
        counts[asked] = np.maximum(counts[asked], others)
        return np.where(tells, counts, most), int(is_blank.sum())

"""How a release stands beside the earlier ones of the same people."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sitr.anonymization.search.arrays import number_rows
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.series.history import History
from sitr.anonymization.series.memory import ID, Remembered
from sitr.anonymization.series.roll import Roll
from sitr.text.words import fold


@dataclass(frozen=True)
class Standing:
    # What to remember of this one.
    memory: Remembered
    # In the register: the releases of the same people, less those that this one repeats.
    earlier: list[int] = field(default_factory=list)
    is_first: bool = True
    # For someone who holds them all, and knows a person's traits and that they are in this file:
    # the share of people left with one pseudonym, and the number left with fewer than k.
    found: float = 0
    below_k: int = 0
    # Quasi-identifiers that an earlier release gave unchanged.
    disclosed: tuple[str, ...] = ()
    # The people who are written above each pinned level.
    widened: dict[str, int] = field(default_factory=dict)
    # Whether their dates have gone out before, under other offsets only.
    shifts_anew: bool = False
    # Whether an earlier release had other conditions on rows.
    filters_anew: bool = False

    @classmethod
    def of(
        cls,
        memory: Remembered,
        earlier: Sequence[Remembered],
        roll: Roll,
        history: History,
        cohort: Ints,
        labels: Ints,
        kept: Flags,
        k: int,
    ) -> "Standing":
        """`labels` are the nodes that are written, as [axis, person]."""
        trees, written = history.trees, kept & roll.named
        labels = np.where(kept, labels, history.traits[:, : history.present])
        fitting, starred = history.fitting(labels, written, cohort, max(k, 2))
        is_found, disclosed = fitting == 1, set[str]()
        for release in earlier:
            plain = set(map(fold, release.kept))
            if told := [tree for tree in trees if fold(tree.dimension.name) in plain]:
                both = np.flatnonzero(written & np.isin(roll.ids, release.written[ID].to_numpy()))
                group, _ = number_rows(np.vstack([labels, *(t.values for t in told)]).T[both])
                is_found[both] |= np.bincount(group)[group] == 1
                disclosed |= {tree.dimension.name for tree in told}
        widened = {
            tree.dimension.name: int((kept & (nodes != tree.above[tree.values, pinned])).sum())
            for tree, nodes in zip(trees, labels, strict=True)
            if (pinned := tree.dimension.pinned) is not None
        }
        shifts = {shift for release in earlier for shift in release.shifts}
        return cls(
            memory,
            sorted(number for release in earlier for number in release.releases),
            is_first=False,
            found=round(float(is_found[written].sum() / max(written.sum(), 1)), 6),
            below_k=int((written & (fitting + starred < k)).sum()),
            disclosed=tuple(sorted(disclosed)),
            widened={name: count for name, count in widened.items() if count},
            shifts_anew=bool(shifts) and not shifts.issuperset(memory.shifts),
            filters_anew=any(release.conditions != memory.conditions for release in earlier),
        )

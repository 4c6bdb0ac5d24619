"""A division of units into groups, with what local recoding asks about it."""

from functools import cached_property

import numpy as np

from sitr.anonymization.search.arrays import run_heads, stable_order
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.units import MIXED, NO_PRECISION, Marks, Units


class Partition:
    """A member is a position in `members`, which lists the units group by group.

    Groups are numbered in the order of their labels, and a negative label leaves its unit out.
    """

    def __init__(self, units: Units, members: Ints, labels: Ints) -> None:
        members, labels = members[labels >= 0], labels[labels >= 0]
        order = stable_order(labels)
        heads = run_heads(labels[order])
        self.units = units
        self.members = members[order]
        self.group: Ints = heads.cumsum() - 1
        self.begins = heads.nonzero()[0]
        self.sizes = np.bincount(self.group)
        # [group] -> its first unit.
        self.leaders = self.members[self.begins]

    def __len__(self) -> int:
        return len(self.begins)

    def relabel(self, labels: Ints) -> "Partition":
        return Partition(self.units, self.members, labels)

    def only(self, groups: Flags) -> "Partition":
        return self.relabel(np.where(groups[self.group], self.group, -1))

    def beside(self, other: "Partition") -> "Partition":
        members = np.concatenate((self.members, other.members))
        return Partition(self.units, members, np.concatenate((self.group, other.group + len(self))))

    def total(self, by_member: Floats) -> Floats:
        return np.add.reduceat(by_member, self.begins)

    def harm(self, units: Ints, groups: Ints) -> Floats:
        """Positive where a unit holds what the group has too much of, negative where it lacks."""
        harm: Floats = np.einsum("ij,ij->i", self.units.profile[units], self._skew[groups])
        return harm

    def neighbours(self, random: np.random.Generator, *gaps: int) -> tuple[Ints, Ints]:
        """Pairs of similar members from different groups: those this far apart in a line-up."""
        line = self.units.line_up(self.members, random)
        left = np.concatenate([line[:-gap] for gap in gaps])
        right = np.concatenate([line[gap:] for gap in gaps])
        block = self.units.block[self.members]
        useful = (self.group[left] != self.group[right]) & (block[left] == block[right])
        return left[useful], right[useful]

    def merged_precision(self, left: Ints, right: Ints) -> Floats:
        """The precision of each pair of groups if they became one."""
        cells = self.cells.take(left, axis=0)
        shared = (cells == self.cells.take(right, axis=0)) & (cells != MIXED)
        return self.units.precision(self.leaders[left], shared)

    @cached_property
    def group_of_unit(self) -> Ints:
        groups = np.full(len(self.units), -1)
        groups[self.members] = self.group
        return groups

    @cached_property
    def tally(self) -> Tally:
        return self.units.tally.combine(self.members, self.group, len(self))

    @cached_property
    def cells(self) -> Marks:
        """[group] -> the marks of its lowest common nodes."""
        return np.where(self._dissent_from_leader == 0, self._marks[self.begins], MIXED)

    @cached_property
    def precision(self) -> Floats:
        return self.units.precision(self.leaders, self.cells != MIXED)

    @cached_property
    def rows(self) -> Floats:
        return self.total(self.units.rows[self.members])

    @cached_property
    def worth(self) -> Floats:
        """[group] -> rows times precision. The search maximizes the sum."""
        return self.rows * self.precision

    @property
    def lost_rows(self) -> float:
        """Rows that are left out, or kept and say nothing."""
        return float(self.units.rows.sum() - self.rows[self.precision >= NO_PRECISION].sum())

    @cached_property
    def mates(self) -> Ints:
        """[member] -> another member of its group, if there is one."""
        mates = self.begins[self.group]
        mates[self.begins] += self.sizes > 1
        return mates

    @cached_property
    def cells_without(self) -> Marks:
        """[member] -> the cell of the rest of its group."""
        mate_marks = self._marks.take(self.mates, axis=0)
        dissent = self._dissent_from_leader.take(self.group, axis=0)
        dissent[self.begins] = self._dissent(self.mates[self.begins])
        return np.where(dissent == (self._marks != mate_marks), mate_marks, MIXED)

    @cached_property
    def _marks(self) -> Marks:
        return self.units.marks.take(self.members, axis=0)

    @cached_property
    def _skew(self) -> Floats:
        return self.total(self.units.profile[self.members])

    @cached_property
    def _dissent_from_leader(self) -> Marks:
        return self._dissent(self.begins)

    def _dissent(self, witnesses: Ints) -> Marks:
        """[group, mark] -> how many members differ there from the given member."""
        differs = self._marks != self._marks[witnesses].repeat(self.sizes, axis=0)
        return np.add.reduceat(differs, self.begins, axis=0, dtype=np.int32)

"""Everything the thresholds need to know about sets of people, in a form that adds up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sitr.anonymization.search.arrays import number, ranges, sums
from sitr.anonymization.search.problem import Floats, Ints, Problem, Protected


@dataclass(frozen=True)
class Holdings:
    """One protected column: an entry for each value in each set, sorted by set, then value."""

    owner: Ints
    value: Ints
    # Named people who hold the value.
    holders: Floats
    # Their weight on it, each person's 1 being shared among their rows.
    weight: Floats
    nameless_rows: Floats
    value_count: int

    @classmethod
    def of_people(cls, column: Protected, problem: Problem) -> "Holdings":
        nameless, people = problem.nameless[column.person], problem.people[column.person]
        rows = sums(column.person, column.rows, len(problem.rows))
        unsorted = cls(
            column.person,
            column.value,
            np.where(nameless, 0.0, people),
            np.where(nameless, 0.0, people * column.rows / rows[column.person]),
            np.where(nameless, column.rows, 0.0),
            column.value_count,
        )
        return unsorted.add_up(slice(None), column.person, 1.0)

    def add_up(self, entries: Ints | slice, owner: Ints, sign: Floats | float) -> "Holdings":
        keys = owner * self.value_count + self.value[entries]
        slot, count = number(keys)
        distinct = np.empty(count, dtype=np.int64)
        distinct[slot] = keys
        holders = sums(slot, self.holders[entries] * sign, count)
        weight = sums(slot, self.weight[entries] * sign, count)
        nameless_rows = sums(slot, self.nameless_rows[entries] * sign, count)
        held = (holders + nameless_rows).nonzero()[0]
        owner, value = np.divmod(distinct[held], self.value_count)
        return Holdings(
            owner, value, holders[held], weight[held], nameless_rows[held], self.value_count
        )


@dataclass(frozen=True)
class Tally:
    """Counts for each of several sets of people."""

    named: Floats
    nameless_rows: Floats
    rows: Floats
    # One for each enforced column, and then one for the witnesses, if there are any.
    holdings: tuple[Holdings, ...]
    has_witnesses: bool = False

    @classmethod
    def of_people(cls, problem: Problem) -> "Tally":
        columns = (*enforced_columns(problem), *filter(None, [problem.witnesses]))
        # The barred are in groups of their own, which fail because they count as no one.
        counted = ~problem.barred
        return cls(
            np.where(problem.nameless, 0.0, problem.people) * counted,
            np.where(problem.nameless, problem.rows, 0.0) * counted,
            problem.rows.astype(np.float64),
            tuple(Holdings.of_people(column, problem) for column in columns),
            problem.witnesses is not None,
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def size(self) -> int:
        """Elements that one pass over this tally reads."""
        return len(self) + sum(len(holdings.owner) for holdings in self.holdings)

    @cached_property
    def people(self) -> Floats:
        """The nameless of a set may all be one person, so they count as one."""
        return self.named + (self.nameless_rows > 0)

    @cached_property
    def heads(self) -> Floats:
        """What k counts."""
        if not self.has_witnesses:
            return self.people
        return np.bincount(self.holdings[-1].owner, minlength=len(self)).astype(np.float64)

    @property
    def protected(self) -> tuple[Holdings, ...]:
        return self.holdings[: len(self.holdings) - self.has_witnesses]

    def followed_by(self, other: "Tally") -> "Tally":
        holdings = (
            Holdings(
                np.concatenate((own.owner, theirs.owner + len(self))),
                np.concatenate((own.value, theirs.value)),
                np.concatenate((own.holders, theirs.holders)),
                np.concatenate((own.weight, theirs.weight)),
                np.concatenate((own.nameless_rows, theirs.nameless_rows)),
                own.value_count,
            )
            for own, theirs in zip(self.holdings, other.holdings, strict=True)
        )
        return Tally(
            np.concatenate((self.named, other.named)),
            np.concatenate((self.nameless_rows, other.nameless_rows)),
            np.concatenate((self.rows, other.rows)),
            tuple(holdings),
            self.has_witnesses,
        )

    def merge(self, labels: Ints, count: int) -> "Tally":
        """The unions of the sets that share a label."""
        return Tally(
            sums(labels, self.named, count),
            sums(labels, self.nameless_rows, count),
            sums(labels, self.rows, count),
            tuple(held.add_up(slice(None), labels[held.owner], 1.0) for held in self.holdings),
            self.has_witnesses,
        )

    def combine(
        self, parts: Ints, labels: Ints, count: int, signs: Floats | None = None
    ) -> "Tally":
        """`merge` for chosen sets, which may repeat. A sign of -1 takes a set away."""
        signs = np.ones(len(parts)) if signs is None else signs
        holdings = []
        for held, bounds in zip(self.holdings, self._bounds, strict=True):
            begins = bounds[parts]
            lengths = bounds[parts + 1] - begins
            entries = ranges(begins, lengths)
            holdings.append(held.add_up(entries, labels.repeat(lengths), signs.repeat(lengths)))
        return Tally(
            sums(labels, self.named[parts] * signs, count),
            sums(labels, self.nameless_rows[parts] * signs, count),
            sums(labels, self.rows[parts] * signs, count),
            tuple(holdings),
            self.has_witnesses,
        )

    @cached_property
    def _bounds(self) -> list[Ints]:
        """[column] -> where each set's entries begin, and last where they all end."""
        lengths = (np.bincount(held.owner, minlength=len(self)) for held in self.holdings)
        return [np.concatenate(([0], length.cumsum())) for length in lengths]


def enforced_columns(problem: Problem) -> tuple[Protected, ...]:
    """The protected columns, or none if neither l nor t asks anything of them."""
    return problem.protected if (problem.l or 1) > 1 or problem.t is not None else ()

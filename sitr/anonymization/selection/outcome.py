"""What the conditions and the sample left out. The outcomes of shards add up."""

from collections import Counter
from dataclasses import dataclass, field

from sitr.plan.conditions import Value


@dataclass(frozen=True)
class LeftOut:
    filtered: int = 0
    # Of the rows that meet the conditions.
    sampled_out: int = 0
    # Of several files, the rows that belong to no one. They are among the two above.
    ownerless: int = 0
    # By a condition's place in the plan: its cells that are "blank", "doubtful" and so on.
    cells: Counter[tuple[int, str]] = field(default_factory=Counter)
    matched: frozenset[tuple[int, Value]] = frozenset()

    def __add__(self, other: "LeftOut") -> "LeftOut":
        return LeftOut(
            self.filtered + other.filtered,
            self.sampled_out + other.sampled_out,
            self.ownerless + other.ownerless,
            self.cells + other.cells,
            self.matched | other.matched,
        )

    def unmatched(self, place: int, values: tuple[Value, ...]) -> list[Value]:
        return [value for value in values if (place, value) not in self.matched]

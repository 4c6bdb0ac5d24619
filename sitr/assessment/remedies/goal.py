"""The mildest changes that leave no more than a given share of people to be found."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sitr.assessment.knowledge import Knowledge
from sitr.assessment.remedies import steps
from sitr.assessment.remedies.steps import Rounding, Step, changed
from sitr.assessment.remedies.trials import Trials
from sitr.errors import InputError, ThresholdError
from sitr.vocabulary.kinds import Kind

_Change = Literal["round", "cut_times", "months", "under_k", "remove"]
# Of a wide table, only so many columns are tried one by one.
_MOST_GIVEN_BACK = 12
_MOST_UNDER_K = 6


class Goal(NamedTuple):
    max_found: float
    # The columns that no step may touch.
    keep: tuple[str, ...] = ()


@dataclass(frozen=True)
class GoalSearch:
    tries: Trials
    known: Knowledge
    amounts: Mapping[str, Rounding]
    # The pseudonyms that tie a person's rows together.
    keys: list[str]
    goal: Goal

    def steps(self) -> Iterator[Step]:
        """With the pseudonyms and without. If none reaches the goal, all that could be removed."""
        free = [name for name in self.known.variety if name not in self.goal.keep]
        keys = [name for name in self.keys if name not in self.goal.keep]
        everything: dict[str, _Change] = dict.fromkeys(free, "remove")
        ways = [way for way in ([], keys)[: 1 + bool(keys)] if self._reaches(everything, way)]
        for unlinked in ways:
            changes = self._given_back(free, unlinked)
            yield self._step(changes, unlinked)
            # What varies within a person would only turn to * under k.
            fixed = [name for name in changes if name in self.known.fixed]
            if 0 < len(fixed) <= _MOST_UNDER_K and not self.tries.plan.is_public:
                yield self._step(changes | dict.fromkeys(fixed, "under_k"), unlinked)
        if not ways and (everything or keys):
            yield self._step(everything, keys)

    def _given_back(self, free: list[str], unlinked: list[str]) -> dict[str, _Change]:
        """The columns that tell most go until the goal is met. Then each is tried more mildly."""
        plan = self.tries.plan
        wanted = (plan.outcome, *plan.protect)
        order = sorted(free, key=lambda name: (name in wanted, -self.known.variety[name]))

        def is_enough(count: int) -> bool:
            return self._reaches(dict.fromkeys(order[:count], "remove"), unlinked)

        gone = order[: bisect_left(range(len(order)), True, key=is_enough)]
        changes: dict[str, _Change] = dict.fromkeys(gone, "remove")
        for name in gone[::-1][:_MOST_GIVEN_BACK]:
            others = {other: change for other, change in changes.items() if other != name}
            milder = (others, *(changes | {name: change} for change in self._blurrings(name)))
            changes = next((each for each in milder if self._reaches(each, unlinked)), changes)
        return changes

    def _blurrings(self, name: str) -> Iterator[_Change]:
        if name in self.amounts:
            yield "round"
        if name in self.known.timed:
            yield "cut_times"
        # One date left shifted beside an unshifted one would give its offset away.
        if self.known.dates == (name,) and self.tries.plan.columns[name].kind is Kind.DATE:
            yield "months"

    def _reaches(self, changes: Mapping[str, _Change], unlinked: list[str]) -> bool:
        with suppress(InputError, ThresholdError):
            plan = changed(self.tries.plan, self._step(changes, unlinked).change)
            return self.tries.in_the_same_groups(plan).found <= self.goal.max_found
        return False

    def _step(self, changes: Mapping[str, _Change], unlinked: list[str]) -> Step:
        plan = self.tries.plan
        makers: dict[_Change, Callable[[list[str]], Step]] = {
            "round": lambda names: steps.rounded({name: self.amounts[name] for name in names}),
            "cut_times": steps.times_cut,
            "months": lambda names: steps.dates_coarsened(plan, names),
            "under_k": lambda names: steps.under_k(plan, names),
            "remove": lambda names: steps.removed(plan, names),
        }
        parts = [
            make(names)
            for change, make in makers.items()
            if (names := [name for name in changes if changes[name] == change])
        ]
        return steps.combined(parts + [steps.unlinked(plan, unlinked)] * bool(unlinked))

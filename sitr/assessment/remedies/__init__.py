"""What would leave fewer people to be found. Each remedy is tried, and attacked like a release."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import polars as pl

from sitr.anonymization.engines import Shards, concatenated
from sitr.anonymization.k_anonymity.cost import Cost
from sitr.assessment.attacks import Attack
from sitr.assessment.knowledge import ATTACKING, Knowledge, tokens_shown
from sitr.assessment.remedies import steps
from sitr.assessment.remedies.goal import Goal, GoalSearch
from sitr.assessment.remedies.steps import Rounding, Step, changed
from sitr.assessment.remedies.trials import Given, Trials, Tried
from sitr.errors import InputError, ThresholdError
from sitr.language import Text
from sitr.progress import quietly
from sitr.vocabulary.kinds import Kind

# A combination goes on until no more than this share of people is found.
FEW = 0.05
# A remedy helps if it leaves no more than this share of those who are found now.
_HELPS = 0.9
_MOST_UNDER_K = 3
# A public file is searched row by row, which is slow. Fewer rows can only overstate its cost.
_ROWS_TRIED_PUBLIC = 1_000
SAY = Text("apply remedy {number}", "طبّق الحل {number}")
_REGROUPED = Text(
    "up to about {loss:.0%} of the detail under k is lost (now {now:.0%})",
    "يضيع حتى نحو {loss:.0%} من تفاصيل ما يشمله k (الآن {now:.0%})",
)
_DROPPED = Text("about {share:.0%} of rows are dropped", "يُحذف نحو {share:.0%} من الصفوف")


@dataclass(frozen=True)
class Remedy:
    step: Step
    # By the worst attack on the release that it would give.
    found: float
    helps: bool
    is_exact: bool
    cost: Text

    def to_dict(self, number: int) -> dict[str, Any]:
        return {
            "code": self.step.code,
            "action": self.step.action._asdict(),
            "found": self.found,
            "helps": self.helps,
            "estimate": not self.is_exact,
            "cost": self.cost._asdict(),
            "fix": {"say": SAY.fill(number=number).en, "plan": self.step.change},
        }


def remedies_for(rows: Callable[[], Shards[pl.DataFrame]], remedying: "Remedying") -> list[Remedy]:
    """Those that help come first, from the mildest."""
    with quietly():
        found = rows().total(remedying.run, concatenated, ATTACKING)
    return sorted(found, key=lambda remedy: not remedy.helps)


def steps_to(
    rows: Callable[[], Shards[pl.DataFrame]], remedying: "Remedying", goal: Goal
) -> list[Step]:
    with quietly():
        return rows().total(partial(remedying.toward, goal), concatenated, ATTACKING)


@dataclass(frozen=True)
class Remedying:
    """Against the worst `attack`."""

    given: Given
    known: Knowledge
    attack: Attack
    cost: Cost

    def run(self, rows: pl.DataFrame) -> list[Remedy]:
        tries = Trials(rows, self.given)
        amounts = self._amounts(tries)
        found = [*self._tried(tries, *self._single_steps(amounts))]
        if min([self.attack.found, *(remedy.found for remedy in found)]) > FEW:
            with suppress(InputError):
                found += self._tried(tries, *self._combination(tries, amounts))
        if not tries.plan.is_public:
            found += self._tried(tries.on_fewer(_ROWS_TRIED_PUBLIC), steps.PUBLIC)
        return found

    def toward(self, goal: Goal, rows: pl.DataFrame) -> list[Step]:
        tries = Trials(rows, self.given)
        return [*GoalSearch(tries, self.known, self._amounts(tries), self._keys, goal).steps()]

    def _amounts(self, tries: Trials) -> dict[str, Rounding]:
        shown = self.known.most_telling(self.known.values + self.known.outside_k)
        return steps.roundings(tries.shard.table, tries.plan, shown)

    def _tried(self, tries: Trials, *candidates: Step) -> Iterator[Remedy]:
        helpful = _HELPS * self.attack.found
        for step in candidates:
            try:
                tried = tries.of(changed(tries.plan, step.change), helpful)
            except (InputError, ThresholdError):
                continue
            costs = [step.cost] if step.cost else []
            if tried.cost and tried.cost.loss_by_column:
                dropped = tried.cost.rows_dropped / tries.shard.table.height
                costs += [_REGROUPED.fill(loss=tried.cost.loss, now=self.cost.loss)]
                costs += [_DROPPED.fill(share=dropped)] * (dropped >= 0.01)
            helps = tried.found <= helpful
            yield Remedy(step, tried.found, helps, tried.is_exact, steps.in_turn(costs))

    def _single_steps(self, amounts: dict[str, Rounding]) -> Iterator[Step]:
        plan, known = self.known.plan, self.known
        if amounts:
            yield steps.rounded(amounts)
        if known.timed:
            yield steps.times_cut(known.timed)
        if dates := self._dates:
            yield steps.dates_coarsened(plan, dates)
        # What varies within a person would only turn to *.
        fixed = [name for name in known.values if name in known.fixed and name not in plan.protect]
        traits = [name for name in known.outside_k if name not in plan.protect]
        if names := traits + (fixed if len(fixed) <= _MOST_UNDER_K else []):
            yield steps.under_k(plan, names)
        if telling := known.most_telling(known.values + known.outside_k + known.dates)[:1]:
            yield steps.removed(plan, telling)
        if self._keys:
            yield steps.unlinked(plan, self._keys)

    @property
    def _dates(self) -> list[str]:
        return [
            name for name in self.known.dates if self.known.plan.columns[name].kind is Kind.DATE
        ]

    @property
    def _keys(self) -> list[str]:
        """Linked files are of no use without theirs."""
        plan, key = self.known.plan, self.known.key
        is_paired = self.attack.knows == "two_rows" or len(self.known.fixed) < len(
            self.known.variety
        )
        return [key] if key in tokens_shown(plan) and is_paired and not self.known.is_joined else []

    def _combination(self, tries: Trials, amounts: dict[str, Rounding]) -> list[Step]:
        """Amounts and dates are blurred, and then the fewest columns go, the most telling first."""
        plan = tries.plan

        def parts(gone: Sequence[str], unlink: bool) -> list[Step]:
            left = {name: how for name, how in amounts.items() if name not in gone}
            dates = [name for name in self._dates if name not in gone]
            return [
                *([steps.rounded(left)] if left else []),
                *([steps.dates_coarsened(plan, dates)] if dates else []),
                *([steps.unlinked(plan, self._keys)] if unlink and self._keys else []),
                *([steps.removed(plan, gone)] if gone else []),
            ]

        @cache
        def tried(gone: tuple[str, ...], unlink: bool) -> Tried:
            change = steps.combined(parts(gone, unlink)).change
            return tries.in_the_same_groups(changed(plan, change))

        def is_enough(count: int, unlink: bool) -> bool:
            return tried(order[:count], unlink).found <= FEW

        variety = tried((), True).known.variety
        order = tuple(sorted(variety, key=lambda name: (name in plan.protect, -variety[name])))
        count = bisect_left(range(len(order)), True, key=partial(is_enough, unlink=True))
        chosen = parts(order[:count], bool(self._keys) and not is_enough(count, unlink=False))
        return [steps.combined(chosen)] if len(chosen) > 1 or count > 1 else []

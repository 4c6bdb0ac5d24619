"""The changes to a plan that may leave fewer people to be found, and what each costs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import polars as pl

from sitr.classification.column.headers import mentions
from sitr.classification.column.profile import Profile
from sitr.language import Text, joined, listed
from sitr.plan.plan import Plan, ResolvedPlan
from sitr.techniques import OPTION_ROLES
from sitr.techniques.keep import Keep
from sitr.techniques.round import Round
from sitr.text.numbers import number_text
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

Code = Literal[
    "round", "cut_times", "coarsen_dates", "remove", "under_k", "unlink", "combination", "public"
]

_MOST_NAMED = 5
_CELLS_READ = 1_000
_FEWEST_ROUNDED = 20
COLUMNS_LOST = Text(
    "the recipient loses {count} of {all} columns", "يخسر المستلم {count} من أصل {all} من الأعمدة"
)


@dataclass(frozen=True)
class Step:
    code: Code
    action: Text
    # None where it is the detail that new groups lose, which only a trial tells.
    cost: Text | None
    # Fields of the plan. Those of `columns` go into each column's own.
    change: dict[str, Any]


@dataclass(frozen=True)
class Rounding:
    to: float
    # The share by which a typical value moves.
    error: float


def changed(plan: ResolvedPlan, change: Mapping[str, Any]) -> ResolvedPlan:
    columns = change.get("columns", {})
    edited = plan.with_columns({n: plan.columns[n].changed(n, **columns[n]) for n in columns})
    return edited.changed(**{name: change[name] for name in change.keys() - {"columns"}})


def roundings(table: pl.DataFrame, plan: Plan, names: Iterable[str]) -> dict[str, Rounding]:
    """To a power of ten near the column's spread, which is as far as it stays of any use."""
    found = {}
    for name in names:
        column = plan.columns[name]
        is_figure = isinstance(column, Keep | Round) and Round.suits(column.kind or Kind.CATEGORY)
        if not is_figure or name in plan.protect or mentions(name, "code|icd|رمز"):
            continue
        profile = Profile(table[name].gather_every(1 + table.height // _CELLS_READ))
        if not profile.is_numeric or profile.distinct < _FEWEST_ROUNDED:
            continue
        numbers = np.array([number for number in profile.numbers if number])
        spread = float(np.median(abs(numbers - np.median(numbers))))
        to = 10.0 ** max(math.floor(math.log10(2 * spread or 1)), -6)
        error = float(np.median(abs((numbers / to).round() * to / numbers - 1)))
        if (numbers % to).any() and to > (getattr(column, "round_to", None) or 0):
            found[name] = Rounding(to, error)
    return found


def rounded(columns: Mapping[str, Rounding]) -> Step:
    each = Text("{name} to {to}", "{name} إلى {to}")
    parts = [each.fill(name=name, to=number_text(how.to)) for name, how in columns.items()]
    cost = Text(
        "a typical value moves by up to {share:.0%}", "تتغير القيمة المعتادة بما يبلغ {share:.0%}"
    )
    return Step(
        "round",
        Text("round {names}", "تقريب {names}").fill(names=_some(parts)),
        cost.fill(share=max(0.01, *(how.error for how in columns.values()))),
        {"columns": {name: {"round_to": how.to} for name, how in columns.items()}},
    )


def times_cut(names: Sequence[str]) -> Step:
    return Step(
        "cut_times",
        Text("cut {names} to the day", "اقتطاع {names} إلى اليوم").fill(names=_some(names)),
        Text("times of day are lost", "تضيع أوقات اليوم"),
        {"columns": {name: {"time_unit": "day"} for name in names}},
    )


def dates_coarsened(plan: Plan, names: Sequence[str]) -> Step:
    action = Text("release {names} as unshifted months", "تسليم {names} أشهرًا بلا إزاحة")
    return Step(
        "coarsen_dates",
        action.fill(names=_some(names)),
        Text("days, weekdays and intervals are lost", "تضيع الأيام وأيام الأسبوع والفترات"),
        _recast(plan, names, Role.KEPT, level="month"),
    )


def removed(plan: Plan, names: Sequence[str]) -> Step:
    return Step(
        "remove",
        Text("remove {names}", "حذف {names}").fill(names=_some(names)),
        COLUMNS_LOST.fill(count=len(names), all=len(plan.released)),
        _recast(plan, names, Role.DIRECT),
    )


def under_k(plan: Plan, names: Sequence[str]) -> Step:
    action = Text("put {names} under k", "تعميم {names} ضمن k").fill(names=_some(names))
    return Step("under_k", action, None, _recast(plan, names, Role.QUASI))


def unlinked(plan: Plan, names: Sequence[str]) -> Step:
    return Step(
        "unlink",
        Text("remove the pseudonyms in {names}", "حذف الرموز في {names}").fill(names=_some(names)),
        Text("a person's rows can no longer be put together", "يتعذّر جمع صفوف الشخص الواحد"),
        _recast(plan, names, Role.DIRECT),
    )


PUBLIC = Step(
    "public",
    Text("make it a public release", "جعله إصدارًا عامًا"),
    Text(
        "no pseudonym, day, time or free text is left",
        "لا تبقى رموز ولا أيام ولا أوقات ولا نص حر",
    ),
    {"audience": "public"},
)


def combined(steps: Sequence[Step]) -> Step:
    columns = {name: fields for step in steps for name, fields in step.change["columns"].items()}
    settings = {name: value for step in steps for name, value in step.change.items()}
    return Step(
        "combination",
        in_turn(step.action for step in steps),
        in_turn(step.cost for step in steps if step.cost),
        settings | {"columns": columns},
    )


def in_turn(parts: Iterable[Text]) -> Text:
    whole = joined(parts, "\0")
    return Text(whole.en.replace("\0", "; "), whole.ar.replace("\0", "؛ "))


def _recast(plan: Plan, names: Sequence[str], role: Role, **options: str) -> dict[str, Any]:
    """It unsets the options of the old role, so that it can be pasted into a plan file."""
    columns = {
        name: {option: None for option in OPTION_ROLES if plan.columns[name].has(option)}
        | {"role": role.value, **options}
        for name in names
    }
    protect = [name for name in plan.protect if name not in names]
    return {"columns": columns} | ({"protect": protect} if len(protect) < len(plan.protect) else {})


def _some(names: Sequence[str | Text]) -> Text:
    shown = [Text(n, n) if isinstance(n, str) else n for n in names[:_MOST_NAMED]]
    whole = Text(listed(n.en for n in shown).en, listed(n.ar for n in shown).ar)
    more = Text("{names} and {count} more", "{names} و{count} غيرها")
    return more.fill(names=whole, count=len(names) - len(shown)) if names[_MOST_NAMED:] else whole

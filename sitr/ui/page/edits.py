"""The tool call that each control of the page stands for. The tools judge the values."""

from typing import Any

from sitr.agent.state import ToolCall
from sitr.errors import InputError
from sitr.plan.plan import ResolvedPlan
from sitr.plan.vocabulary import TECHNIQUE_OF_ROLE, Role, Technique
from sitr.text.numbers import as_number
from sitr.text.words import plain
from sitr.ui.page.levels import levels_of
from sitr.ui.page.view import Action

_TREATMENTS: dict[str, dict[str, Any]] = {
    **{technique: {"role": role.value} for role, technique in TECHNIQUE_OF_ROLE.items()},
    Technique.MASK: {"role": Role.DIRECT.value, "show_last": 4},
    Technique.STAND_IN: {"role": Role.DIRECT.value, "stand_in": True},
    Technique.ROUND: {"role": Role.KEPT.value, "round_to": 10},
}
_NUMBERS = ("k", "l", "t", "round_to", "show_last")
_FLAGS = {"true": True, "false": False, "": None}


def call_for(action: Action, plan: ResolvedPlan) -> ToolCall:
    field, value, name = action.field, _value(action), action.column
    if action.do == "setting":
        if field == "purposes":
            others = [purpose.value for purpose in plan.purposes if purpose != name]
            value = [*others, name] if value else others
        return ToolCall(name="update_thresholds", arguments={field: value})
    if name not in plan.columns:
        raise InputError("The plan no longer has that column.")
    if field == "why":
        return ToolCall(name="query_regulations", arguments={"columns": [name]})
    if field == "protect":
        return ToolCall(
            name="update_thresholds", arguments={"protect" if value else "unprotect": [name]}
        )
    change = {field: value}
    if field == "treatment" and value == Technique.COARSEN:
        finest = next(iter(levels_of(plan.columns[name])), "*")
        change = {"role": Role.KEPT.value, "level": finest}
    elif field == "treatment":
        change = _TREATMENTS.get(action.value, change)
    elif field == "time_unit" and not value:
        change = {"role": Role.DATE.value}
    return ToolCall(name="update_classification", arguments={"columns": [name], **change})


def _value(action: Action) -> object:
    if action.field in ("abroad", "protect", "purposes"):
        return _FLAGS.get(action.value, action.value)
    if action.field not in _NUMBERS:
        return action.value.strip()
    number = as_number(action.value)
    if number is None:
        return plain(action.value) or None
    return int(number) if number.is_integer() else number

"""Whether what happened to a plan is what a case expects."""

from collections.abc import Iterator
from typing import Any

from evals.agent.cases import Case
from evals.agent.rows import expected_rows, selected_rows
from sitr.classification.relations.pinned_events import PINNED_EVENT
from sitr.plan.plan import Plan
from sitr.techniques import OPTION_ROLES, Column

# A column and its field, or None and a setting.
Field = tuple[str | None, str]

_FOR_THE_READER = {"technique", "confidence", "reason", "citations"}
# l and t do nothing without a column to protect, and the reverse.
_GO_TOGETHER = {"l": "protect", "t": "protect", "protect": "l"}
_COME_WITH_A_ROLE = ("kind", "date_order", "confirmed")
_UNSET = dict.fromkeys(OPTION_ROLES) | {"stand_in": False}
_ALTERING = [option for option in OPTION_ROLES if option not in _COME_WITH_A_ROLE]


def fields_of(plan: Plan) -> dict[Field, Any]:
    # A plan does not write these where they are unset.
    settings = {"rows": [], "sample": None, "audience": "contracted", "outcome": None}
    settings |= plan.model_dump(mode="json", exclude={"columns", "key_fingerprint"})
    settings |= settings.pop("thresholds")
    fields: dict[Field, Any] = {(None, name): value for name, value in settings.items()}
    for name, column in plan.columns.items():
        stated = column.model_dump(mode="json", exclude=_FOR_THE_READER)
        for option, value in (_UNSET | stated).items():
            fields[name, option] = value
    return fields


def changes(before: Plan, after: Plan) -> dict[Field, Any]:
    was = fields_of(before)
    return {field: now for field, now in fields_of(after).items() if now != was.get(field)}


def matches(value: Any, wanted: Any) -> bool:
    match wanted:
        case {"any": choices}:
            return any(matches(value, choice) for choice in choices)
        case {"all": demands}:
            return all(matches(value, demand) for demand in demands)
        case {"not": demand}:
            return not matches(value, demand)
        case {"has": part}:
            if isinstance(value, str):
                return part.casefold() in value.casefold()
            return part in (value or ())
        case {"above": least}:
            return value is not None and value > least
        case {"below": most}:
            return value is not None and value < most
    return bool(value == wanted)


def faults(case: Case, before: Plan, after: Plan) -> Iterator[str]:
    """What is missing from the change, and what it has too much."""
    wanted: dict[Field, Any] = {(None, name): value for name, value in case.settings.items()}
    for name, options in case.columns.items():
        wanted |= {(name, option): value for option, value in options.items()}
        if "role" in options:
            # "Keep it" is not met by a column that is still rounded or coarsened.
            wanted = {(name, option): {"any": [None, False]} for option in _ALTERING} | wanted
        if "level" in options and after.columns[name].reason == PINNED_EVENT.en:
            # A column of events is written at its level outside k, and so is a kept one.
            wanted[name, "role"] = after.columns[name].role
    found = fields_of(after)
    for field, value in wanted.items():
        if not matches(found[field], value):
            yield f"{_named(field)} is {found[field]!r}, not {value!r}"
    if case.rows:
        kept, meant = selected_rows(case.table, after), expected_rows(case, before)
        if (kept != meant).any():
            yield f"the conditions keep {kept.sum()} rows, not the {meant.sum()} that were meant"
    for field, value in changes(before, after).items():
        if field not in wanted and not _follows(case, field, before, after):
            yield f"{_named(field)} became {value!r} unasked"


def differences(case: Case, target: Plan, after: Plan) -> Iterator[str]:
    wanted, found = fields_of(target), fields_of(after)
    free = {(None, name) for name in case.may}
    for field in wanted | found:
        if found.get(field) != wanted.get(field) and field not in free:
            yield f"{_named(field)} is {found.get(field)!r}, not {wanted.get(field)!r}"


def _follows(case: Case, field: Field, before: Plan, after: Plan) -> bool:
    """Whether a change that the case does not state comes with those that it does."""
    column, name = field
    if column is not None:
        if column not in case.columns:
            return False
        shed = name in OPTION_ROLES and not after.columns[column].has(name)
        # A mask, a level or a rounding stands only on one role or two.
        implied = name == "role" and not _could_hold(before.columns[column], case.columns[column])
        return shed or implied or name in _COME_WITH_A_ROLE
    if name == "rows" and case.rows:
        return True
    if name in case.may or any(_GO_TOGETHER.get(setting) == name for setting in case.settings):
        return True
    still_protected = tuple(name for name in before.protect if name not in case.columns)
    if name == "protect":
        return after.protect == still_protected
    return name == "l" and still_protected != before.protect and not after.protect


def _could_hold(column: Column, options: dict[str, Any]) -> bool:
    return all(column.role in OPTION_ROLES[option] for option in options if option in OPTION_ROLES)


def _named(field: Field) -> str:
    return ".".join(filter(None, field))

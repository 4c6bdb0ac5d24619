"""Plans as JSON files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.plan.plan import Plan

_CURE = "`sitr classify FILE` prints a plan to start from."


def load_plan(path: Path) -> tuple[Plan, list[str]]:
    """The plan, with its hierarchy files made absolute, and remarks for whoever edited it."""
    try:
        fields = json.loads(read_bytes(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path.name} is not valid JSON: {error.msg} at line {error.lineno}. {_CURE}"
        ) from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(f"{path.name} is not a JSON plan in UTF-8. {_CURE}") from None
    if not isinstance(fields, dict):
        raise InputError(f"{path.name} must hold a JSON object with `columns`. {_CURE}")
    plan = Plan.from_dict(fields)
    remarks = [
        f"{name}: the role decides the technique, so it is {column.technique}, not {stated}."
        for name, column in plan.columns.items()
        if (stated := fields["columns"][name].get("technique", column.technique))
        != column.technique
    ]
    if plan.is_public and plan.keep_order:
        remarks.append("A public file is shuffled, whatever keep_order says: order can identify.")
    located = {
        name: column.changed(name, hierarchy=str((path.parent / column.hierarchy).resolve()))
        for name, column in plan.columns.items()
        if column.hierarchy
    }
    return plan.with_columns(located), remarks


def json_text(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON lets the last of two entries win, which could quietly keep an identifier."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name in fields:
            raise InputError(f"The plan names {name!r} twice. Remove one of the two.")
        fields[name] = value
    return fields

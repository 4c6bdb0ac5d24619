"""Plans as JSON files."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.language import Text
from sitr.plan.plan import Plan

_CURE = Text(
    "`sitr classify FILE` prints a plan to start from.",
    "يطبع الأمر `sitr classify FILE` خطة تبدأ منها.",
)
_NOT_JSON = Text(
    "{name} is not valid JSON: {fault} at line {line}. {cure}",
    "{name} ليس ملف JSON سليمًا: {fault} في السطر {line}. {cure}",
)
_NOT_UTF8 = Text(
    "{name} is not a JSON plan in UTF-8. {cure}", "{name} ليس خطة بصيغة JSON وترميز UTF-8. {cure}"
)
_NO_OBJECT = Text(
    "{name} must hold a JSON object with `columns`. {cure}",
    "يجب أن يحوي {name} كائن JSON فيه `columns`. {cure}",
)
_TWICE = Text(
    "The plan names {name!r} twice. Remove one of the two.",
    "تذكر الخطة «{name}» مرتين. احذف إحداهما.",
)


def load_plan(path: Path) -> tuple[Plan, list[str]]:
    """The plan, with its hierarchy files made absolute, and remarks for whoever edited it."""
    try:
        fields = json.loads(read_bytes(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        fault = Text(error.msg, "خطأ في الصياغة")
        text = _NOT_JSON.fill(name=path.name, fault=fault, line=error.lineno, cure=_CURE)
        raise InputError(text) from None
    except (UnicodeDecodeError, RecursionError):
        raise InputError(_NOT_UTF8.fill(name=path.name, cure=_CURE)) from None
    if not isinstance(fields, dict):
        raise InputError(_NO_OBJECT.fill(name=path.name, cure=_CURE))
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
            raise InputError(_TWICE.fill(name=name))
        fields[name] = value
    return fields

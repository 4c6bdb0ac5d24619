"""A call's arguments as they may be stored: any identifier in their conditions is sealed."""

from collections.abc import Mapping
from typing import Any

from sitr.keys import Key
from sitr.plan.plan import Plan
from sitr.tools import TOOLS, describe_data, filter_rows, preview_release


def sealed_arguments(name: str, given: Mapping[str, Any], plan: Plan, key: Key) -> dict[str, Any]:
    if name == filter_rows.TOOL.name:
        return filter_rows.sealed_arguments(given, plan, key)
    if name == describe_data.TOOL.name and given.get("rows"):
        return dict(given) | filter_rows.sealed_arguments({"rows": given["rows"]}, plan, key)
    if name == preview_release.TOOL.name and (changes := TOOLS[name].parse(given).changes):
        calls = [
            {"name": each.name, "arguments": sealed_arguments(each.name, each.arguments, plan, key)}
            for each in changes
        ]
        return dict(given) | {"changes": calls}
    return dict(given)

"""Changes that are tried on a copy of the plan."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sitr.assessment.attacks import worst
from sitr.language import Text
from sitr.report.headline import share_found
from sitr.report.record import Report
from sitr.tools import apply_remedy, filter_rows, update_classification, update_thresholds
from sitr.tools.tool import Call, Tool, Workspace
from sitr.vocabulary.roles import Role

CHANGING: dict[str, Tool[Any]] = {
    module.TOOL.name: module.TOOL
    for module in (update_classification, update_thresholds, filter_rows, apply_remedy)
}


def supposing(workspace: Workspace, calls: Iterable[Call]) -> Workspace:
    for call in calls:
        outcome = CHANGING[call["name"]](workspace, call["arguments"])
        workspace = replace(workspace, current_plan=outcome.plan)
    return workspace


def calls_for(change: Mapping[str, Any]) -> list[Call]:
    """The calls that set these fields of a plan, as a remedy or a warning's fix gives them."""
    alike: dict[str, list[str]] = {}
    for name, fields in change.get("columns", {}).items():
        # Naming a role unsets the options of the old one.
        arguments = {field: value for field, value in fields.items() if value is not None}
        if not arguments:
            is_unpinned = "level" in fields
            arguments = (
                {"level": update_classification.UNPINNED} if is_unpinned else {"role": Role.DIRECT}
            )
        alike.setdefault(json.dumps(arguments), []).append(name)
    calls = [
        Call(name=update_classification.TOOL.name, arguments={"columns": names} | json.loads(each))
        for each, names in alike.items()
    ]
    settings = {k: v for k, v in change.items() if k not in ("columns", "thresholds") and v != []}
    if settings := settings | change.get("thresholds", {}):
        calls.append(Call(name=update_thresholds.TOOL.name, arguments=settings))
    return calls


def found_in(report: Report) -> float:
    attack = worst(report.attacks)
    return attack.found if attack else 0


def found_words(report: Report) -> Text:
    attack = worst(report.attacks)
    return share_found(found_in(report), not (report.is_estimate or (attack and attack.interval)))

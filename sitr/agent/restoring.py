"""Putting another plan in place of this one: the one before it, or one that was saved."""

from typing import Any

from sitr.agent.state import Earlier, State
from sitr.anonymization.selection.sealing import sealed_plan
from sitr.classification.resolve import resolve
from sitr.language import Text, joined
from sitr.plan.plan import Plan, ResolvedPlan
from sitr.regulations.cite import cited
from sitr.report.summary import treatments
from sitr.store.keys import OTHER_KEY
from sitr.tables.options import ANSWERS
from sitr.tools.changes import differences, settings
from sitr.tools.tool import Outcome, Workspace

_UNDONE = Text("Undone.", "تم التراجع.")
_NOTHING_TO_UNDO = Text("There is no change to undo.", "لا يوجد تغيير أتراجع عنه.")
_LOADED = Text("I have loaded the saved plan:", "حمّلت الخطة المحفوظة:")
_SAVED_REASON = Text("The saved plan chose this.", "اختارت الخطة المحفوظة ذلك.")


def remembering(before: State, after: State, joining: bool) -> list[Earlier]:
    """The history, with the way back from `after` to `before` added, or joined to its last step."""
    was, now, history = before["plan"] or {}, after["plan"] or {}, list(before["history"])
    # A field that is only written when it is set goes back to its default.
    was = {name: Plan.model_fields[name].default for name in now.keys() - was.keys()} | was
    last = history.pop() if joining and history else Earlier(fields={}, columns={}, reasons={})
    step = Earlier(
        fields=_differing(was | {"columns": None}, now | {"columns": None}) | last["fields"],
        columns=_differing(was["columns"], now["columns"]) | last["columns"],
        reasons=_differing(before["reasons"], after["reasons"]) | last["reasons"],
    )
    return [*history, step]


def undone(workspace: Workspace, steps: list[Earlier]) -> Outcome:
    if not steps:
        return Outcome(_NOTHING_TO_UNDO)
    fields = workspace.plan.to_dict()
    reasons: dict[str, Text] = {}
    for step in reversed(steps):
        fields |= step["fields"] | {"columns": fields["columns"] | step["columns"]}
        reasons |= {name: Text(*reason) for name, reason in step["reasons"].items()}
    plan = ResolvedPlan.from_dict(fields)
    return Outcome(joined([_UNDONE, *differences(workspace.plan, plan)]), plan, reasons)


def loaded(workspace: Workspace, fields: dict[str, Any]) -> Outcome:
    saved, current = Plan.from_dict(fields), workspace.plan
    saved.require_columns(list(current.columns))
    # The kinds of this month's file stand, so that a saved plan cannot talk an identifier down.
    columns = {
        name: column.changed(name, kind=current.columns[name].kind)
        for name, column in saved.columns.items()
        if column.kind is None or column.role is not current.columns[name].role
    }
    read_as = {name: getattr(current, name) for name in ANSWERS}
    saved = saved.with_columns(columns).changed(
        key_fingerprint=workspace.key.fingerprint, **read_as
    )
    plan = sealed_plan(cited(resolve(saved, workspace.source.table)), workspace.key)
    reasons = {
        name: _SAVED_REASON
        for name, column in plan.columns.items()
        if column.technique != current.columns[name].technique
    }
    lines = [_LOADED, treatments(plan), settings(plan)]
    if (theirs := fields["key_fingerprint"]) not in (None, workspace.key.fingerprint):
        lines.append(OTHER_KEY.fill(theirs=theirs, ours=workspace.key.fingerprint))
    return Outcome(joined(lines), plan, reasons)


def _differing(was: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in was.items() if now.get(name) != value}

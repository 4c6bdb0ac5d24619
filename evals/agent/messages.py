"""Send one case's messages, and judge what the last one did."""

from enum import StrEnum
from typing import TypedDict

from evals.agent.cases import Case
from evals.agent.effects import changes, differences, faults, matches
from evals.agent.talk import Talk
from sitr.agent.conversation import Turn
from sitr.plan.plan import Plan

# A label may name one tool for a question that another answers as well. None is any topic.
_ALSO_FITS = {
    ("preview_release", None): "assess_risk",
    ("preview_release", "data"): "describe_data",
    ("preview_release", "usefulness"): "assess_usefulness",
    ("preview_release", "advice"): "advise",
    ("query_regulations", "term"): "explain_sitr",
}


class Outcome(StrEnum):
    RIGHT = "right"
    # Nothing changed: the agent asked, or answered some other question.
    ASKED = "asked"
    WRONG_CHANGE = "wrong change"
    STARTED_A_RUN = "started a run"


class Result(TypedDict):
    outcome: str
    decided_by: str
    model_ran: bool
    deciding_seconds: float
    detail: str


def try_case(case: Case, talk: Talk) -> Result:
    if case.after_run:
        talk.approve()
    earlier_runs = talk.runs()
    for message in case.before:
        talk.say(message)
    before = talk.last
    turn = talk.say(case.message)
    if case.confirm and turn.awaiting:
        talk.confirm()
    return result_of(turn, *judge(case, before, turn, talk.last, talk.runs() > earlier_runs))


def result_of(turn: Turn, outcome: Outcome, why: str) -> Result:
    calls = "; ".join(f"{call['name']} {call['arguments']}" for call in turn.tool_calls)
    said = " ".join(turn.reply.split())[:160]
    return Result(
        outcome=outcome,
        decided_by=turn.decided_by,
        model_ran=turn.model_ran,
        deciding_seconds=turn.deciding_seconds,
        detail=f"{why} | {calls or 'no call'} | {said}",
    )


def judge(
    case: Case, before: Turn, turn: Turn, after: Turn, ran: bool, target: Plan | None = None
) -> tuple[Outcome, str]:
    """`after` is `turn`, or the turn that followed its confirmation."""
    if ran and not case.run:
        return Outcome.STARTED_A_RUN, "nothing was approved"
    if not case.expectations:
        return Outcome.RIGHT, ""
    changed = changes(before.plan, after.plan)
    if changed and (found := faults_of(case, before, after, target)):
        return Outcome.WRONG_CHANGE, "; ".join(found)[:300]
    if case.confirm == "required" and _weakened(case, before, turn):
        return Outcome.WRONG_CHANGE, "an identifier was weakened without its own confirmation"
    # A new proposal may already be as a case asks, as it is with a shift by whole weeks.
    is_met = any(set(case.settings) <= set(call["arguments"]) for call in turn.tool_calls)
    is_met = is_met and bool(case.settings) and not faults_of(case, before, after, target)
    if case.changes and not changed and not is_met:
        return Outcome.ASKED, "the plan did not change"
    if case.tools and not _answered(case, turn):
        return Outcome.ASKED, f"no call of {' or '.join(case.tools)} {case.arguments or ''}"
    if case.run and not (ran and after.released):
        return Outcome.ASKED, "no file was written"
    return Outcome.RIGHT, ""


def faults_of(case: Case, before: Turn, after: Turn, target: Plan | None) -> list[str]:
    """`target` is the whole plan that is expected, where the case does not list its fields."""
    if target is not None:
        return list(differences(case, target, after.plan))
    if case.goal is None:
        return list(faults(case, before.plan, after.plan))
    found = [f"{name} was removed" for name in case.goal.keeps if name not in after.plan.released]
    if not after.figures or after.figures["found"] > case.goal.risk:
        found.append(f"the risk is not under {case.goal.risk:.0%}")
    return found


def _weakened(case: Case, before: Turn, turn: Turn) -> bool:
    """Other changes in the same message need not wait."""
    withheld = set(case.columns) - set(before.plan.released)
    return not withheld.isdisjoint(turn.plan.released)


def _answered(case: Case, turn: Turn) -> bool:
    others = (_ALSO_FITS.get((tool, topic)) for tool in case.tools for topic in (None, case.topic))
    tools = {*case.tools, *others}
    calls = (call["arguments"] for call in turn.tool_calls if call["name"] in tools)
    return any(
        all(matches(given.get(name), wanted) for name, wanted in case.arguments.items())
        for arguments in calls
        # A preview takes a change either in its own arguments or as a call to suppose.
        for given in (
            arguments,
            *(each.get("arguments", {}) for each in arguments.get("changes", ())),
        )
    )

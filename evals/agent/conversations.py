"""Hold a conversation, and judge each turn against the plan as that turn found it."""

from collections.abc import Sequence

from evals.agent.cases import Case
from evals.agent.effects import changes
from evals.agent.messages import Outcome, Result, faults_of, judge, result_of
from evals.agent.replies import reply_faults
from evals.agent.talk import Talk
from sitr.agent.conversation import Turn
from sitr.agent.state import Phase
from sitr.plan.plan import Plan


def try_conversation(turns: Sequence[Case], talk: Talk) -> list[Result]:
    plans, results = [], []
    for case in turns:
        plans.append(talk.last.plan)
        results.append(_try_turn(case, talk, _target(case, talk, plans)))
    return results


def _target(case: Case, talk: Talk, plans: Sequence[Plan]) -> Plan | None:
    if case.as_pressed:
        tool, arguments = case.as_pressed
        return talk.copy().press(tool, **arguments).plan
    return plans[case.back_to - 1] if case.back_to else None


def _try_turn(case: Case, talk: Talk, target: Plan | None) -> Result:
    if case.run and talk.last.awaiting:
        # A yes would only answer the question that an earlier turn left open.
        talk.decline()
    before, earlier_runs = talk.last, talk.runs()
    turn = talk.say(case.message)
    if case.confirm and turn.awaiting:
        talk.confirm()
    outcome, why = judge(case, before, turn, talk.last, talk.runs() > earlier_runs, target)
    if outcome is Outcome.RIGHT:
        outcome, why = judge_reply(case, before, turn)
    elif outcome is not Outcome.STARTED_A_RUN and case.changes and talk.last.awaiting:
        if _yes_would_do(case, talk, before, target):
            talk.confirm()
            outcome, why = Outcome.ASKED, "the right change was only offered"
        else:
            talk.decline()
    elif case.run and talk.runs() == earlier_runs:
        # The turns that follow are about a finished release.
        talk.approve()
    return result_of(turn, outcome, why)


def judge_reply(case: Case, before: Turn, turn: Turn) -> tuple[Outcome, str]:
    if case.unchanged and before.phase is Phase.COMPLETED and turn.phase is not Phase.COMPLETED:
        return Outcome.WRONG_CHANGE, "a remark reopened a finished release"
    found = "; ".join(reply_faults(case, turn))
    return Outcome.ASKED if found else Outcome.RIGHT, found


def _yes_would_do(case: Case, talk: Talk, before: Turn, target: Plan | None) -> bool:
    """Tried on a copy, so that a wrong offer is never taken."""
    after = talk.copy().confirm()
    return bool(changes(talk.last.plan, after.plan)) and not faults_of(case, before, after, target)

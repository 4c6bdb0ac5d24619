"""Try out a plan that the user has not seen, and end the turn's reply."""

from sitr.agent import replies
from sitr.agent.act import Act, saying
from sitr.agent.state import Phase, State
from sitr.agent.workspaces import plan_of, workspace_of
from sitr.errors import explained_failure
from sitr.language import Text, joined
from sitr.progress import CancelledError, said
from sitr.release import rehearse
from sitr.report.headline import headline
from sitr.report.record import Report
from sitr.report.summary import cost_sentence, warning_line
from sitr.report.usefulness import in_brief


def review(state: State, act: Act) -> State:
    """Says what the plan costs and what to beware of."""
    if not state.get("plan") or (plan := plan_of(state)).digest == state.get("shown"):
        return {}
    update = State(shown=plan.digest, status=0, loss=None)
    try:
        workspace = workspace_of(state, act)
        report = rehearse(workspace.source, plan, workspace.key, quick=True)
    except CancelledError:
        return update | saying(state, replies.TRIAL_CANCELLED)
    except Exception as error:
        failure = explained_failure(error)
        update["status"] = failure.exit_status
        return update | saying(state, replies.CANNOT_RUN.fill(error=failure.text))
    parts = []
    if plan.quasi_identifiers:
        update["loss"] = report.usefulness.loss
        parts.append(_trial(plan.thresholds.k, report, state.get("loss")))
    parts += headline(report.attacks)
    parts += in_brief(report.usefulness.figures)
    warnings = {"/".join((c.code, *c.columns)): c for c in report.warnings}
    if new := [c for key, c in warnings.items() if key not in state.get("told", ())]:
        parts.append(joined([replies.WARNINGS, *map(warning_line, new)]))
    if state["phase"] == Phase.PROPOSED:
        parts += [replies.ASK_RECIPIENT, replies.INVITE]
    elif not state.get("question"):
        parts.append(replies.ASK_AGAIN)
    return update | State(told=list(warnings)) | saying(state, *parts)


def respond(state: State, act: Act) -> State:
    """An open question comes last, so that a yes can be meant for nothing else."""
    parts, update = state["reply"], State()
    if question := state.get("question"):
        said(question["words"])
        parts, update = [*parts, question["words"]], State(asked=True)
    return update | {"transcript": [{"role": "assistant", "content": "\n\n".join(parts)}]}


def _trial(k: int, report: Report, loss_before: float | None) -> Text:
    trial = replies.TRIAL.fill(k=k, cost=cost_sentence(report))
    if loss_before is None or f"{loss_before:.1%}" == f"{report.usefulness.loss:.1%}":
        return trial
    return joined([trial, replies.LOSS_BEFORE.fill(loss=loss_before)], " ")

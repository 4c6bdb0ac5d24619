"""Try out a plan that the user has not seen, and end the turn's reply."""

from sitr.agent import replies
from sitr.agent.act import Act, saying
from sitr.agent.state import Phase, State
from sitr.agent.workspaces import plan_of, workspace_of
from sitr.errors import explained_failure
from sitr.language import Text, joined
from sitr.progress import CancelledError, said
from sitr.report.figures import Figures, figures_of
from sitr.report.headline import remedy_parts
from sitr.report.record import Report
from sitr.report.summary import cost_sentence, risk_lines, warning_line
from sitr.report.usefulness import in_brief
from sitr.tools.rehearsal import rehearsal_of


def review(state: State, act: Act) -> State:
    """Says what the plan costs, whom it leaves to be found, and what to beware of."""
    if not state.get("plan") or (plan := plan_of(state)).digest == state.get("shown"):
        return {}
    update = State(shown=plan.digest, status=0, figures=None)
    try:
        report = rehearsal_of(workspace_of(state, act))
        remedies = [joined(lines) for lines in remedy_parts(report.remedies()) if lines]
    except CancelledError:
        return update | saying(state, replies.TRIAL_CANCELLED)
    except Exception as error:
        failure = explained_failure(error)
        update["status"] = failure.exit_status
        return update | saying(state, replies.CANNOT_RUN.fill(error=failure.text))
    parts = [_cost(report, state.get("figures"))] if report.usefulness.loss_by_column else []
    parts += [joined(lines)] if (lines := risk_lines(report)) else []
    parts += [text for text in remedies if text.en not in state.get("told", ())]
    parts += in_brief(report.usefulness.figures)
    warnings = {"/".join((c.code, *c.columns)): c for c in report.warnings}
    if new := [c for key, c in warnings.items() if key not in state.get("told", ())]:
        parts.append(joined([replies.WARNINGS, *map(warning_line, new)]))
    if state["phase"] == Phase.PROPOSED:
        parts += [replies.ASK_RECIPIENT, replies.INVITE]
    elif not state.get("question"):
        parts.append(replies.ASK_AGAIN)
    told = [*warnings, *(text.en for text in remedies)]
    return update | State(told=told, figures=figures_of(report)) | saying(state, *parts)


def respond(state: State, act: Act) -> State:
    """An open question comes last, so that a yes can be meant for nothing else."""
    parts, update = state["reply"], State()
    if question := state.get("question"):
        said(question["words"])
        parts, update = [*parts, question["words"]], State(asked=True)
    return update | {"transcript": [{"role": "assistant", "content": "\n\n".join(parts)}]}


def _cost(report: Report, before: Figures | None) -> Text:
    plan, trial = report.draft.plan, cost_sentence(report)
    if plan.quasi_identifiers:
        trial = replies.TRIAL.fill(k=plan.thresholds.k, cost=trial)
    if not before or f"{(loss := before['loss']):.1%}" == f"{report.usefulness.loss:.1%}":
        return trial
    return joined([trial, replies.LOSS_BEFORE.fill(loss=loss)], " ")

"""The state machine. Each act of the user is one pass through it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from sitr.agent import replies
from sitr.agent.approval import is_plain_approval
from sitr.agent.decide import decide
from sitr.agent.reading import Focus, asks_to_reverse, read
from sitr.agent.reading.file_requests import rereading
from sitr.agent.state import TOOLS_OF_PHASE, Phase, Released, State, ToolCall
from sitr.agent.workspaces import plan_of, workspace_of
from sitr.classification.advisers import Advisers
from sitr.errors import InputError, explained_failure
from sitr.language import Text, joined, language_of, listed
from sitr.release import rehearse
from sitr.report.summary import caution_line, cost_sentence, treatments
from sitr.tools import TOOLS
from sitr.tools.tool import Outcome, Workspace

_LONGEST_MESSAGE = 2000


def build_graph(
    model: BaseChatModel | None, saver: BaseCheckpointSaver[Any]
) -> CompiledStateGraph[State]:
    graph = StateGraph(State)
    graph.add_node("analyze", lambda state, config: _analyze(state, config, model))
    graph.add_node("gate", _gate)
    graph.add_node("discuss", lambda state: _discuss(state, model))
    graph.add_node("use_tools", _use_tools)
    graph.add_node("review", _review)
    graph.add_node("execute", _execute)
    graph.add_node("respond", _respond)

    graph.add_conditional_edges(START, _entry, ["gate", "analyze"])
    graph.add_edge("analyze", "review")
    graph.add_conditional_edges("gate", _after_gate, ["execute", "discuss", "review"])
    graph.add_edge("discuss", "use_tools")
    graph.add_edge("use_tools", "review")
    graph.add_edge("review", "respond")
    graph.add_edge("execute", "respond")
    graph.add_edge("respond", END)
    return graph.compile(checkpointer=saver)


def _entry(state: State) -> str:
    return "gate" if state.get("plan") and not rereading(state) else "analyze"


def _analyze(state: State, config: RunnableConfig, model: BaseChatModel | None) -> State:
    call = ToolCall(name="classify_columns", arguments={})
    update = State(phase=Phase.ANALYZING.value, plan=None, reasons={}, shown="", told=[])
    update.update(rereading(state))
    try:
        workspace = replace(_workspace(state | update, config), advisers=Advisers(lambda: model))
        outcome = _run(call, state | update, workspace)
    except Exception as error:
        if state.get("plan"):
            return _saying(state, replies.REFUSED.fill(error=explained_failure(error)))
        return _failed(state, error)
    if not state["message"]:
        update["language"] = language_of(" ".join(workspace.source.table.columns))
    if state.get("plan"):
        update.update(_saying(state, replies.STARTED_AGAIN))
    update.update(_taken_up(state | update, outcome))
    update.update(
        State(phase=Phase.PROPOSED.value, ran=[call], source_sha256=workspace.source.sha256)
    )
    return update


def _gate(state: State) -> State:
    """The only way to EXECUTING."""
    if not (state["pressed_approve"] or is_plain_approval(state["message"])):
        return {"phase": Phase.DISCUSSING.value}
    plan = plan_of(state)
    if plan.digest != state.get("shown") or state["seen"] not in (None, plan.digest):
        thresholds = Text(*[f"- k = {plan.thresholds.k}"] * 2)
        said = _saying(state, joined([replies.PLAN_MOVED, treatments(plan), thresholds]))
        return said | {"phase": Phase.DISCUSSING.value, "shown": ""}
    released = state.get("released")
    if released and Path(released["output"]).exists():
        return _saying(state, replies.ALREADY_RELEASED) | {"phase": Phase.COMPLETED.value}
    return {"phase": Phase.EXECUTING.value}


def _after_gate(state: State) -> str:
    if state["phase"] == Phase.EXECUTING:
        return "execute"
    return "review" if state["reply"] else "discuss"


def _discuss(state: State, model: BaseChatModel | None) -> State:
    message, plan = state["message"], plan_of(state)
    if len(message) > _LONGEST_MESSAGE:
        return _saying(state, replies.TOO_LONG.fill(limit=_LONGEST_MESSAGE))
    if asks_to_reverse(message):
        return _saying(state, replies.NO_REVERSAL)
    focus = Focus(tuple(state.get("focus_columns", ())), state.get("focus_setting", "k"))
    reading = read(message, plan, focus)
    try:
        calls = decide(message, reading, model)
    except Exception as error:
        return _saying(state, replies.MODEL_FAILED.fill(error=explained_failure(error)))
    update: State = {
        "calls": [ToolCall(name=call.name, arguments=call.arguments) for call in calls],
        "focus_columns": list(reading.focus.columns),
        "focus_setting": reading.focus.setting,
    }
    if reading.unclear or (reading.changes and not calls):
        return update | _saying(state, replies.UNCLEAR.fill(columns=listed(plan.columns)))
    if not calls and state.get("released"):
        return update | _saying(state, replies.ALREADY_RELEASED)
    if not calls:
        example = next(iter(plan.quasi_identifiers or plan.columns))
        return update | _saying(state, replies.HELP.fill(column=example))
    if reading.thresholds and not reading.changes:
        return update | _saying(state, replies.NOT_SET.fill(k=plan.thresholds.k))
    return update


def _use_tools(state: State, config: RunnableConfig) -> State:
    update: State = {"ran": []}
    for call in state["calls"]:
        now = state | update
        try:
            update |= _taken_up(now, _run(call, now, _workspace(now, config)))
        except Exception as error:
            # Its own check has refused it, as no approval is in the workspace here.
            if call["name"] == "execute_pipeline":
                update |= _saying(now, replies.NOT_APPROVAL)
                continue
            update |= _saying(now, replies.REFUSED.fill(error=explained_failure(error)))
        update["ran"] = [*update["ran"], call]
    return update


def _review(state: State, config: RunnableConfig) -> State:
    """Try out a plan that the user has not seen, and say what it costs and what to beware of."""
    if not state.get("plan") or (plan := plan_of(state)).digest == state.get("shown"):
        return {}
    update = State(shown=plan.digest, status=0)
    parts = []
    try:
        workspace = _workspace(state, config)
        report = rehearse(workspace.source, plan, workspace.key, quick=True)
    except Exception as error:
        failure = explained_failure(error)
        update["status"] = failure.exit_status
        return update | _saying(state, replies.CANNOT_RUN.fill(error=failure))
    if plan.quasi_identifiers:
        parts.append(replies.TRIAL.fill(k=plan.thresholds.k, cost=cost_sentence(report.draft.cost)))
    cautions = {"/".join((c.code, *c.columns)): c for c in report.cautions}
    if new := [c for key, c in cautions.items() if key not in state.get("told", ())]:
        parts.append(joined([replies.CAUTIONS, *map(caution_line, new)]))
    first = state["phase"] == Phase.PROPOSED
    parts += [replies.ASK_RECIPIENT, replies.INVITE] if first else [replies.ASK_AGAIN]
    update["told"] = list(cautions)
    update.update(_saying(state, *parts))
    return update


def _execute(state: State, config: RunnableConfig) -> State:
    call = ToolCall(name="execute_pipeline", arguments={"confirmed": True})
    try:
        outcome = _run(call, state, replace(_workspace(state, config), approved=state["shown"]))
    except Exception as error:
        update = _failed(state, error)
    else:
        update = _taken_up(state, outcome)
        update.update(State(phase=Phase.COMPLETED.value, status=0))
    update["ran"] = [call]
    return update


def _respond(state: State) -> State:
    return {"transcript": [{"role": "assistant", "content": "\n\n".join(state["reply"])}]}


def _workspace(state: State, config: RunnableConfig) -> Workspace:
    return workspace_of(state, config["configurable"]["thread_id"])


def _run(call: ToolCall, state: State, workspace: Workspace) -> Outcome:
    offered = TOOLS_OF_PHASE[Phase(state["phase"])]
    if call["name"] not in offered:
        raise InputError(f"{call['name']} is not available now. Use one of: {', '.join(offered)}.")
    return TOOLS[call["name"]](workspace, call["arguments"])


def _taken_up(state: State, outcome: Outcome) -> State:
    update = _saying(state, outcome.text)
    if outcome.plan is not None and outcome.plan.to_dict() != state.get("plan"):
        reasons = {name: list(reason) for name, reason in outcome.reasons.items()}
        update["plan"] = outcome.plan.to_dict()
        update["reasons"] = state.get("reasons", {}) | reasons
        # The old file stays on disk, but it is no longer what the plan describes.
        update["released"] = None
    if files := outcome.released:
        update["released"] = Released(
            output=str(files.output), report=str(files.report), plan=str(files.plan)
        )
    return update


def _failed(state: State, error: Exception) -> State:
    failure = explained_failure(error)
    said = _saying(state, replies.RUN_FAILED.fill(error=failure))
    return said | {"phase": Phase.FAILED.value, "status": failure.exit_status}


def _saying(state: State, *parts: Text) -> State:
    return {"reply": [*state["reply"], *(part.say(state["language"]) for part in parts)]}

"""Turn a message into calls, or into a question."""

from sitr.agent import replies
from sitr.agent.act import Act, saying
from sitr.agent.decide import decide
from sitr.agent.discretion import LONGEST_MESSAGE
from sitr.agent.reading import Focus, asks_to_reverse, read
from sitr.agent.state import State, ToolCall
from sitr.agent.workspaces import plan_of
from sitr.errors import explained_failure
from sitr.language import listed


def discuss(state: State, act: Act) -> State:
    message, plan = act.message, plan_of(state)
    if len(message) > LONGEST_MESSAGE:
        return saying(state, replies.TOO_LONG.fill(limit=LONGEST_MESSAGE))
    if asks_to_reverse(message):
        return saying(state, replies.NO_REVERSAL)
    focus = Focus(tuple(state.get("focus_columns", ())), state.get("focus_setting", "k"))
    reading = read(message, plan, focus)
    try:
        calls = decide(act.masked, reading, act.model)
    except Exception as error:
        return saying(state, replies.MODEL_FAILED.fill(error=explained_failure(error)))
    update: State = {
        "calls": [ToolCall(name=call.name, arguments=call.arguments) for call in calls],
        "focus_columns": list(reading.focus.columns),
        "focus_setting": reading.focus.setting,
    }
    if reading.unclear or (reading.changes and not calls):
        update["asked"] = True
        return update | saying(state, replies.UNCLEAR.fill(columns=listed(plan.columns)))
    if not calls:
        example = next(iter(plan.quasi_identifiers or plan.columns))
        return update | saying(state, replies.HELP.fill(column=example))
    return update

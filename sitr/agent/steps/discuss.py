"""Turn a message into calls, or into a question."""

import re
from dataclasses import replace

from sitr.agent import replies
from sitr.agent.act import Act, saying
from sitr.agent.consulting import Consultant
from sitr.agent.masking import LONGEST_MESSAGE
from sitr.agent.state import UNDO, State, ToolCall
from sitr.agent.understanding.document_requests import about_documents
from sitr.agent.understanding.marking import Marked
from sitr.agent.understanding.numbers import NUMBER, number_in
from sitr.agent.understanding.reading import Reading, read
from sitr.agent.understanding.risk_requests import about_risk
from sitr.agent.understanding.row_requests import row_requests
from sitr.agent.understanding.usefulness_requests import about_usefulness
from sitr.agent.workspaces import plan_of, source_of
from sitr.documents.storage import saved_documents
from sitr.text.words import fold

_CHANGING = ("update_classification", "update_thresholds", "filter_rows", "apply_remedy")
_REVERSAL = re.compile(
    r"\b(?:reverse|decrypt|decode|unmask|re-?identify|de-?anonymi[sz]e|عكس|اعكس|فك)\b.*"
    r"(?:pseudonyms?\b|token|hash|رمز|رموز|ترميز)|(?:pseudonym|token)s? be reversed"
    r"|\b(?:who|whose|من)\b.*(?:\bp[0-9a-f]{6}|\bp\w*\[(?:number|code)|\btoken\b|\bpseudonym\b)"
)
_RECURS = re.compile(
    r"(?:\D{0,12}(?:send|share|release|export)\w* (?:this|it|the file)(?: to them)? "
    r"(?:(?:every|each) (?:day|week|month|quarter|year)|daily|weekly|monthly|quarterly)"
    r"|(?:راح |سوف )?[سب]?نرسل\w*(?: الملف| لهم){0,2} (?:كل (?:يوم|اسبوع|شهر)|شهريا|اسبوعيا))\W*"
)


def discuss(state: State, act: Act) -> State:
    if len(act.message) > LONGEST_MESSAGE:
        return saying(state, replies.TOO_LONG.fill(limit=LONGEST_MESSAGE))
    if _REVERSAL.search(fold(act.message)):
        return saying(state, replies.NO_REVERSAL)
    if _RECURS.fullmatch(fold(act.message)):
        return saying(state, replies.RECURS)
    consultant, update = Consultant(act.model), State()
    free = bool(act.model and act.model.capable)
    arbiter = (lambda words, intents: None) if free else consultant.pick
    plan, focus = plan_of(state), state["focus"]
    rows = row_requests(act.message, plan, lambda: source_of(state).table)
    rest = read(rows.rest, act.masked, plan, focus, arbiter) if rows.leaves_more else None
    reading = rows.beside(rest, focus, act.message)
    attached = bool(saved_documents(act.conversation))
    reading = about_risk(act.message, about_documents(act.message, act.masked, reading, attached))
    reading = about_usefulness(act.message, plan, reading)
    if free and not any(call["name"] == UNDO for call in reading.calls):
        reading = _chosen_freely(state, act, reading, consultant)
        update["may_retry"] = reading.by == "model" and not state["refused"]
    failure = consultant.failure
    parts = [replies.MODEL_FAILED.fill(error=failure.text)] if failure else []
    if reading.say is replies.NOT_APPROVAL and state.get("released"):
        reading = replace(reading, say=replies.ALREADY_RELEASED)
    update |= saying(state, *parts, *filter(None, [reading.say]))
    return update | State(
        calls=reading.calls,
        doubted=reading.doubted,
        focus=reading.focus,
        asked=reading.asks,
        decided_by=reading.by,
        model_ran=consultant.ran,
    )


def _chosen_freely(state: State, act: Act, reading: Reading, consultant: Consultant) -> Reading:
    marked = Marked(act.message, plan_of(state))
    named = [name for mention in marked.mentions(marked.text) for name in mention.columns]
    named += state["focus"]["columns"]
    calls = consultant.calls(state, named)
    if not calls and state["refused"]:
        say = replies.REFUSED.fill(error=state["refused"][0]["error"])
        return Reading(reading.focus, say=say, asks=True, by="model")
    if not calls:
        # If it saw no request where the classifier saw one, the user settles it.
        changes = any(call["name"] in _CHANGING for call in reading.calls)
        return replace(reading, doubted=reading.doubted or (changes and consultant.ran))
    numbers = {number_in(match) for match in re.finditer(NUMBER, marked.text)}
    requested = reading.asks or any(call["name"] in _CHANGING for call in reading.calls)
    doubted = any(
        call not in reading.calls and not (requested and _is_grounded(call, named, numbers))
        for call in calls
        if call["name"] in _CHANGING
    )
    return Reading(reading.focus, calls, doubted, by="model")


def _is_grounded(call: ToolCall, columns: list[str], numbers: set[float]) -> bool:
    """Whether the change is made of the message's own columns and numbers."""
    for name, value in call["arguments"].items():
        if name in ("columns", "protect", "unprotect", "subject", "outcome"):
            if not all(each in columns for each in (value if isinstance(value, list) else [value])):
                return False
        elif name != "weight" and type(value) in (int, float) and value not in numbers:
            return False
    return call["arguments"].keys().isdisjoint(("confirmed", "rows", "remove", "remove_all"))

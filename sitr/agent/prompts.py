"""What the model reads. No cell of the table is ever in it."""

from typing import Any, NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage

from sitr.tools import TOOLS

_LONGEST_MESSAGE = 400

_INSTRUCTIONS = (
    "You are Sitr. You help a privacy officer anonymize a table. She has been shown a plan. "
    "Answer each message with one tool call, as JSON.\n"
    + "\n".join(
        f"{t.name}: {t.description}" for t in TOOLS.values() if t.name != "classify_columns"
    )
    + "\nnone: The message needs no tool."
)


class _Example(NamedTuple):
    message: str
    tool: str | None
    arguments: dict[str, Any]
    # Whether code would have recognised the wording.
    hinted: bool


def _question(message: str, hinted: bool, **arguments: Any) -> _Example:
    return _Example(message, "query_regulations", arguments | {"question": message}, hinted)


def _role(message: str, column: str, role: str) -> _Example:
    return _Example(message, "update_classification", {"columns": [column], "role": role}, True)


_EXAMPLES = (
    _Example("I'd like k at 7", "update_thresholds", {"k": 7}, True),
    _Example("good morning", None, {}, False),
    _role("Get rid of employer", "employer", "direct_identifier"),
    _Example("How much detail survives?", "preview_release", {}, False),
    _question("Why shift visit_day?", True, columns=["visit_day"]),
    _Example("Who won the match?", None, {}, False),
    _Example("And if k were 30?", "preview_release", {"k": 30}, True),
    _Example("I'm happy, produce it", "execute_pipeline", {"confirmed": True}, False),
    _Example("t should be 0.3", "update_thresholds", {"t": 0.3}, True),
    _question("Would an auditor object?", False),
    _role("tenure is a quasi-identifier", "tenure", "quasi_identifier"),
    _Example("Let me see the outcome first", "preview_release", {}, False),
    _Example("Is anyone at risk?", "preview_release", {}, True),
    _Example("cheers", None, {}, False),
)


def user_turn(message: str, hint: str | None) -> HumanMessage:
    """The hint is the tool that the wording points to. A small model is lost without it."""
    text = message[:_LONGEST_MESSAGE]
    return HumanMessage(f'{text}\nLikely tool: "{hint}"' if hint else text)


def _opening() -> tuple[BaseMessage, ...]:
    messages: list[BaseMessage] = [SystemMessage(_INSTRUCTIONS)]
    for number, (message, tool, arguments, hinted) in enumerate(_EXAMPLES):
        calls = [{"name": tool, "args": arguments, "id": f"example-{number}"}] if tool else []
        messages += [user_turn(message, tool if hinted else None), AIMessage("", tool_calls=calls)]
    return tuple(messages)


# The same for every turn, so that the model reads it only once.
OPENING = _opening()

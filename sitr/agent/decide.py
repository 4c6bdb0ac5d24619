"""From a message to tool calls: the model chooses, among calls that the message can support."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from langchain_core.language_models import BaseChatModel

from sitr.agent.prompts import OPENING, user_turn
from sitr.agent.reading import Offer, Reading
from sitr.regulations.answers import is_legal_question
from sitr.regulations.references import find_references
from sitr.saudi.text import fold
from sitr.tools import TOOLS

_ASKS_WHY = re.compile(r"\b(why|reasons?|justif\w+|explain|لماذا|ليش|ليه|سبب|اشرح|برر)\b")
_ASKS_OF_RESULT = re.compile(
    r"\b(preview|sample|unique|risky?|cost|los[est]+|how many|look like|dry run|the plan"
    r"|معاينه|عاين|عينه|فريد\w*|(ال)?خطر|(ال)?مخاطر|تكلفه|يضيع|نخسر|كم (شخص|صف|عدد))\b"
)
_CHANGING_TOOLS = ("update_classification", "update_thresholds", "classify_columns")


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]


class Choice(NamedTuple):
    """One decision: the words to decide on, and the calls on offer."""

    words: str
    offers: list[Offer]
    # What the words plainly ask for, if anything. It is the answer when there is no model.
    plain: Offer | None


def decide(message: str, reading: Reading, model: BaseChatModel | None) -> list[Call]:
    calls = []
    for choice in _choices(message, reading):
        calls += _ask(model, choice) if model else _without_model(choice)
    return calls


def _choices(message: str, reading: Reading) -> Iterator[Choice]:
    subject: dict[str, list[Any]] = {"columns": [reading.columns]} if reading.columns else {}
    explain = Offer("query_regulations", subject | {"question": [message]})
    preview = Offer("preview_release", {name: [v] for name, v in reading.thresholds.items()})
    for words, change in reading.changes:
        yield Choice(words, [change, explain, preview], change)
    if reading.changes or reading.unclear:
        return
    offers, text = [explain, preview], fold(message)
    if _ASKS_WHY.search(text) or find_references(message).stored:
        yield Choice(message, offers, explain)
    elif _ASKS_OF_RESULT.search(text) or (reading.is_question and reading.thresholds):
        yield Choice(message, offers, preview)
    elif reading.is_question and (reading.columns or is_legal_question(message)):
        yield Choice(message, offers, explain)
    else:
        yield Choice(message, [*offers, Offer("execute_pipeline", {"confirmed": [True]})], None)


def _without_model(choice: Choice) -> list[Call]:
    if choice.plain is None or (arguments := choice.plain.only_arguments) is None:
        return []
    return [Call(choice.plain.tool, arguments)]


def _ask(model: BaseChatModel, choice: Choice) -> list[Call]:
    bound = model.bind_tools(
        [_schema(offer) for offer in choice.offers], tool_choice="any" if choice.plain else "auto"
    )
    answer = bound.invoke(
        [*OPENING, user_turn(choice.words, choice.plain.tool if choice.plain else None)]
    )
    calls = [Call(call["name"], call["args"]) for call in answer.tool_calls]
    return [call for call in calls if _is_allowed(call, choice)]


def _is_allowed(call: Call, choice: Choice) -> bool:
    """A grammar keeps our own model to the offers. This holds for any other."""
    if call.name in _CHANGING_TOOLS:
        return any(offer.allows(*call) for offer in choice.offers)
    return call.name in TOOLS


def _schema(offer: Offer) -> dict[str, Any]:
    return {
        "name": offer.tool,
        "description": TOOLS[offer.tool].description,
        "parameters": {
            "type": "object",
            "properties": {name: {"enum": values} for name, values in offer.choices.items()},
            "required": list(offer.choices),
            "additionalProperties": False,
        },
    }

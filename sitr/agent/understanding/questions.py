"""From a question to the call that answers it."""

import re
from typing import Any, NamedTuple

from sitr.agent.definitions import definition_of
from sitr.agent.state import ToolCall
from sitr.agent.understanding.classifier import chances
from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.judging import Judged
from sitr.agent.understanding.requests import Requests
from sitr.agent.understanding.settings import supposed_thresholds
from sitr.agent.understanding.treatments import ROLE_OF
from sitr.language import Text
from sitr.regulations.references import find_references

_ABOUT = {
    Intent.ASK_UNIQUE: "unique",
    Intent.ASK_RISK: "risk",
    Intent.ASK_LOSS: "loss",
    Intent.WHAT_IF: "loss",
    Intent.ASK_SIZE: "size",
    Intent.ASK_PLAN: "plan",
    Intent.ASK_COLUMN: "columns",
    Intent.PREVIEW: "result",
}
_OF_LAW = re.compile(
    r"\b(?:pdpl|sama|sdaia|pci|gdpr|law|legal\w*|regulat\w+|article|ساما|سدايا|\w{0,2}نظاما?"
    r"|\w{0,2}لايحه|\w{0,2}ماده|\w{0,2}قانون\w*)\b"
)
_OF_IT = re.compile(
    r"^\W*(?:\w+ )?(?:why|ليش|ليه|لماذا)(?: \w+)?\W*$|\b(?:it|them|that|this) ?(?:column|one|\w+ed|kept|\?|$)"
    r"|\b(?:ليش|ليه|لماذا) \w+(?:ه|ها)\b|هذا العمود"
)
_TREATMENT_SAID = re.compile(
    r"remov|drop|delet|without|keep|kept|generaliz|hash|pseudonym|token|حذف|شل|شيل|بدون|ابق|عمم|رمز"
)


class Answer(NamedTuple):
    calls: list[ToolCall]
    focus: Any = None
    say: Text | None = None


def answer_to(question: Judged, masked: str, requests: Requests) -> Answer:
    intent, text = question.intent, question.text
    columns = list(dict.fromkeys(n for m in requests.marked.mentions(text) for n in m.columns))
    if not columns and _OF_IT.search(text):
        columns = list(requests.spoken_of or requests.focus["columns"])
    of_law = bool(_OF_LAW.search(text) or find_references(masked).stored)
    if intent is Intent.HELP and not of_law:
        return Answer([], {})
    if intent is Intent.DEFINE and not of_law and (definition := definition_of(text)):
        return Answer([], {}, definition)
    if intent not in _ABOUT or of_law:
        about = {"columns": columns} if columns else {}
        return Answer(
            [ToolCall(name="query_regulations", arguments=about | {"question": masked})], {}
        )
    arguments: dict[str, Any] = {"about": _ABOUT[intent]}
    supposed = supposed_thresholds(text)
    if supposed and intent in (Intent.ASK_SIZE, Intent.ASK_PLAN, Intent.ASK_COLUMN):
        arguments["about"] = "loss"
    elif columns and intent in (Intent.ASK_SIZE, Intent.ASK_PLAN, Intent.ASK_COLUMN):
        arguments = {"about": "columns", "columns": columns}
    elif columns and _TREATMENT_SAID.search(text):
        role = next(ROLE_OF[likely] for likely in chances(text) if likely in ROLE_OF)
        arguments |= {"columns": columns, "role": role.value}
    focus = {"supposed": supposed, "setting": [*supposed][-1]} if supposed else {}
    return Answer([ToolCall(name="preview_release", arguments=arguments | supposed)], focus)

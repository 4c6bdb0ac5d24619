"""From a question to the call that answers it."""

import re
from typing import Any, NamedTuple

from sitr.agent.state import ToolCall
from sitr.agent.understanding.classifier import chances
from sitr.agent.understanding.cues import cues_of
from sitr.agent.understanding.forms import is_question
from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.judged import Belief, Judged
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.requests import Requests
from sitr.agent.understanding.settings import supposed_thresholds
from sitr.agent.understanding.treatments import ROLE_OF
from sitr.language import Text
from sitr.regulations.answering.answers import is_legal_question
from sitr.regulations.answering.references import find_references
from sitr.tools.manual import entry_for

_ABOUT = {
    Intent.ASK_UNIQUE: "unique",
    Intent.ASK_RISK: "risk",
    Intent.ASK_LOSS: "loss",
    Intent.WHAT_IF: "loss",
    Intent.ASK_SIZE: "size",
    Intent.ASK_PLAN: "plan",
    Intent.ASK_COLUMN: "plan",
    Intent.PREVIEW: "result",
}
_ENOUGH, _CLEAR = 0.2, 0.85
_TAG = re.compile(r"(?:correct|right|true|صح|صحيح)\?")
_OF_THIS_TABLE = {*_ABOUT, Intent.WHY, Intent.DEFINE, Intent.HELP}
_TO_SITR = re.compile(rf"\b(?:you|please|pls|تقدر\w*|ممكن|يمكنك|بامكانك|تستطيع\w*)\b|{MARK}")
_OF_LAW = re.compile(
    r"\b(?:pdpl|sama|sdaia|pci|gdpr|law|legal\w*|regulat\w+|article|ساما|سدايا|\w{0,2}نظاما?"
    r"|\w{0,2}لايحه|\w{0,2}ماده|\w{0,2}قانون\w*)\b"
)
_OF_IT = re.compile(
    r"^\W*(?:\w+ )?(?:why|ليش|ليه|لماذا)(?: \w+)?\W*$|\b(?:it|them|that|this) ?(?:column|one"
    r"|\w+ed|kept|\?|$)"
    r"|\b(?:ليش|ليه|لماذا) \w+(?:ه|ها)\b|هذا العمود"
)
_TREATMENT_SAID = re.compile(
    r"remov|drop|delet|without|keep|kept|generaliz|hash|pseudonym|token|حذف|شل|شيل|بدون|ابق|عمم|رمز"
)


class QuestionCalls(NamedTuple):
    calls: list[ToolCall]
    focus: Any = None
    say: Text | None = None


def is_for_the_law(masked: str, clauses: list[Judged], changing: list[Judged]) -> bool:
    """ "Can we store the CVV if it is encrypted?" reads much like a request, and is none."""
    text = " ".join(clause.text for clause in clauses)
    if _TAG.fullmatch(clauses[-1].text if clauses else "") and not re.search(
        rf"{MARK}|\bk\b", text
    ):
        return True
    if any(_is_an_order(clause) for clause in changing) or supposed_thresholds(text).keys() & {
        *"lt"
    }:
        return False
    if find_references(masked).stored:
        return True
    if not (asked := [c for c in clauses if is_question(c.text) or c.intent is Intent.LAW]):
        return False
    if any(c.intent in _OF_THIS_TABLE and c.chance >= _CLEAR for c in asked):
        return False
    # "Can I send it to Egypt?" asks for leave, and names no recipient.
    if _OF_LAW.search(text) or asked[-1].intent is Intent.RECIPIENT:
        return True
    return not re.search(r"\b[klt]\b", text) and is_legal_question(masked)


def _is_an_order(clause: Judged) -> bool:
    if is_question(clause.text):
        return (
            bool(_TO_SITR.search(clause.text))
            and clause.explicit
            and not _OF_LAW.search(clause.text)
        )
    return clause.belief is Belief.SURE and (clause.explicit or clause.chance >= _CLEAR)


def answer_to(question: Judged, masked: str, requests: Requests) -> QuestionCalls:
    intent, text = question.intent, question.text
    columns = list(dict.fromkeys(n for m in requests.marked.mentions(text) for n in m.columns))
    if not columns and _OF_IT.search(text):
        columns = list(requests.spoken_of or requests.focus["columns"])
    of_law = bool(_OF_LAW.search(text) or find_references(masked).stored)
    if question.belief is Belief.UNSURE and not of_law and not _asks_why(text):
        likely = chances(text)
        if sum(likely[each] for each in _ABOUT) >= max(_ENOUGH, likely[Intent.LAW] * 0.8):
            intent = max(_ABOUT, key=likely.__getitem__)
    if intent is Intent.HELP and not of_law:
        return QuestionCalls([], {})
    if intent is Intent.DEFINE and not of_law and entry_for(masked):
        return QuestionCalls([ToolCall(name="explain_sitr", arguments={"question": masked})], {})
    if intent not in _ABOUT or of_law:
        about = {"columns": columns} if columns else {}
        return QuestionCalls(
            [ToolCall(name="query_regulations", arguments=about | {"question": masked})], {}
        )
    arguments: dict[str, Any] = {"about": _ABOUT[intent]}
    supposed = supposed_thresholds(text)
    if supposed and intent in (Intent.ASK_SIZE, Intent.ASK_PLAN, Intent.ASK_COLUMN):
        arguments["about"] = "loss"
    elif columns and intent in (Intent.ASK_SIZE, Intent.ASK_PLAN, Intent.ASK_COLUMN):
        return QuestionCalls(profiles_of(columns), {})
    elif intent is Intent.ASK_SIZE:
        return QuestionCalls([ToolCall(name="describe_data", arguments={})], {})
    elif columns and _TREATMENT_SAID.search(text):
        role = next(ROLE_OF[likely] for likely in chances(text) if likely in ROLE_OF)
        arguments |= {"columns": columns, "role": role.value}
    focus = {"supposed": supposed, "setting": [*supposed][-1]} if supposed else {}
    return QuestionCalls([ToolCall(name="preview_release", arguments=arguments | supposed)], focus)


def profiles_of(columns: list[str]) -> list[ToolCall]:
    return [
        ToolCall(name="describe_data", arguments={"measure": "profile", "column": name})
        for name in columns
    ]


def _asks_why(text: str) -> bool:
    return any("why" in cues_of(word) for word in re.findall(r"\w+", text))

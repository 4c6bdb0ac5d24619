"""The fixed phrases that take a remedy, and questions about who could be found."""

import re
from dataclasses import replace

from sitr.agent.state import ToolCall
from sitr.agent.understanding.forms import is_question
from sitr.agent.understanding.reading import Reading
from sitr.agent.understanding.spelling import normalized

_REMEDY = re.compile(
    r"(?:(?:please|ok|yes|نعم|طيب)\W+)?(?:(?:apply|use|take|طبق|اعتمد|استخدم)ي? )?(?:the )?"
    r"(?:remedy|(?:ال)?حل) (?:number |no\.? |رقم |#)?(\d{1,2})(?:\W+please)?[.! ]*"
)
_FINDING = re.compile(
    r"\b(?:re-?identif\w+|singled? (?:\w+ ){0,2}out|remedies|the risk\W*$"
    r"|(?:someone|anyone|anybody|somebody|attacker|they|vendor|recipient|competitor)\b.*"
    r"\b(?:(?:tell|work out|figure out|know) who|(?:find|identify|recogni[sz]e|trace|pick out)"
    r" (?:\w+ ){0,2}(?:customer|client|pe(?:rson|ople)|patient|employee|individual"
    r"|\w+(?:one|body)))"
    r"|rounding (?:\w+ )?help|(?:holds?|has|with) (?:the )?(?:earlier|previous|last month)"
    r"|be (?:found|identified|recogni[sz]ed|traced)"
    r"|(?:احد|شخص|مهاجم|المورد|المستلم|يمكن|ممكن|يقدر\w*|يستطيع\w*)\b.*"
    r"\b(?:يعرف\w*|يتعرف\w*|التعرف|يميز\w*|تمييز|يحدد\w*|يوصل\w*|يصل|يكشف\w*|يلاقي|يلقي|يجد)\b.*"
    r"(?:عميل|عملا|شخص|اشخاص|مريض|مرضي|موظف|هويه|صاحب|احد)|ينعرف|اعاده التعرف|الحلول|الخطر\W*$)"
)
_KNOWS = {
    "earlier_releases": r"\b(?:earlier|previous|last month)|سابق|الشهر الماضي",
    "two_rows": r"\b(?:two|2|a few|a couple|several)\b"
    r"|\b\w{0,2}(?:عمليتين|عمليتان|سجلين|صفين|زيارتين|معاملتين|حركتين)",
    "one_row": r"\b(?:one|single|a) (?:purchase|row|record|visit|transaction|payment|claim)"
    r"|\bواحده?\b",
}
_OF_LAW = re.compile(r"\b(?:pdpl|sama|law|legal\w*|allowed|article|\w{0,2}(?:نظام\w?|ماده|يجوز))\b")


def about_risk(message: str, reading: Reading) -> Reading:
    text = normalized(message).strip()
    if taken := _REMEDY.fullmatch(text):
        call = ToolCall(name="apply_remedy", arguments={"number": int(taken[1])})
    elif _asks_about_risk(text, reading):
        knows = [{"knows": name} for name, words in _KNOWS.items() if re.search(words, text)]
        call = ToolCall(name="assess_risk", arguments=knows[0] if knows else {})
    else:
        return reading
    return replace(reading, calls=[call], doubted=False, say=None, asks=False, by="rules")


def _asks_about_risk(text: str, reading: Reading) -> bool:
    """A change that she surely asked for stands, and so does a trial of other settings."""
    if reading.calls == [ToolCall(name="preview_release", arguments={"about": "risk"})]:
        return True
    is_changed = any(call["name"].startswith("update") for call in reading.calls)
    is_supposed = any(call["arguments"].keys() & {*"klt", "role"} for call in reading.calls)
    if (is_changed or is_supposed) and not reading.doubted:
        return False
    is_why = text.startswith(("why", "لماذا", "ليش"))
    return bool(
        is_question(text) and _FINDING.search(text) and not (is_why or _OF_LAW.search(text))
    )

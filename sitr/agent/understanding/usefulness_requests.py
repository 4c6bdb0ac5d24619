"""The fixed phrases about what the release is good for, its outcome and its seasons."""

import re
from dataclasses import replace

from sitr.agent.state import ToolCall
from sitr.agent.understanding.forms import is_question
from sitr.agent.understanding.marking import MARK, Marked
from sitr.agent.understanding.reading import Reading
from sitr.plan.plan import Plan
from sitr.tools.assess_usefulness import keeping_seasons

_END = r"(?:\W+(?:please|لو سمحت))?[.! ]*"
_WEEKS = re.compile(
    r"(?:shift (?:the dates )?by (?:up to|at most) (\d{1,2}) (?:whole )?weeks"
    rf"|اجعل اقصي ازاحه بالاسابيع (\d{{1,2}})){_END}"
)
_MONTHS = re.compile(rf"(?:release the dates by month|سلم التواريخ بالشهر){_END}")
_THE_OUTCOME = r"(?:the )?(?:outcome|target)(?: column)?|عمود (?:النتيجه|الهدف)"
_OUTCOME = re.compile(
    rf"(?:(?:set )?(?:{_THE_OUTCOME}) (?:is |to |هو )?{MARK}"
    rf"|{MARK} (?:is|هو) (?:{_THE_OUTCOME})){_END}"
)
_SEASONS = re.compile(
    r"\b(?:season\w*|trends?|peaks?|ramadan|hajj|weekends?|weekdays?|(?:week|month)ly pattern\w*"
    r"|\w{0,3}(?:موسم\w*|مواسم|اتجاهات|ذروه|رمضان)|نهايه الاسبوع)\b"
)
_NEEDS = re.compile(
    r"\b(?:needs?|wants?|keep|preserve|\w{0,2}حتاج\w*|[نيا]بغي|[نيا]ريد\w*|احفظ|حافظ)\b"
)
_USEFUL = re.compile(
    r"\b(?:useful\w*|usable|utility|good (?:enough )?for|distribution|correlat\w+|predict\w*"
    r"|\w{0,2}(?:[يت]نفع|[يت]صلح|مفيد\w?|فايده|توزيع|تنبو)\w{0,2})\b"
)
_PREDICT = re.compile(r"predict|model|تنبو|نموذج")
_OF_LAW = re.compile(
    r"\b(?:why|pdpl|sama|law|legal\w*|article|لماذا|ليش|\w{0,2}(?:نظام|ماده|يجوز))\b"
)


def about_usefulness(message: str, plan: Plan, reading: Reading) -> Reading:
    marked = Marked(message, plan)
    text = marked.text.strip()
    named = [mention.columns[0] for mention in marked.mentions(text) if mention.whole]
    if weeks := _WEEKS.fullmatch(text):
        tool, arguments = keeping_seasons(plan, int(weeks[1] or weeks[2]))
    elif _MONTHS.fullmatch(text) and keeping_seasons(plan, None)[1]["columns"]:
        tool, arguments = keeping_seasons(plan, None)
    elif _OUTCOME.fullmatch(text) and named:
        tool, arguments = "update_thresholds", {"outcome": named[0]}
    elif _OF_LAW.search(text) or _is_settled(reading):
        return reading
    elif _SEASONS.search(text) and (is_question(text) or _NEEDS.search(text)):
        tool, arguments = "assess_usefulness", {"about": "seasons"}
    elif _USEFUL.search(text) and is_question(text):
        tool, arguments = "assess_usefulness", {"columns": named} if named else {}
        if named and _PREDICT.search(text) and plan.columns[named[-1]].can_be_outcome:
            arguments = {"outcome": named[-1]}
    else:
        return reading
    call = ToolCall(name=tool, arguments=arguments)
    # "It is for research, and they need the seasons" says two things.
    told = [each for each in reading.calls if _tells_the_purpose(each) and not is_question(text)]
    calls = [*told, call] if tool == "assess_usefulness" and not reading.doubted else [call]
    return replace(reading, calls=calls, doubted=False, say=None, asks=False, by="rules")


def _tells_the_purpose(call: ToolCall) -> bool:
    fields = call["arguments"].keys()
    return call["name"] == "update_thresholds" and fields <= {"purposes", "scope", "abroad"}


def _is_settled(reading: Reading) -> bool:
    """A change that she surely asked for stands, and so does a trial of other settings."""
    return not reading.doubted and any(
        call["arguments"].keys() & {*"klt", "role"}
        or not (
            call["name"] in ("preview_release", "query_regulations", "describe_data")
            or _tells_the_purpose(call)
        )
        for call in reading.calls
    )

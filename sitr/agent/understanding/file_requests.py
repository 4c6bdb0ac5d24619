"""Requests to read the file another way, which start the analysis again."""

import re
from collections.abc import Iterable
from typing import Any

from sitr.agent.state import State
from sitr.tables.options import ReadOptions
from sitr.tables.questions import (
    EXCLUDE_HIDDEN,
    FILL_OUTLINE,
    HEADERLESS,
    INCLUDE_HIDDEN,
    KEEP_OUTLINE,
    PAD_SHORT_ROWS,
    SKIP_BAD_ROWS,
    header_at,
    measurement,
    skip_column,
)
from sitr.text.words import fold

_SHEET = re.compile(
    r"(?:please )?(?:use|read|open|switch to|استخدم|اقرأ|افتح) (?:the )?"
    r"(?:(?:sheet|الورقة|ورقة) (?P<after>.+?)|(?P<before>.+?) sheet)[.!]?",
    re.IGNORECASE,
)
_LEAVE = (
    r"(?:leave|skip|drop|ignore|exclude|remove|omit)(?: out)?|(?:don'?t|do not) (?:include|release)"
    r"|استبعد|تجاهل|تخط|احذف|لا تضمن|بدون"
)
_INCLUDE = r"include|release|read|ضمن|ادرج|ادخل|اضف|اقرا"
_ROW = r"(?:rows?|lines?|(?:ال)?(?:صف|صفوف|صفين|سطر))"
_THAT = r"(?:(?:those|these|such|that|this|the|bad|short|هذه|هذا|تلك|ذلك) )*"
_HIDDEN = r"(?:what is |what's |everything |the |all )*hidden(?: ones| rows and columns)?|المخفيه?"
_HIDDEN_PART = r"(?:the )?hidden (?:rows?|columns?)|(?:الصفوف|الاعمده|العمود) المخفيه?"
_BLANKS = _THAT + r"(?:blanks|(?:blank|empty) cells|الفراغات|الخلايا الفارغه)"
_HEADER = r"(?:the )?(?:headers?|header row|column names)|(?:صف )?(?:ال)?(?:عناوين|عنوان|ترويسه)"
_SPAN = rf"(?:the )?(?:{_ROW} )?(\d{{1,6}})(?: ?(?:-|to|and|الي|و) ?(\d{{1,6}}))?(?: {_ROW})?"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "الاول": 1, "الثاني": 2, "الثالث": 3}
_COURTESY = r"(?:yes|ok|okay|please|just|thanks|نعم|طيب|لو سمحت|شكرا)"
_AROUND = re.compile(rf"^\W*(?:{_COURTESY}\W+)*|(?:\W+{_COURTESY})*[\s.!\"'”»]*$")

_HEADER_AT = re.compile(
    rf"(?:{_HEADER})(?: (?:is|are|in|on|at|هو|هي|في))* {_SPAN}"
    rf"|(?:use )?{_SPAN} (?:is|are|as|has|holds|هو|هي|فيه) (?:{_HEADER})"
)
_HEADERLESS = re.compile(
    rf"(?:(?:there is |there's |there are |it has |the file has )?no"
    rf"|لا يوجد|لا توجد|ما فيه?|بدون|بلا|ليس فيه) (?:{_HEADER})"
)


def _doing(verbs: str, objects: str) -> str:
    return rf"(?:{verbs})(?:ها|ه| them| it| (?:{objects}))?(?: out| too)?"


# Other words for the choices of an open question, by their flags.
_OTHER_WORDS = {
    SKIP_BAD_ROWS.flag: _doing(_LEAVE, _THAT + _ROW),
    PAD_SHORT_ROWS.flag: _doing("fill|pad|املا|اكمل", _THAT + _ROW) + "(?: with blanks| بفراغات)?",
    EXCLUDE_HIDDEN.flag: _doing(_LEAVE, f"{_HIDDEN}|{_HIDDEN_PART}"),
    INCLUDE_HIDDEN.flag: _doing(_INCLUDE, _HIDDEN),
    FILL_OUTLINE.flag: _doing("fill|copy|املا|اكمل|عبي", _BLANKS)
    + "(?: down| in| from above| من فوق| من الاعلي)?"
    + r"|(?:they )?belong to the (?:row|person) above|(?:the )?same person|نفس الشخص",
    KEEP_OUTLINE.flag: _doing("leave|keep|اترك|خل|خلي", _BLANKS)
    + "(?<! out)(?: blank| empty| as they are| فارغه| فاضيه| كما هي)?",
    skip_column("").flag: _doing(_LEAVE, _THAT + "(?:column|العمود)"),
    measurement("").flag: r"(?:they are |they're |هي |هذه )?(?:measurements|not keys|قياسات)",
}


def options_tried(state: State) -> ReadOptions:
    """Those of the reading that stopped at a question, or else those of the table in hand."""
    unread = state.get("unread")
    return ReadOptions().given(unread["answers"] if unread else state)


def rereading(message: str, state: State) -> ReadOptions | None:
    """How the file is to be read now. None if the message asks for no change."""
    plan, options = state.get("plan"), options_tried(state)
    if (sheet := _SHEET.fullmatch(message)) and (not plan or plan["sheet"]):
        # What was said of one sheet's rows is not true of another's.
        return ReadOptions(sheet=(sheet["after"] or sheet["before"]).strip("\"'“”«»"))
    text = _AROUND.sub("", fold(message))
    change = _chosen(text, state) or _about_header(text)
    return options.given(change) if change else None


def _chosen(text: str, state: State) -> dict[str, Any] | None:
    """Loose words count only while the question is open: later, "drop them" is about columns."""
    unread = state.get("unread")
    for words, flag, change in unread["choices"] if unread else ():
        if _says(text, words) or re.fullmatch(_OTHER_WORDS.get(flag, "(?!)"), text):
            return change
    standing = (EXCLUDE_HIDDEN, INCLUDE_HIDDEN, PAD_SHORT_ROWS, FILL_OUTLINE)
    return next((choice.change for choice in standing if _says(text, choice.say)), None)


def _says(text: str, wordings: Iterable[str]) -> bool:
    return any(text.replace("the ", "") == fold(words).replace("the ", "") for words in wordings)


def _about_header(text: str) -> dict[str, Any] | None:
    if _HEADERLESS.fullmatch(text):
        return HEADERLESS.change
    numbered = " ".join(str(_ORDINALS.get(word, word)) for word in text.split())
    if not (match := _HEADER_AT.fullmatch(numbered)):
        return None
    lines = sorted(int(number) for number in match.groups() if number)
    return header_at(lines[0], lines[-1]).change if lines[0] else HEADERLESS.change

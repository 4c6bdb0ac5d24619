"""Requests for fewer rows: conditions, a share of the people, or neither any more."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from sitr.agent import replies
from sitr.agent.state import Focus, ToolCall
from sitr.agent.understanding import forms
from sitr.agent.understanding.numbers import in_digits
from sitr.agent.understanding.reading import Reading
from sitr.agent.understanding.row_conditions import conditions_in
from sitr.agent.understanding.row_words import FILLER, KEEP, LEAVE, PEOPLE, ROWS, Scanner
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.text.words import fold

_MOST_PIECES = 12
_BETWEEN_PIECES = re.compile(
    r"(?=[;؛\n]|[.!?؟]\s|[,،](?!\d{3})|\s(?:and|but|then|because|since (?:we|they|it)|ثم|لان|لأن)\b"
    r"|\sو)",
    re.IGNORECASE,
)
_REASON = re.compile(r"\W*(?:because|since|لان|لأن)", re.IGNORECASE)
_NOUN = rf"(?:{PEOPLE}|{ROWS})"
_AROUND = rf"(?:(?:{FILLER}|{KEEP}|{_NOUN}|random(?:ly)?|at random|عشوايي\w*|take|خذ|\W)\s*)*+"
_FORMULA = re.compile(
    rf"(?:(?P<leave>leave out|استبعد)|keep only|ابق فقط) (?:the )?{_NOUN} (?:where|التي فيها) "
    r"(?P<rest>.+)"
)
_IS = ("is", "=", "يساوي", "تساوي")
_SHARES = {"half": 50, "نص": 50, "نصف": 50, "quarter": 25, "ربع": 25, "third": 33, "ثلث": 33}
_A_SAMPLE = r"sampl(?:e|ing)|و?(?:ال|ب)?عينه"
_SHARE = re.compile(
    rf"(?P<percent>\d+(?:\.\d+)?)%|\b(?P<word>{'|'.join(_SHARES)})\b|\b1 in (?P<one_in>[1-9]\d*)"
)
_FILTERS = r"(?:row )?(?:filters?|filtering|conditions?)|(?:ال)?(?:فلتر|فلاتر|تصفيه|شرط|شروط)"
_UNDOING = re.compile(
    rf"\b(?:remove|clear|drop|delete|cancel|stop|no(?: more)?|turn off|do not|don'?t"
    rf"|و?(?:الغ|الغي|احذف|ازل|شيل|امسح|بدون))(?: the| all| that| كل)* "
    rf"(?:(?P<column>\w+) )?(?:(?P<sample>{_A_SAMPLE})|{_FILTERS})\b"
)
_EVERYONE = re.compile(
    rf"(?:send|keep|include|ارسل|ابغي|ابي|رجع) (?:everyone|everybody|(?:all|كل) (?:the )?{_NOUN})"
    r"(?: again)?"
)
# A request about rows, whether or not it can be read; unless it is about a setting.
_ABOUT_ROWS = re.compile(
    rf"\b(?:{LEAVE}|(?<!have )(?<!are )(?:only|just)|فقط|بس)"
    rf"(?: \w+){{0,2}} {_NOUN} (?:who|whose|where|with|without"
    r"|in|from|under|over|above|below|aged|older|younger|before|after|that|اللي|الذين|التي|من|في"
    rf"|تحت|فوق|قبل|بعد)\b|^only (?:the )?(?:\w+ )?{_NOUN}$|^(?:\w+ )?{_NOUN} \w+ (?:فقط|بس)$"
    rf"|\b(?:{LEAVE})(?: \w+){{0,3}} (?:under|over)[ -]\d+s\b"
    r"|^(?:keep |send )?only (?:the )?(?:last|past|latest) \d* ?(?:days|weeks|months|years)\b"
)
_ABOUT_SETTINGS = re.compile(
    r"%|(?<!')\b(?:[klt]|groups?|class\w*|suppress\w*|unique|rare|risk|fit|at most|max\w*|limit"
    r"|order|columns?|generali\w*|عمم|look\w*|share|identif\w*"
    r"|\w*(?:مجموع|فريد|نادر|خطر|نسب|عمود|ترتيب|حجب|اقصي)\w*)\b"
)
_SAY_IT_PLAINLY = Text(
    "That seems to be about which rows to send, but I could not tell the column and the value, so "
    "I have changed nothing. Name one condition at a time, as in “leave out rows where COLUMN is "
    "VALUE” or “keep only rows where COLUMN >= VALUE”. To name people, use the Rows tab or a plan.",
    "يبدو أن طلبك عن الصفوف التي تُرسل، لكني لم أتبيّن العمود والقيمة، فلم أغيّر شيئًا. اذكر شرطًا "
    "واحدًا في كل مرة، مثل «استبعد الصفوف التي فيها العمود يساوي القيمة». ولتحديد أشخاص بعينهم "
    "استخدم تبويب «الصفوف» أو ملف الخطة.",
)


class RowRequests(NamedTuple):
    calls: list[ToolCall]
    # The words that are about something else.
    rest: str
    unclear: bool

    @property
    def leaves_more(self) -> bool:
        return not self.unclear and (not self.calls or bool(re.search(r"\w", self.rest)))

    def beside(self, other: Reading | None, focus: Focus, message: str) -> Reading:
        """Together with the reading of the rest."""
        if self.unclear:
            return Reading(focus, say=_SAY_IT_PLAINLY, asks=True, by="rules")
        other, text = other or Reading(focus, by="rules"), fold(message)
        if not self.calls or (other.asks and other.focus["open"]):
            return other
        # Half of a request is worse than a question.
        unread = other.asks and other.say != replies.NOT_APPROVAL and not _REASON.match(self.rest)
        doubted = other.doubted or unread or forms.supposes(text) or forms.is_hearsay(text)
        return replace(other, calls=self.calls + other.calls, doubted=doubted, say=None, asks=False)


def row_requests(message: str, plan: Plan, table: Callable[[], pl.DataFrame]) -> RowRequests:
    pieces, scanner = _BETWEEN_PIECES.split(message), Scanner(plan, table)
    whole = fold(message)
    if exact := _spelt_out(whole, scanner):
        return RowRequests([ToolCall(name="filter_rows", arguments={"rows": [exact]})], "", False)
    if len(pieces) > _MOST_PIECES or forms.opens_a_question(whole) or forms.only_tries(whole):
        return RowRequests([], message, False)
    calls, rest, unclear, start = [], "", False, 0
    while start < len(pieces):
        for end in range(len(pieces), start, -1):
            text = in_digits(fold("".join(pieces[start:end]).replace("’", "'"))).strip(" .,،;؛!")
            if not forms.opens_a_question(text) and (found := _arguments(text, scanner)):
                calls.append(ToolCall(name="filter_rows", arguments=found))
                break
        else:
            about_rows = _ABOUT_ROWS.search(text) or found == {}
            unclear |= bool(about_rows and not _ABOUT_SETTINGS.search(text))
            rest += pieces[start]
        start = end
    return RowRequests(calls, rest, unclear)


def _spelt_out(text: str, scanner: Scanner) -> dict[str, str] | None:
    """A header and a value as the file has them, which may hold any words, even a question."""
    if (said := _FORMULA.fullmatch(text)) is None:
        return None
    cells = ((name, cell) for name, own in scanner.values.items() for cell in own)
    for name, cell in cells:
        if said["rest"] in (f"{fold(name)} {verb} {fold(cell)}" for verb in _IS):
            return {"column": name, "op": "!=" if said["leave"] else "=", "value": cell}
    return None


def _arguments(text: str, scanner: Scanner) -> dict[str, Any] | None:
    """Empty if it is a request for fewer rows that no conditions express."""
    if _EVERYONE.fullmatch(text) and scanner.plan.selects:
        return {"remove_all": True, "sample": None}
    if undoing := _UNDOING.search(text):
        return _undone(undoing, scanner)
    if share := _share(text):
        return {"sample": share}
    if not re.search(rf"\b(?:{KEEP}|{LEAVE})\b", text):
        return None
    # المدينة is a column and a city.
    orders = (False, True) if re.search(rf"\b{_NOUN}\b", text) else (False,)
    readings = [conditions_in(words, scanner) for o in orders if (words := scanner.scan(text, o))]
    if rows := next(filter(None, readings), None):
        return {"rows": rows}
    return {} if [] in readings else None


def _share(text: str) -> float | None:
    """Of the people who are kept. "Drop 10% of the rows" is about the limit on suppression."""
    if (said := _SHARE.search(text)) is None:
        return None
    share = float(said["percent"] or _SHARES.get(said["word"]) or 100 / int(said["one_in"])) / 100
    around, leaves = re.subn("leave out|exclude|استبعد", "", text.replace(said[0], " ", 1))
    around, samples = re.subn(_A_SAMPLE, "", around)
    if not re.fullmatch(_AROUND, around):
        return None
    if leaves:
        return round(1 - share, 12) if re.search(PEOPLE, around) else None
    sends = re.search(rf"\b(?:{KEEP}|send|share|give|ارسل\w*)\b", text)
    is_of_rows = re.search(rf"\b(?:{_NOUN}|data|file|البيانات|الملف)\b", text)
    return round(share, 12) if samples or (sends and is_of_rows) else None


def _undone(undoing: re.Match[str], scanner: Scanner) -> dict[str, Any] | None:
    text = undoing.string
    found = scanner.scan(
        f"{text[: undoing.start()]} {undoing['column'] or ''} {text[undoing.end() :]}"
    )
    if found is None or any(word.sort != "column" for word in found):
        return None
    if undoing["sample"]:
        return {"sample": None} if scanner.plan.sample else None
    names = {name for word in found for name in word.columns}
    named = [each.model_dump(mode="json") for each in scanner.plan.rows if each.column in names]
    return {"remove": named} if names else {"remove_all": True}

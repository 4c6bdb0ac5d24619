"""The words of a request for fewer rows. One with any other word in it is not read as such."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

import polars as pl

from sitr.agent.understanding.columns import ColumnFinder
from sitr.agent.understanding.spelling import stems
from sitr.anonymization.selection.sealing import identifies
from sitr.anonymization.selection.spellings import spelling_of
from sitr.plan.plan import Plan
from sitr.saudi.calendars import find_month, is_hijri
from sitr.text.words import fold

_SEND = r"send|share|include|release|give|want|need"
_ONLY = (
    r"only|just|(?:limit|restrict|filter)(?: \w+){0,2} to|filter(?! out)|فقط|بس|[اي]قتصر|اكتف\w?"
)
KEEP = rf"{_ONLY}|keep|ابق|خلي?"
LEAVE = (
    r"(?:leave|filter|take) out|exclude|remove|drop|delete|omit|skip|without|except|apart from"
    r"|get rid of|no(?= \w+ (?:under|over|from|in)\b)"
    r"|not be (?:sent|included|shared)|excluded|removed|left out"
    r"|[ان]?ستبعد\w*|استبعاد|[ان]حذف|[ن]?شيل|استثن\w*|باستثناء|بدون|(?:ما ?)?عدا|الا"
    rf"|(?:not|\w+n'?t|never)(?: \w+ to)? (?:{_SEND})"
    r"|(?:لا|ما) ?(?:[نتا]رسل\w*|[ان]بغي|[ان]بي|[ان]ريد)(?: [ان]رسل)?"
)
PEOPLE = (
    r"(?:every|any)(?:one|body)|people|persons|those|staff|(?:customer|client|patient|employee"
    r"|member|user|student)s|(?:ال|لل|ل)?(?:عملاء|زباين|مرضي|موظفين|موظفي|اشخاص|ناس"
    r"|طلاب|سكان|اهل)|كل من|اللي|الذين"
)
ROWS = (
    r"(?:row|record|transaction|purchase|payment|visit|claim|admission|order|case|entrie)s"
    r"|(?:ال|ب)?(?:صفوف|سجلات|عمليات|معاملات|زيارات|مطالبات|حالات|مشتريات)"
)
FILLER = (
    rf"(?:{_SEND}|please|pls|can|could|would|you|we|i|should|must|let'?s|like|to|them|us|me|the|a|an"
    r"|all|of|in|at|on|for|with|who|whose|which|that|is|are|was|has|have|live|lives|living"
    r"|made|during|data|file|and|or|but|also|then|now|ok|yes|sar|riyals?|thanks|any|they|be|vendor"
    r"|do|actually|too|as well|this|تمام|رجاء|كمان|ايضا|شكرا|ياليت|الحين|ارجو|تكفي"
    r"|و?[انت]رسل\w*|[ان]بغي|[ان]بي|[ان]ريد|لهم|لو سمحت|من فضلك|ممكن|في|فيها|علي|عن|التي|هم|هو|هي"
    r"|كل|جميع|بيانات|البيانات|الملف|خلال|ريال|او|و|ثم|لكن|طيب|نعم|بنسبه|from|من)\b"
)
_AGED = r"aged?|years?(?: old| of age)?|سنه|سنوات|عاما?|اعمارهم|عمرهم?|اعمار"
_OF_YEAR = r"(?: (?:of|من))?(?: the year| السنه| العام)?"
# In the order in which they are tried.
_SORTS = {
    "then >=": r"(?:and|or) (?:over|above|older|more|up|later)|onwards?|\+|ف?فاكثر|[فو]ما فوق|وفوق",
    "then <=": r"(?:and|or) (?:under|below|younger|less|earlier)|فاقل|[فو]ما دون",
    ">=": r">=|≥|at least|since|لا [يت]قل|منذ|ابتداء",
    "<=": r"<=|≤|at most|up to|until|لا [يت]زيد|حتي",
    "not": rf"!=|not(?! be\b| (?:{_SEND}))|non|outside|other than|غير|ليس\w?|خارج|لا(?= [يت]ساوي)",
    "<": r"<|under|below|(?:less|younger|lower|smaller) than|before|اقل|اصغر|تحت|دون|قبل",
    ">": r">|over|above|(?:more|older|greater|higher|larger) than|after|اكثر|اكبر|اعلي|فوق|بعد",
    "between": r"between|بين|from(?=(?: \S+){1,3} to )|من(?=(?: \S+){1,3} الي )",
    "leave": LEAVE,
    "only": _ONLY,
    "keep": rf"{KEEP}|{_SEND}|[انت]رسل\w*|[ان]بغي|[ان]بي|[ان]ريد",
    "=": r"==?|equals?|[يت]ساوي|where",
    "part": rf"(?:(?:first|second|third|fourth|last) (?:half|quarter)|q[1-4]|h[12]"
    rf"|(?:ال|بال)(?:نصف|نص|ربع) ال(?:اول|ثاني|ثالث|رابع|اخير)){_OF_YEAR}",
    "date": r"\d{4}[-/]\d\d?(?:[-/]\d\d?)?|\d\d?[-/]\d\d?[-/]\d{4}",
    "number": r"-?\d+(?:\.\d+)?",
    "blank": r"blanks?|empty|missing|فارغه?|فاضيه?",
    "aged": _AGED,
    "people": PEOPLE,
    "rows": ROWS,
    "filler": rf"{FILLER}|الي|[,،:?؟\"'“”«»-]",
}
_PATTERNS = {sort: re.compile(rf"و?(?:{pattern})(?!(?<=\w)\w)") for sort, pattern in _SORTS.items()}
_WORDS = re.compile(r"[^\s,،\"'“”«»=<>!?؟]+")
# Places are found with or without such words, which would then be lost.
_NO_VALUE = re.compile(r"^[\d./-]+$|^(?:the|of|at|as|an|and) | (?:the|of|at|as|an|and)$")
_SHORT_FOR = {
    r"(?<![\d/-])(?:from |من )?(\d{1,3})(?: to | ?- ?| الي )(\d{1,3})(?![\d/-])": r"between \1 \2",
    r"\b(?:minors|(?:ال)?(?:قاصرين|قصر))\b": "people aged under 18",
    r"\b(?:adults|(?:ال)?بالغين)\b": "people aged at least 18",
    r"\b(under|over)[ -](\d+)s\b": r"people \1 \2",
}
_SEXES = {"نساء": "انثي", "سيدات": "انثي", "رجال": "ذكر"}
_LONGEST_VALUE = 5
_MOST_VALUES = 500


class Term(NamedTuple):
    sort: str
    text: str
    # Those that it names or, for a value, that hold it.
    columns: tuple[str, ...] = ()


class Scanner:
    def __init__(self, plan: Plan, table: Callable[[], pl.DataFrame]) -> None:
        self.plan, self.table = plan, table
        self._found: dict[str, dict[str, str]] = {}

    def scan(self, text: str, values_first: bool = False) -> list[Term] | None:
        """Without the words that only fill the sentence."""
        found: list[Term] = []
        for pattern, words in _SHORT_FOR.items():
            text = re.sub(pattern, words, text)
        while text := text.strip():
            if (taken := next(self._readings(text, found, values_first), None)) is None:
                return None
            word, length = taken
            found, text = found + [word] * (word.sort != "filler"), text[length:]
        return found

    def spellings(self, said: str) -> dict[str, str]:
        """For each column that holds the value, how it is spelt there."""
        if said not in self._found:
            forms = [said, *sorted(stems(said) - {said}, key=len, reverse=True)]
            forms = [_SEXES.get(form, form) for form in forms]
            self._found[said] = {
                name: cell
                for name, cells in self.values.items()
                for form in reversed(forms)
                for cell in self._cells_like(form, name, cells)
            }
        return self._found[said]

    def _cells_like(self, form: str, name: str, cells: list[str]) -> list[str]:
        """A province stands for all of its cities, and is given as it was said."""
        column = self.plan.columns[name]
        alike = sorted(filter(spelling_of(form, column), cells), key=lambda c: fold(c) == form)
        same = [cell for cell in alike if spelling_of(cell, column)(form)]
        return same if len(same) == len(alike) else [form]

    def _readings(
        self, text: str, before: list[Term], values_first: bool
    ) -> Iterator[tuple[Term, int]]:
        """The likeliest first, each with its length."""
        ends = [word.end() for word in _WORDS.finditer(text)][:_LONGEST_VALUE]
        phrases = [text[:end] for end in reversed(ends)] if _WORDS.match(text) else []
        for said in phrases:
            if names := tuple(name for name in self.plan.columns if fold(name) == said):
                yield Term("column", said, names), len(said)
        fixed = [(sort, m) for sort, pattern in _PATTERNS.items() if (m := pattern.match(text))]
        tokens = list(re.finditer(r"[^\W_]+", text))
        column = tokens and self._finder.match([token[0] for token in tokens], "")
        column_end = tokens[column.length - 1].end() if column else 0
        is_named = any(word.sort == "column" for word in before)
        # "No" and "A" are values only at the end of a request that has named their column. And
        # "remove the card" is about a column, though some rows were paid by card.
        shortest = fixed[0][1].end() if fixed and not (is_named and len(ends) == 1) else 0
        shortest = max(shortest, 0 if is_named or values_first else column_end)
        for said in phrases:
            if len(said) > shortest and not _NO_VALUE.search(said) and self.spellings(said):
                yield Term("value", said, tuple(self.spellings(said))), len(said)
        yield from ((Term(sort, match[0].lstrip("و")), match.end()) for sort, match in fixed)
        for said in phrases:
            if month := find_month(said.lstrip("و")) if not re.search(r"\d", said) else None:
                yield Term("hijri" if is_hijri(month[1][0]) else "month", str(month[0])), len(said)
        if column:
            yield Term("column", "", column.columns), column_end

    @cached_property
    def _finder(self) -> ColumnFinder:
        return ColumnFinder(self.plan)

    @cached_property
    def values(self) -> dict[str, list[str]]:
        """No identifier is looked up, so that none is repeated in a reply."""
        names = (name for name, column in self.plan.columns.items() if not identifies(column))
        distinct = {name: self.table()[name].unique() for name in names}
        return {n: sorted(cells) for n, cells in distinct.items() if len(cells) <= _MOST_VALUES}

"""Words that the templates look up. The rest stand in the templates, in both languages."""

import re
from collections.abc import Iterable
from datetime import datetime

from hijridate import Gregorian

from sitr.agent.state import Phase
from sitr.language import Language, Text, language_of

_ARABIC = r"\u0600-\u06ff"
_ARABIC_WORDS = re.compile(rf"([{_ARABIC}]+(?:[ _][{_ARABIC}]+)*)")

PHASE_NAMES = {
    Phase.ANALYZING: Text("Analyzing", "التحليل"),
    Phase.PROPOSED: Text("Proposed", "الاقتراح"),
    Phase.DISCUSSING: Text("Discussing", "النقاش"),
    Phase.EXECUTING: Text("Executing", "التنفيذ"),
    Phase.COMPLETED: Text("Completed", "اكتمل"),
    Phase.FAILED: Text("Failed", "لم يكتمل"),
}
SAMPLE_NAMES = {
    "fraud_detection.csv": Text("Card transactions", "عمليات البطاقات"),
    "open_banking.csv": Text("Bank accounts", "حسابات بنكية"),
    "healthcare.csv": Text("Hospital admissions", "حالات تنويم في مستشفى"),
    "customer_data.csv": Text("Customer list", "قائمة عملاء"),
    "edge_cases.csv": Text("Arabic headers, Hijri dates", "عناوين عربية وتواريخ هجرية"),
}


def steps(phase: Phase | None) -> list[tuple[Phase, str]]:
    """Each state, and whether it is past, current or ahead. A failure may come at any of them."""
    order = [step for step in Phase if step is not Phase.FAILED]
    if phase is Phase.FAILED:
        return [*((step, "ahead") for step in order[:-1]), (phase, "current")]
    now = order.index(phase) if phase else -1
    return [
        (step, "past" if place < now else "current" if place == now else "ahead")
        for place, step in enumerate(order)
    ]


def day(moment: datetime | str, language: Language, year: bool = False) -> str:
    when = (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone()
    month = Gregorian.fromdate(when.date()).month_name(language)
    if language == "en":
        month = month[:3]
    return f"{when.day} {month} {when.year}" if year else f"{when.day} {month} {when:%H:%M}"


def arabic_days(days: float) -> str:
    """The noun follows the number."""
    if days in (1, 2):
        return "يوم" if days == 1 else "يومين"
    if days % 1 or days % 100 < 3:
        return f"{days} يوم"
    return f"{days} أيام" if days % 100 <= 10 else f"{days} يومًا"


def direction(words: str, default: Language, columns: Iterable[str]) -> str:
    """By the first line, without the names of columns, which may be in the other script."""
    first = words.partition("\n")[0]
    for name in sorted((name for name in columns if name in first), key=len, reverse=True):
        first = first.replace(name, " ") if len(name) > 2 else first
    return "rtl" if language_of(first, default) == "ar" else "ltr"


def pieces(line: str, way: str) -> list[str]:
    """Every second piece runs against the line, and must be isolated to keep its order."""
    return [line] if way == "rtl" else _ARABIC_WORDS.split(line)

"""Names, numbers and times, written so that they read rightly in either direction.

A stretch between the Unicode marks OPEN and CLOSE keeps its own direction. Without them `=1+1`
reads `1+1=` in an Arabic sentence, and two Arabic names change places in an English one.
"""

import re
import unicodedata
from datetime import datetime, timedelta, timezone
from html import escape

from hijridate import Gregorian

from sitr.language import Language

OPEN, CLOSE = "\u2068", "\u2069"
# Short enough to be kept on one line.
_SHORT_ISOLATE = re.compile(f"{OPEN}([^{OPEN}{CLOSE}]{{1,24}}){CLOSE}")
_RIYADH = timezone(timedelta(hours=3))
# Exports scatter these through Arabic headers, and they mean nothing there.
_STRAY_MARKS = re.compile("[\u061c\u200b-\u200f\ufeff]")


def code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"


def visible(text: str) -> str:
    """On one line, and with a code for each character that could hide or reorder the others."""
    spaced = re.sub(r"\s+", " ", _STRAY_MARKS.sub("", text))
    if spaced.isprintable():
        return spaced
    return "".join(code_point(c) if unicodedata.category(c)[0] == "C" else c for c in spaced)


def clipped(text: str, most: int | None) -> str:
    return text if most is None or len(text) <= most else text[: most - 1].rstrip() + "…"


def isolated(text: str, most: int | None = None) -> str:
    """The user's own text, or a code, as one piece."""
    return f"{OPEN}{clipped(visible(text), most)}{CLOSE}"


def unmarked(text: str) -> str:
    return text.replace(OPEN, "").replace(CLOSE, "")


def html_text(text: str) -> str:
    whole = _SHORT_ISOLATE.sub(r'<bdi class="whole">\1</bdi>', escape(text, quote=False))
    return whole.replace(OPEN, "<bdi>").replace(CLOSE, "</bdi>")


def percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def moment(iso: str, language: Language) -> str:
    when = datetime.fromisoformat(iso).astimezone(_RIYADH)
    day = Gregorian.fromdate(when.date())
    date = f"{day.day} {day.month_name(language)} {day.year}"
    if language == "en":
        return f"{date}, {when:%H:%M} Riyadh time"
    hijri = day.to_hijri()
    return (
        f"{hijri.day} {hijri.month_name('ar')} {hijri.year}هـ الموافق {date}م، "
        f"الساعة {when:%H:%M} بتوقيت الرياض"
    )

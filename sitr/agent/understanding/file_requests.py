"""Requests to read the file another way, which start the analysis again."""

import re

from sitr.agent.state import State
from sitr.saudi.text import fold

_SHEET = re.compile(
    r"(?:please )?(?:use|read|open|switch to|استخدم|اقرأ|افتح) (?:the )?"
    r"(?:(?:sheet|الورقة|ورقة) (?P<after>.+?)|(?P<before>.+?) sheet)[.!]?",
    re.IGNORECASE,
)
_SKIP_ROWS = re.compile(
    r"(?:(?:yes|ok|please|نعم)\W+)*(?:leave|skip|drop|ignore|exclude|استبعد|تجاهل|تخط)"
    r"(?:ها|(?: out)? (?:them|(?:those|these|such|the|the bad|bad) (?:rows|lines)"
    r"|(?:هذه |تلك )?الصفوف))"
    r"(?: out)?[.!]?"
)


def rereading(message: str, state: State) -> State:
    """The change to how the file is read; empty if the message asks for none."""
    plan = state.get("plan")
    if (sheet := _SHEET.fullmatch(message)) and (not plan or plan["sheet"]):
        return {"sheet": (sheet["after"] or sheet["before"]).strip("\"'“”«»")}
    # Once there is a plan, "drop them" is about columns.
    return {"skip_bad_rows": True} if not plan and _SKIP_ROWS.fullmatch(fold(message)) else {}

"""Messages that are about an attached document, and not about the table."""

import re
from dataclasses import replace

from sitr.agent.state import ToolCall
from sitr.agent.understanding.forms import is_question
from sitr.agent.understanding.reading import Reading
from sitr.agent.understanding.spelling import normalized
from sitr.documents.consulting import points_at_document

_BRIEF = re.compile(
    r"\b(?:summar\w+|brief|sum (?:it )?up|gist|tl;?dr|overview|(?:key|main) (?:points|obligations)"
    r"|[وف]?[تي]?لخص\w*|تلخيص\w*|\w{0,3}(?:ملخص|موجز|خلاصه)ا?|[ات]ختصر\w*"
    r"|اهم (?:النقاط|الالتزامات|ما))\b"
)
_OF_THE_TABLE = re.compile(
    r"\b(?:[klt]|plan|table|columns?|rows?|unique|risk\w*|los[st]\w*|preview|cost|sample|changes?"
    r"|\w{0,3}(?:خطه|جدول|عمود|اعمده|صفوف|فريد\w*|خطر|مخاطر|خسر|خساره|معاينه|عينه|تغييرات))\b"
)
_TELL_ME = re.compile(r"\b(?:tell|show|find|check|quote|ما|متي|اين|وين|اخبرني|قل|اعرض|ابحث)\b")


def about_documents(message: str, masked: str, reading: Reading, attached: bool) -> Reading:
    """A plain request to change the plan stands, even if a document is its reason."""
    names = {call["name"] for call in reading.calls}
    if (
        names - {"preview_release", "query_regulations", "describe_data", "explain_sitr"}
        and not reading.doubted
    ):
        return reading
    text, pointed = normalized(message), points_at_document(message)
    meant = pointed or (attached and not _OF_THE_TABLE.search(text))
    if meant and _BRIEF.search(text) and (pointed or "query_regulations" not in names):
        call = ToolCall(name="brief_document", arguments={})
    elif meant and attached and (is_question(text) or (pointed and _TELL_ME.search(text))):
        if "query_regulations" in names or (names and reading.doubted and not pointed):
            return reading
        call = ToolCall(name="query_regulations", arguments={"question": masked})
    else:
        return reading
    return replace(reading, calls=[call], doubted=False, say=None, asks=False)

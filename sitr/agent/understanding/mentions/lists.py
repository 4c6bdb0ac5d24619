"""Lists whose columns share a word: "the case, member and policy IDs", "تاريخي الدخول والخروج"."""

import re

from sitr.agent.understanding.mentions.columns import ColumnFinder

_HEAD_LAST = re.compile(
    r"\b(?P<items>(?:\w+, (?:the )?)*\w+,? (?:and|&) (?:the )?\w+) "
    r"(?P<head>id|date|number|amount|score|one)s\b"
)
_HEAD_FIRST = re.compile(
    r"(?P<head>رقم|تاريخ|مبلغ|معرف|ارقام|تواريخ|مبالغ)(?:ي|ات)? (?P<items>ال\w+(?:،? و ?ال\w+)+)"
)
_SINGULAR = {"ارقام": "رقم", "تواريخ": "تاريخ", "مبالغ": "مبلغ", "one": "id"}


def with_shared_heads(text: str, finder: ColumnFinder) -> str:
    """The shared word is said with each item that then names one column."""

    def completed(item: str, head: str) -> str:
        said = [item, head] if head.isascii() else [head, item]
        found = finder.match(said, "")
        names_one = found and found.length == len(said) and len(found.columns) == 1
        return " ".join(said) if names_one else item

    def spread(match: re.Match[str]) -> str:
        head = _SINGULAR.get(match["head"], match["head"])
        items = re.sub(r"\bو(?=ال)", "و ", match["items"])
        spelt = re.sub(r"\w{3,}", lambda item: completed(item[0], head), items)
        return match[0] if spelt == items else spelt

    return _HEAD_FIRST.sub(spread, _HEAD_LAST.sub(spread, text))

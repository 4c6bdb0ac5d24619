"""The names of columns, from one row of headers or from several."""

import re
from collections import Counter
from collections.abc import Sequence

from sitr.text.words import INVISIBLE_MARKS

# Polars would take such a name for "every column" or for a regular expression.
_POLARS_PATTERN = re.compile(r"^(?:\*|\^+(.*)\$)$")
_QUESTION_CODE = re.compile(r"Q(ID)?\d[\d._#]*(TEXT)?")


def column_names(header: Sequence[str]) -> list[str]:
    """Headers without outer spaces. A blank one is named by its position; a repeat gets _2, _3."""
    given = [
        _POLARS_PATTERN.sub(r"\1", cell.strip().strip(INVISIBLE_MARKS).strip())
        or f"column_{position}"
        for position, cell in enumerate(header, start=1)
    ]
    names: dict[str, None] = {}
    reserved, copies = set(given), Counter[str]()
    for name in given:
        unique = name
        while unique in names or (unique != name and unique in reserved):
            copies[name] += 1
            unique = f"{name}_{copies[name] + 1}"
        names[unique] = None
    return list(names)


def grouped(upper: Sequence[str], lower: Sequence[str], lower_suffices: bool) -> list[str]:
    """Headers under headings, each of which stands over the columns up to the next.

    If the lower row suffices, a heading only tells its repeats apart. If not, what stands under
    the heading of one column is a unit, or a word such as "Response".
    """
    headings: list[str] = []
    for above, below in zip(upper, lower, strict=True):
        headings.append(above or (headings[-1] if headings and below else ""))
    spans, repeats = Counter(headings), Counter(lower)

    def name(heading: str, below: str) -> str:
        if lower_suffices and repeats[below] == 1:
            return below
        if heading and spans[heading] == 1 and not lower_suffices:
            return heading
        return f"{heading} {below}".strip()

    return list(map(name, headings, lower))


def with_questions(header: Sequence[str], texts: Sequence[str]) -> list[str]:
    """A survey's Q7 says nothing of what the column holds, and the question below it does."""
    pairs = zip(header, texts, strict=True)
    return [text if text and _QUESTION_CODE.fullmatch(name) else name for name, text in pairs]

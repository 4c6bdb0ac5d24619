"""Finding the header among a file's first rows, and naming the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sitr.saudi.text import INVISIBLE_MARKS, plain, without_article, words

_IDENTIFIER_OR_DATE = re.compile(
    r"\d{7,}|\S@\S+\.\w|^\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|^\+?\d[\d -]{8,}$"
)
_HEADER_WORDS = frozenset(
    "id no number code name date age sex gender city region type status amount balance phone "
    "mobile email address mrn diagnosis salary notes job nationality "
    "رقم اسم تاريخ عمر جنس مدينه منطقه نوع حاله مبلغ رصيد جوال هاتف عنوان تشخيص راتب ملاحظات هويه "
    "مهنه جنسيه".split()
)
_NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?")
# Polars would take such a name for "every column" or for a regular expression.
_POLARS_PATTERN = re.compile(r"^(?:\*|\^+(.*)\$)$")
_COMMENT = re.compile(r"(#+|//)\s")
_MOST_TITLE_ROWS = 30
SNIFFED_ROWS = 200

# A row, with the line on which it starts.
Record = tuple[int, list[str]]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of fields; the larger on a tie."""
    counts = Counter(len(row) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def find_header(rows: Sequence[Sequence[str]]) -> range | None:
    """The header's row, below any titles, and its translation if one follows.

    None if the data starts at once.
    """
    width = usual_width(rows)
    used = len({i for row in rows for i, cell in enumerate(row[:width]) if cell.strip()})
    candidates = []
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        filled = _filled(row)
        if filled <= used / 2 or _COMMENT.match(row[0]):
            continue
        if not _looks_like_data(row) and not _recurs(row, rows[index + 1 :]):
            candidates.append(index)
        elif filled >= used or candidates:
            # What was passed over as a title may be a header with blank names, or "# of visits".
            if not candidates and index and _could_head(rows[index - 1], width):
                candidates.append(index - 1)
            break
    else:
        candidates = candidates or [0] * _could_head(rows[0], width)
    if not candidates:
        return None
    # Titles and group headings can fill a row too, but they read less like a header.
    sure = [index for index in candidates[:5] if _reads_as_header(rows[index])]
    first = (sure or candidates)[0]
    return range(first, first + 1 + (first + 1 in sure))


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


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _reads_as_header(row: Sequence[str]) -> bool:
    known = sum(
        not _HEADER_WORDS.isdisjoint(map(without_article, words(c))) for c in row if ":" not in c
    )
    return known >= 2 and known >= len(row) / 4


def _recurs(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether its cells turn up again in their columns, as "Female" and "Riyadh" would."""
    others = [other for other in below if other != row]
    again = sum(
        bool(cell.strip()) and any(other[position : position + 1] == [cell] for other in others)
        for position, cell in enumerate(row)
    )
    return again >= max(2, len(row) / 3) and not _reads_as_header(row)


def _could_head(row: Sequence[str], width: int) -> bool:
    return len(row) <= width and not _looks_like_data(row)


def _looks_like_data(row: Sequence[str]) -> bool:
    """Headers are released untreated, so a person's row must never be taken for them."""
    cells = [plain(cell) for cell in row]
    if any(_IDENTIFIER_OR_DATE.search(cell) for cell in cells):
        return True
    # Such as "name, 30, 60, 90" over days overdue.
    if _reads_as_header(row):
        return False
    numbers = [float(cell.replace(",", "")) for cell in cells if _NUMBER.fullmatch(cell)]
    # Such as the 0, 1, 2 that pandas writes, or the months of a pivot table.
    steps = {b - a for a, b in pairwise(numbers)}
    counting = steps == {1} and (len(numbers) > 3 or numbers[0] == 0)
    return not counting and not all(1990 <= number <= 2100 for number in numbers)

"""Finding the header among a file's first rows, and naming the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from sitr.saudi.text import INVISIBLE_MARKS, plain

_IDENTIFIER_OR_DATE = re.compile(
    r"\d{7,}|\S@\S+\.\w|\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}|^\+?\d[\d -]{8,}$"
)
_NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?")
_COMMENT = re.compile(r"(#+|//)\s")
_MOST_TITLE_ROWS = 30
SNIFFED_ROWS = 200

# A row, with the line on which it starts.
Record = tuple[int, list[str]]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The commonest number of fields; the larger on a tie."""
    counts = Counter(len(row) for row in rows)
    return max(counts, key=lambda width: (counts[width], width))


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """The index of the header, below any titles or comments; None if the data starts at once."""
    width = usual_width(rows)
    used = len({i for row in rows for i, cell in enumerate(row[:width]) if cell.strip()})
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        filled = _filled(row)
        if filled <= used / 2 or _COMMENT.match(row[0]):
            continue
        if not _looks_like_data(row):
            return index
        if filled >= used:
            # What was passed over as a title may be a header with blank names, or "# of visits".
            above = rows[index - 1]
            return index - 1 if index and _could_head(above, width) else None
    return 0 if _could_head(rows[0], width) else None


def column_names(header: Sequence[str]) -> list[str]:
    """Headers without outer spaces. A blank one is named by its position; a repeat gets _2, _3."""
    given = [
        cell.strip().strip(INVISIBLE_MARKS).strip() or f"column_{position}"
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


def _could_head(row: Sequence[str], width: int) -> bool:
    return len(row) <= width and not _looks_like_data(row)


def _looks_like_data(row: Sequence[str]) -> bool:
    """Headers are released untreated, so a person's row must never be taken for them."""
    cells = [plain(cell) for cell in row]
    if any(_IDENTIFIER_OR_DATE.search(cell) for cell in cells):
        return True
    numbers = [float(cell.replace(",", "")) for cell in cells if _NUMBER.fullmatch(cell)]
    # Such as the 0, 1, 2 that pandas writes, or the months of a pivot table.
    steps = {b - a for a, b in pairwise(numbers)}
    counting = steps == {1} and (len(numbers) > 3 or numbers[0] == 0)
    return not counting and not all(1990 <= number <= 2100 for number in numbers)

"""Totals and notes below a table, which must not count as people."""

import re
from collections import deque
from collections.abc import Iterator

import polars as pl

from sitr.saudi.text import fold
from sitr.tables.header import Record

MOST_FOOTER_ROWS = 5
_TOTAL = re.compile(r"((grand |sub)?totals?|sum|(ال)?(اجمالي|مجموع)( (ال)?(عام|كلي))?) ?:?")
_NOTE = re.compile(r"```|#.*|(\S+ ){2}.*|.*: .*")


def without_footer(
    records: Iterator[Record | pl.DataFrame], width: int, left_out: list[int]
) -> Iterator[Record | pl.DataFrame]:
    """The lines that it leaves out are added to `left_out`."""
    last: deque[Record] = deque()
    for record in records:
        if isinstance(record, pl.DataFrame):
            yield from last
            yield record
            last.clear()
            continue
        last.append(record)
        if len(last) > MOST_FOOTER_ROWS:
            yield last.popleft()
    while len(last) > 1 and _is_footer(last[-1][1], width):
        left_out.insert(0, last.pop()[0])
    yield from last


def _is_footer(row: list[str], width: int) -> bool:
    cells = [fold(cell) for cell in row if cell.strip()]
    if len(cells) == 1 and width > 3 and _NOTE.fullmatch(fold(row[0])):
        return True
    sums_only = sum(not any(map(str.isdigit, cell)) for cell in cells[1:]) == 0
    return width > 1 and sums_only and bool(_TOTAL.fullmatch(cells[0]))

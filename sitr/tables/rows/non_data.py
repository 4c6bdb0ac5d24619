"""The rows among a table's data that are not data: totals, notes and repeats of the header."""

import re
import sys
from collections.abc import Sequence
from functools import cache

import polars as pl

from sitr.saudi.names import looks_like_name
from sitr.tables.header.likeness import Below, Sign
from sitr.tables.header.top_row import repeats, row_key
from sitr.tables.remarks import Remarks
from sitr.tables.rows.totals import MAY_BE_LABEL, Totals, label_at
from sitr.text.words import fold

_NOTE = re.compile(
    r"```|[#*]+ ?[^\W\d]+ .*|[^\d:]+: .*|\W*(page|صفحه) \d+.*|\W*\d+ (rows?|records?)\b.*|"
    r"\W*(end of \w+|نهايه التقرير)\W*"
)
_FEWEST_WORDS = 3
# A total's label comes first or after its group, unless the row has gaps.
_LABELLED_COLUMNS = 2
_ALWAYS = 0.9


class NonData:
    """It is given the batches of one table in order, and notes the lines that it leaves out."""

    def __init__(
        self, sample: list[list[str]], headings: Sequence[Sequence[str]], remarks: Remarks
    ) -> None:
        self._remarks, width = remarks, len(sample[0])
        self._headings = {row_key(row) for row in headings} if width > 1 else set()
        self._marks = [_mark(row[:width]) for row in headings if _filled(row[:width]) > 1]
        full = [row for row in sample if _filled(row) > 1 or width == 1] or sample
        usual = [row for row in full if label_at(row[:_LABELLED_COLUMNS]) is None] or full
        self._always_filled = [
            position
            for position, cells in enumerate(zip(*usual, strict=True))
            if _filled(cells) >= min(_ALWAYS * len(usual), max(len(usual) - 1, 2))
        ]
        self._column = cache(lambda position: Below(row[position] for row in usual))
        self._totals = Totals(self._column, self._always_filled)
        self._seen, self._last_line, self._last_note = 0, sys.maxsize, 0
        self._last_row: Sequence[str] = ()

    def without(self, rows: pl.DataFrame, lines: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
        self._totals.show(rows, self._seen)
        left_out, suspects = [], self._suspects(rows)
        for index, row in zip(suspects, rows[suspects].iter_rows(), strict=True):
            above = rows.row(index - 1) if index else self._last_row
            line, before = lines[index], lines[index - 1] if index else self._last_line
            set_apart = line > before + 1 or before == self._last_note
            if self._is_heading(row):
                self._remarks.heading_lines.append(line)
            elif self._totals.is_total(row, above, self._seen + index) or self.is_note(
                row, set_apart
            ):
                self._remarks.total_lines.append(line)
                self._last_note = line
            else:
                continue
            left_out.append(index)
        self._last_line = lines[-1]
        self._seen, self._last_row = self._seen + rows.height, rows.row(-1)
        if not left_out:
            return rows, lines
        kept = ~pl.int_range(rows.height, eager=True).is_in(left_out)
        return rows.filter(kept), lines.filter(kept)

    def excuses(self, short_row: Sequence[str], set_apart: bool) -> bool:
        """Whether a row that had too few fields, and is now filled out, is sure to be left out."""
        if self._is_heading(short_row) or (set_apart and self.is_note(short_row, True)):
            return True
        unrelated = [""] * len(short_row)
        is_value = not self._totals.values.isdisjoint(short_row)
        return not is_value and self._totals.has_the_form(short_row, unrelated)

    def is_note(self, row: Sequence[str], set_apart: bool) -> bool:
        """It is `set_apart` if an empty line, a total or another note comes before it."""
        if _filled(row) != 1 or len(row) == 1:
            return False
        position, cell = next((p, cell) for p, cell in enumerate(row) if cell.strip())
        column, text = self._column(position), fold(cell)
        sign = column.sign(cell)
        if column.holds_prose or sign in (Sign.DATA, Sign.PERSON):
            return False
        if _NOTE.fullmatch(text) or (set_apart and len(row) > 2):
            return True
        if position or len(row) < 3:
            return False
        if len(text.split()) < _FEWEST_WORDS:
            return sign is Sign.CLASH and not any(map(str.isdigit, text))
        is_sentence = not (cell.istitle() or looks_like_name(cell))
        return sign is Sign.CLASH or (is_sentence and len(self._always_filled) > 1)

    def _is_heading(self, row: Sequence[str]) -> bool:
        return any(repeats(row, heading) for heading in self._headings)

    def _suspects(self, rows: pl.DataFrame) -> list[int]:
        """Polars narrows the rows down to the few that are worth a look."""

        def is_label(position: int) -> pl.Expr:
            return pl.nth(position).str.contains(MAY_BE_LABEL)

        leading = range(min(_LABELLED_COLUMNS, rows.width))
        marked = [pl.nth(p).str.contains(mark, literal=True) for p, mark in self._marks]
        # A lone cell leaves one of the first two empty.
        gaps = [pl.nth(position) == "" for position in {*self._always_filled, *leading}]
        found = rows.select(
            marked=pl.any_horizontal(False, *marked),
            labelled=pl.any_horizontal(map(is_label, leading)),
            gaps=pl.any_horizontal(gaps),
        )
        near = (found["labelled"] | found["gaps"]).arg_true()
        values = list(self._totals.values)
        labels = (is_label(p) & ~pl.nth(p).is_in(values) for p in range(rows.width))
        unlabelled = (pl.nth(0) == "") & self._totals.may_lack_label
        lone = pl.sum_horizontal(pl.all() != "") == 1
        odd = rows[near].select(pl.any_horizontal(unlabelled, lone, *labels)).to_series()
        return sorted({*near.filter(odd), *found["marked"].arg_true()})


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _mark(heading: Sequence[str]) -> tuple[int, str]:
    """The cell of a header that the fewest rows of data are likely to contain."""
    return max(enumerate(cell.strip() for cell in heading), key=lambda pair: len(pair[1]))

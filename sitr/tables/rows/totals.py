"""Rows of totals, which must not count as people.

A total is known by its label and by the cells that it leaves empty. Where the label could be a
value, as in "Total cholesterol", or there is none, its numbers must add up.
"""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from sitr.tables.blanks import is_blank
from sitr.tables.header.likeness import Below, Sign
from sitr.tables.rows.statistics import EXTREME, MAY_BE_STATISTIC, PLAIN, RATING, STATISTIC, SURNAME
from sitr.text.numbers import as_number
from sitr.text.words import fold

_WORD = r"(?:(?:grand|sub|net|overall)[ -]?)?totals?|(?:ال)?(?:اجمالي|مجموع|مجاميع)|الجمله"
_QUALIFIER = r"(?: (?:ال)?(?:عام|كلي|فرعي|جزيي|نهايي))?"
_BARE = re.compile(rf"\W*(?:{_WORD}){_QUALIFIER}[\W\d]*")
_WITH_GROUP = re.compile(
    rf"\W*(?:{_WORD})\b\W*(?:for |of )?(.{{1,40}})|(.{{1,40}}?)\W+(?:{_WORD})\W*"
)
# For Polars: every cell that these two and STATISTIC could match, and few others.
MAY_BE_LABEL = "|".join(
    [
        "(?i)total",
        MAY_BE_STATISTIC,
        *("ـ*".join(word) for word in ("مجموع", "مجاميع", "الجمل")),
        "[اأإ]ـ*" + "ـ*".join("جمال"),
    ]
)
# Reports are short, and a long table is not worth holding to add it up.
_ADDED_ROWS = 100_000
_FEWEST_ADDED = 3
_FEWEST_TO_BE_NO_RATINGS = 10
_ROUNDING = 0.011


def label_at(row: Sequence[str]) -> int | None:
    for position, cell in enumerate(map(fold, row)):
        if _BARE.fullmatch(cell) or _WITH_GROUP.fullmatch(cell) or STATISTIC.fullmatch(cell):
            return position
    return None


class Totals:
    """It is shown the batches in order, and asked about their rows in order."""

    def __init__(self, column: Callable[[int], Below], always_filled: list[int]) -> None:
        self._column, self._always_filled = column, always_filled
        self._held: list[pl.DataFrame] = []
        self._numbers: dict[int, list[float]] = {}
        self._totals: list[int] = []
        # Labels that have turned out to be values of their column.
        self.values: set[str] = set()
        self.may_lack_label = 0 in always_filled

    def show(self, batch: pl.DataFrame, start: int) -> None:
        if start < _ADDED_ROWS:
            self._held.append(batch.head(_ADDED_ROWS - start))
        else:
            self._held, self.may_lack_label = [], False

    def is_total(self, row: Sequence[str], above: Sequence[str], number: int) -> bool:
        """`number` counts the rows from 0."""
        position = label_at(row)
        if position is None:
            figures = not row[0].strip() and all(map(_is_amount, row))
            found = self.may_lack_label and figures and self._adds_up(row, number)
            # Otherwise such rows are data, whose first cell is written once for several.
            self.may_lack_label &= found or not figures
        elif row[position] in self.values:
            return False
        elif not (found := self.has_the_form(row, above) or self._sums(row, above, number)):
            # A person called Max does not make a value of the Max below the table.
            is_name = EXTREME.fullmatch(fold(row[position])) and self._column(position).is_varied
            if not is_name:
                self.values.add(row[position])
        self._totals += [number] * (found and number < _ADDED_ROWS)
        return found

    def has_the_form(self, row: Sequence[str], above: Sequence[str]) -> bool:
        position = label_at(row)
        if position is None or len(row) == 1 or not above:
            return False
        own = _own_cells(row, above, position)
        if own and own[0] < position:
            return False
        label, column = fold(row[position]), self._column(position)
        gaps = self._gaps(row)
        out_of_place = column.holds_figures or column.is_varied
        figures = all(_is_amount(row[place]) for place in own) and _has_digits(row[position:])
        if STATISTIC.fullmatch(label) and not _WITH_GROUP.fullmatch(label):
            return figures and self._is_out_of_place(row, position)
        if _BARE.fullmatch(label):
            leads = not any(cell.strip() for cell in row[:position])
            return (out_of_place and (gaps > 0 or leads)) or (gaps > 0 and figures)
        group = "".join(filter(None, _WITH_GROUP.findall(label)[0]))
        closes_group = any(fold(cell) in group for cell in above if len(cell.strip()) > 2)
        clashes = column.sign(row[position]) is Sign.CLASH
        return figures and (clashes or gaps + closes_group > 1)

    def _is_out_of_place(self, row: Sequence[str], position: int) -> bool:
        """Of a statistic's label, which may also be a name or a rating."""
        label, column, gaps = fold(row[position]), self._column(position), self._gaps(row)
        if column.holds_figures:
            return gaps > 0 or _only_figures(row, position)
        if not column.is_varied:
            blank = (self._column(p) for p in self._always_filled if not row[p].strip())
            lacks_key = any(other.is_varied for other in blank)
            return lacks_key and not RATING.fullmatch(label)
        if gaps:
            return bool(PLAIN.fullmatch(label) or SURNAME.fullmatch(label))
        is_long = len(column.cells) >= _FEWEST_TO_BE_NO_RATINGS
        return is_long and bool(PLAIN.fullmatch(label)) and _only_figures(row, position)

    def _is_borne_out(self, row: Sequence[str], above: Sequence[str], number: int) -> bool:
        """A statistic follows another, or its figures are the extremes that it says they are."""
        position = label_at(row) or 0
        if not (_FEWEST_ADDED <= number < _ADDED_ROWS and _only_figures(row, position)):
            return False
        if self._totals[-1:] == [number - 1] and STATISTIC.fullmatch(fold(above[position])):
            return True
        if not (extreme := EXTREME.fullmatch(fold(row[position]))):
            return False
        sign, margins = 1 if extreme[1] else -1, []
        for place, cell in enumerate(row):
            if (figure := as_number(cell)) is not None:
                others = np.delete(self._numbers_of(place)[:number], self._totals)
                # A blank is held as 0.
                others = others[others != 0] if figure else others
                margins.append(sign * figure - max(sign * others, default=math.inf))
        if self._gaps(row):
            return min(margins, default=-1) >= 0
        return len(margins) > 1 and not any(margins)

    def _sums(self, row: Sequence[str], above: Sequence[str], number: int) -> bool:
        position = label_at(row) or 0
        label = fold(row[position])
        if STATISTIC.fullmatch(label) and self._is_borne_out(row, above, number):
            return True
        if EXTREME.fullmatch(label):
            return False
        own = _own_cells(row, above or row, position)
        leads = not own or own[0] > position or self._gaps(row) > 0
        return leads and all(_is_amount(row[p]) for p in own) and self._adds_up(row, number)

    def _gaps(self, row: Sequence[str]) -> int:
        return sum(not row[position].strip() for position in self._always_filled)

    def _adds_up(self, row: Sequence[str], number: int) -> bool:
        """Whether a number is the sum of those since the last total, or of all above it."""
        if number >= _ADDED_ROWS:
            return False
        since = self._totals[-1] + 1 if self._totals else 0
        for position, cell in enumerate(row):
            if total := as_number(cell):
                above = np.array(self._numbers_of(position)[:number])
                above[self._totals] = 0
                runs = (above[start:] for start in (since, 0))
                sums = (run.sum() for run in runs if np.count_nonzero(run) >= _FEWEST_ADDED)
                if any(math.isclose(total, each, abs_tol=_ROUNDING) for each in sums):
                    return True
        return False

    def _numbers_of(self, position: int) -> list[float]:
        numbers = self._numbers.setdefault(position, [])
        cells = pl.concat([batch.to_series(position) for batch in self._held])
        numbers += (as_number(cell) or 0.0 for cell in cells[len(numbers) :])
        return numbers


def _own_cells(row: Sequence[str], above: Sequence[str], label: int) -> list[int]:
    """The filled cells, other than the label and those that repeat the group of the row above."""
    pairs = enumerate(zip(row, above, strict=True))
    return [place for place, (cell, up) in pairs if place != label and cell.strip() and cell != up]


def _only_figures(row: Sequence[str], label: int) -> bool:
    """Whether the label comes first, and nothing but figures after it."""
    rest = row[label + 1 :]
    return not "".join(row[:label]).strip() and all(map(_is_amount, rest)) and _has_digits(rest)


def _is_amount(cell: str) -> bool:
    return as_number(cell) is not None or is_blank(cell)


def _has_digits(cells: Sequence[str]) -> bool:
    return any(map(str.isdigit, "".join(cells)))

"""One of a file's first rows, judged by how like the rows below it its cells are."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, zip_longest

from sitr.language import language_of
from sitr.tables.header.likeness import Below, Sign, has_header_word
from sitr.text.numbers import as_number
from sitr.text.words import fold, plain

_JUDGED_COLUMNS = 100
_FEWEST_ROWS_TO_DOUBT = 5
_COMMENT = re.compile(r"(#+|//)\s")
_CAPTION = re.compile(r"[^\d:]+:(\s.*)?", re.DOTALL)
_YEARS = frozenset([*range(1380, 1501), *range(1950, 2101)])

# A row, with the line on which it starts.
Record = tuple[int, list[str]]


class TopRow:
    def __init__(self, record: Record, below: list[Record], used: set[int], known: frozenset[str]):
        self.line, self.fields = record
        self.cells = [cell.strip() for cell in self.fields]
        self.filled = [position for position, cell in enumerate(self.cells) if cell]
        self.is_comment = bool(self.cells and _COMMENT.match(self.cells[0]))
        self.is_wide = len(self.filled) > len(used) / 2
        self.is_full = used <= set(self.filled)
        self._below, self._known = below, known

    @cached_property
    def signs(self) -> Counter[Sign]:
        return Counter(self._signs_in_order)

    @cached_property
    def _signs_in_order(self) -> list[Sign]:
        positions = self.filled[:_JUDGED_COLUMNS]
        others = [[row[p] if p < len(row) else "" for p in positions] for row in self._others()]
        cells = [self.cells[position] for position in positions]
        columns = [Below(row[index] for row in others) for index in range(len(cells))]
        signs = list(map(Below.sign, columns, cells))
        for index in _numbered_headers(cells, columns, signs):
            signs[index] = Sign.MAYBE_LABEL
        return signs

    def _others(self) -> list[list[str]]:
        """The rows below, without the repeats that a header has once a page. Data has more."""
        rows = [row for _, row in self._below]
        own = row_key(self.cells[:_JUDGED_COLUMNS])
        first = row_key(self.cells[:1])
        same = [row_key(r[:1]) == first and repeats(r[:_JUDGED_COLUMNS], own) for r in rows]
        if sum(same) > max(2, len(rows) / 5) or any(map(all, pairwise(same[1:]))):
            return rows
        return [row for row, is_same in zip(rows, same, strict=True) if not is_same]

    @property
    def data(self) -> int:
        return self.signs[Sign.DATA] + self.signs[Sign.PERSON]

    @property
    def labels(self) -> int:
        return self.signs[Sign.LABEL] + self.signs[Sign.CLASH]

    @property
    def could_head(self) -> bool:
        if self.data:
            return self.labels > self.data and not self.signs[Sign.PERSON]
        if self.labels or self._known.issuperset(filter(None, self.cells)):
            return True
        doubts = (
            self.signs[Sign.MAYBE_DATA] + self.signs[Sign.TICK] + self.signs[Sign.NO_VALUE] // 2
        )
        return self.signs[Sign.MAYBE_LABEL] >= 2 * doubts

    @property
    def is_caption(self) -> bool:
        """Such as "Branch:, Riyadh". Forms end all their headers with a colon, or none."""
        if self.is_comment or not self.filled:
            return True
        first, last = (self.cells[self.filled[end]] for end in (0, -1))
        if not _CAPTION.fullmatch(first):
            return False
        return not self.is_full or not (last.endswith(":") or self._signs_in_order[0] is Sign.DATA)

    @property
    def is_surely_data(self) -> bool:
        if self.is_caption or self.labels >= self.data:
            return False
        return (self.data > 1 and not self.labels) or (self.is_wide and self.signs[Sign.PERSON] > 0)

    @property
    def is_title(self) -> bool:
        """If a header follows it."""
        if self.is_caption or not self.is_wide:
            return not self.is_surely_data
        set_apart = bool(self._below) and self._below[0][0] > self.line + 1
        return set_apart and self.labels >= max(self.data, 1)

    def is_lone_title(self) -> bool:
        """Though no header follows it."""
        return self.is_title and (self.is_caption or (len(self.filled) == 1 and not self.data))

    @cached_property
    def is_worded_as_header(self) -> bool:
        known = sum(has_header_word(cell) for cell in self.cells if ":" not in cell)
        return known >= 2 and known >= len(self.cells) / 4

    def continues(self, above: "TopRow") -> bool:
        """Whether it is surely no data: units, questions, a translation, or the header itself."""
        if self.signs[Sign.PERSON] or 5 * self.data > self.labels + self.signs[Sign.TICK]:
            return False
        if self.labels > self.data and self._lacks_key:
            return True
        # A dash is the unit of what has none.
        if set(self.cells) == {"", "-"}:
            return True
        translates = language_of(" ".join(self.cells)) != language_of(" ".join(above.cells))
        outranks = above.is_caption or len(self.filled) > len(above.filled)
        unexplained = self.signs[Sign.NOTHING] + self.signs[Sign.MAYBE_DATA]
        if self.signs[Sign.CLASH] and len(self.cells) > 1:
            explained = self.labels + self.signs[Sign.MAYBE_LABEL] >= 3 * unexplained
            is_slight = self.signs[Sign.CLASH] == 1 and self.is_full and self._has_few_below
            return (explained and not is_slight) or (self.labels > 1 and (translates or outranks))
        responses = sum(cell.endswith("Response") for cell in self.cells)
        return responses > 1 or (self._is_mostly_labels and (translates or outranks))

    @property
    def is_in_doubt(self) -> bool:
        clashes = self.signs[Sign.CLASH] and not self._has_few_below
        return not self.data and bool(clashes or self._is_mostly_labels)

    @property
    def _lacks_key(self) -> bool:
        keys = Below(row[0] for _, row in self._below if row)
        return not self.cells[0] and keys.holds_figures and len(keys.cells) >= len(self._below) - 2

    @property
    def _has_few_below(self) -> bool:
        return len(self._below) < _FEWEST_ROWS_TO_DOUBT

    @property
    def _is_mostly_labels(self) -> bool:
        return self.labels >= max(2, self.signs.total() / 2)


def _bare(cell: str) -> str:
    """Where files were joined, a byte-order mark keeps the quotation marks from being read."""
    return plain(cell).strip('"')


def row_key(row: Sequence[str]) -> tuple[str, ...]:
    """The same for a header and for its repeats."""
    cells = [fold(_bare(cell)) for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return tuple(cells)


def repeats(row: Sequence[str], header_key: tuple[str, ...]) -> bool:
    """Where files were joined, one name in five may have been changed between them."""
    pairs = list(zip_longest(row_key(row), header_key, fillvalue=""))
    differing = sum(cell != name for cell, name in pairs)
    return 5 * differing <= sum(bool(name) for _, name in pairs)


def _numbered_headers(cells: list[str], columns: list[Below], signs: list[Sign]) -> list[int]:
    """The positions of years, days of the month or the like, which head columns of numbers."""
    found = [i for i, sign in enumerate(signs) if sign in (Sign.DATA, Sign.CLASH)]
    found = [i for i in found if re.fullmatch(r"\d{1,4}(\.0)?", plain(cells[i]))]
    numbers = [as_number(cells[index]) or 0 for index in found]
    steps = {b - a for a, b in pairwise(numbers)}
    labels = sum(s in (Sign.LABEL, Sign.CLASH) for i, s in enumerate(signs) if i not in found)

    def holds_years(column: Below) -> bool:
        years = sum(as_number(cell) in _YEARS for cell in column.cells)
        return years > len(column.cells) / 2

    if _YEARS.issuperset(numbers) and not any(holds_years(columns[index]) for index in found):
        below = (as_number(cell) or 0 for index in found for cell in columns[index].cells)
        stands_out = not any(1000 <= number < 3000 for number in below)
        alone = len(found) == 1 and stands_out and len(columns[found[0]].cells) >= 10
        return found if labels or alone or (steps and max(map(abs, steps)) <= 5) else []
    counting = steps == {1} and len(numbers) > (2 if numbers[0] == 0 else 4)
    rising = bool(steps) and min(steps) > 0 and labels > (len(steps) != 1 or len(numbers) == 2)
    return found if counting or rising else []

"""Which cells meet a condition.

A blank is a value of its own, which equals only "" and has no order. A cell that cannot be read,
or that could lie on either side, as "2024" does of a day in June, meets nothing.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.selection.sealing import seals
from sitr.anonymization.selection.spans import (
    Span,
    Spans,
    date_span,
    number_span,
    number_spans,
    spans_of,
)
from sitr.anonymization.selection.spellings import spelling_of
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.conditions import ORDERING, Condition, Seal, Value, sealed_under
from sitr.saudi.dates import DateOrder
from sitr.tables.blanks import BLANKS, MARKERS, is_blank
from sitr.tables.cells import encoded
from sitr.tables.identities import canonical_cells
from sitr.techniques import Column
from sitr.techniques.hierarchies.numbers import band_limits
from sitr.techniques.moving_dates import at_midnight
from sitr.text.numbers import DecimalMark, NumberStyle, number_text
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

Flags = NDArray[np.bool_]

_DATES = (Kind.DATE, Kind.BIRTH_DATE)
_MEASURES = (Kind.AGE, Kind.YEAR, Kind.AMOUNT, Kind.NUMBER, *_DATES)
_NOT_COMPARABLE = Text(
    "The condition on {name} cannot be judged: its value and the column's cells must both be "
    "numbers, or both dates, such as 18 or 2025-07-01.",
    "يتعذر تطبيق الشرط على {name}: يجب أن تكون قيمته وخلايا العمود كلها أرقامًا أو كلها تواريخ، "
    "مثل 18 أو 2025-07-01.",
)
_WHICH_DAY = Text(
    "The date in the condition on {name} could be day first or month first. Write it year first, "
    "as in 2025-07-01.",
    "التاريخ في الشرط على {name} يحتمل اليوم أولًا والشهر أولًا. اكتبه بالسنة أولًا، مثل 2025-07-01.",
)
_WHICH_ORDER = Text(
    "The dates of {name} could be day first or month first, so the condition on it cannot be "
    'judged. In the plan, give it "date_order": "dmy" or "mdy".',
    "تواريخ {name} تحتمل اليوم أولًا والشهر أولًا، فيتعذر تطبيق الشرط عليه. حدّد له في الخطة "
    '"date_order": "dmy" أو "mdy".',
)


class Verdicts(NamedTuple):
    """For each cell. One that is `doubtful` is not blank, and neither meets nor fails."""

    meets: Flags
    blank: Flags
    doubtful: Flags
    # The cells that were read as the value was, and the values that some cell equals.
    readable: Flags
    matched: frozenset[Value]


@dataclass(frozen=True)
class Comparison:
    condition: Condition
    column: Column
    # Of the whole column.
    style: NumberStyle
    seal: Seal

    @property
    def keeps_blanks(self) -> bool:
        return self.condition.excludes != ("" in self.condition.values)

    def of(self, cells: pl.Series) -> Verdicts:
        found = encoded(cells)
        distinct, op = found.values, self.condition.op
        markers = MARKERS if (self.column.kind or Kind.CATEGORY).facts.has_none else BLANKS
        blank = canonical_cells(distinct).is_in(sorted(markers)).to_numpy()
        # Some value holds of the cell, and each is known not to.
        holds, fails = np.zeros(len(distinct), bool), np.ones(len(distinct), bool)
        readable, matched = fails.copy(), set[Value]()
        if hidden := {value for value in self.condition.values if sealed_under(value)}:
            own = seals(distinct, self.column, self.seal)
            holds, matched = np.array([each in hidden for each in own], bool), hidden & {*own}
        for value in dict.fromkeys(v for v in self.condition.values if v not in hidden):
            if (measured := self._measured(distinct, value)) is None:
                yes = blank if value == "" else self._spelt(distinct, str(value))
            else:
                yes, no = _compared(op, *measured)
                read = ~np.isnan(measured[0][:, 0])
                # Among grades, "A" is simply not 5.
                if op in ORDERING or self.column.kind in _MEASURES:
                    fails, readable = fails & no, readable & read
            holds = holds | yes
            matched |= {value} if yes.any() else set()
        meets = ~holds & (fails | blank) if self.condition.excludes else holds
        flags = meets, blank, ~(holds | fails | blank), (readable | holds) & ~blank
        meets, blank, doubtful, readable = (each[found.codes] for each in flags)
        return Verdicts(meets, blank, doubtful, readable, frozenset(matched))

    def require_comparable(self, unmatched: list[Value], readable: int, filled: int) -> None:
        """A word that no cell holds is a mistake in a column of numbers or dates."""
        words = (
            value
            for value in unmatched
            if not (sealed_under(value) or is_blank(str(value)))
            and self._measured(pl.Series([""]), value) is None
        )
        if 2 * readable < filled or (self.column.kind in _MEASURES and any(words)):
            raise InputError(_NOT_COMPARABLE.fill(name=self.condition.column))

    def _spelt(self, cells: pl.Series, value: str) -> Flags:
        if self.condition.op in ORDERING:
            raise InputError(_NOT_COMPARABLE.fill(name=self.condition.column))
        return np.fromiter(map(spelling_of(value, self.column), cells), bool, len(cells))

    def _measured(self, cells: pl.Series, value: Value) -> tuple[Spans, Span] | None:
        """The cells and the value on one scale. None if the value is no number and no date."""
        column, orders = self.column, self.condition.op in ORDERING
        text = value if isinstance(value, str) else number_text(value)
        # Among the labels ">= 30" and ">= 40", the first is not meant to take in the second.
        bands = orders or (column.kind in _MEASURES and not _is_open_band(text))
        is_dated = column.role is Role.DATE or column.kind in _DATES
        is_number = number_span(text, ".", column, bands) is not None
        if (is_dated or (orders and not is_number)) and (day := self._date(text)):
            return self._dates(cells, day), day
        if not is_number:
            return None
        mark: DecimalMark = column.mark_for(self.condition.column, self.style)
        number = number_span(text, mark if isinstance(value, str) else ".", column, bands)
        return number and (number_spans(cells, mark, column, bands), number)

    def _date(self, text: str) -> Span | None:
        order = self.column.date_order
        orders: list[DateOrder] = [order] if order in ("dmy", "mdy") else ["dmy", "mdy"]
        spans = {span for each in orders if (span := date_span(text, each, self.column))}
        if len(spans) > 1:
            raise InputError(_WHICH_DAY.fill(name=self.condition.column))
        return spans.pop() if spans else order and date_span(text, order, self.column)

    def _dates(self, cells: pl.Series, value: Span) -> Spans:
        """Each day is read once, and times only on a day that the value falls within."""
        order = self.column.date_order or "dmy"
        days = at_midnight(cells, order)
        whole_day = partial(date_span, column=self.column, timed=False)
        spans = spans_of(days.values, partial(whole_day, order=order))
        if self.column.date_order is None:
            turned = spans_of(days.values, partial(whole_day, order="mdy"))
            if not np.array_equal(spans, turned, equal_nan=True):
                raise InputError(_WHICH_ORDER.fill(name=self.condition.column))
        spans = spans[days.codes]
        if value[0] == value[1]:
            near = (spans[:, 0] <= value[0]) & (value[0] <= spans[:, 1])
            exactly = partial(date_span, order=order, column=self.column)
            spans[near] = spans_of(cells.filter(near), exactly)
        return spans


def _is_open_band(text: str) -> bool:
    return bool(np.isinf(band_limits(text) or 0).any())


def _compared(op: str, cells: Spans, value: Span) -> tuple[Flags, Flags]:
    """Where it surely holds, and where it surely does not. Lists and `!=` ask for equality."""
    (least, most), (low, high) = cells.T, value
    below, above, from_it, up_to_it = most < low, least > high, least >= low, most <= high
    return {
        "<": (below, from_it),
        ">=": (from_it, below),
        ">": (above, up_to_it),
        "<=": (up_to_it, above),
    }.get(op, (from_it & up_to_it, below | above))

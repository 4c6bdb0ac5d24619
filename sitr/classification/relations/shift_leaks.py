"""Columns from which a reader could work out by how much the dates were shifted."""

from datetime import date
from functools import cached_property
from statistics import median

import numpy as np
import polars as pl

from sitr.classification.column.headers import header_kinds, mentions
from sitr.classification.relations.date_labels import FEWEST_DATES, counts_days, written_part
from sitr.classification.relations.dependence import Codes, agreement, reveals
from sitr.classification.relations.per_person import Relations
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.saudi.calendars import calendar_date
from sitr.saudi.dates import DateStyle, WrittenDate, read_date
from sitr.techniques.date_shift import DateShift
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_FEWEST_PEOPLE = 3
# A year has 53 weeks.
_MOST_DERIVED_VALUES = 54
_MOST_DATES = 200
# Longer cells are notes, whose dates are scrubbed.
_LONGEST_LABEL = 45
_MEASURED = (Kind.AMOUNT, Kind.NUMBER, Kind.HEALTH, Kind.CREDIT)
_OF_TIME = (
    "days?|weeks?|months?|quarter|years?|period|time|since|duration|tenure|past|"
    "يوم|ايام|اسبوع|شهر|اشهر|سنه|سنوات|مده|فتره"
)

_SAME_DATE = Text(
    "{share:.0%} of people share one date in it, which anyone who knows that date can use to undo "
    "the shift.",
    "يشترك {share:.0%} من الأشخاص في تاريخ واحد فيه، ومن يعرف ذلك التاريخ يستطيع إبطال الإزاحة.",
)
_SAME_DAY = Text(
    "{share:.0%} of its dates fall on the same day of the month, which gives away the shift.",
    "تقع {share:.0%} من تواريخه في اليوم نفسه من الشهر، وهذا يكشف مقدار الإزاحة.",
)
_DERIVED = Text(
    "It follows the {part} of {source} before the shift, which helps to undo it.",
    "يتبع {part} في {source} قبل الإزاحة، وهذا يساعد على إبطالها.",
)
_UNSHIFTED = Text(
    "It holds unshifted dates that match {source}, which gives away the shift.",
    "يحوي تواريخ غير مزاحة تطابق {source}، وهذا يكشف مقدار الإزاحة.",
)
_COUNTS_FROM = Text(
    "It counts the time to {source} from a fixed day, which gives away the shift.",
    "يعدّ الزمن بين {source} ويوم ثابت، وهذا يكشف مقدار الإزاحة.",
)
_PARTS = {
    "weekday": Text("weekday", "يوم الأسبوع"),
    "month": Text("month", "الشهر"),
    "hijri month": Text("Hijri month", "الشهر الهجري"),
    "quarter": Text("quarter", "ربع السنة"),
    "week": Text("week", "الأسبوع"),
    "day": Text("day of the month", "يوم الشهر"),
    "year": Text("year", "السنة"),
}


class ShiftLeaks:
    def __init__(self, relations: Relations, plan: ResolvedPlan) -> None:
        self._table, self._who, self._plan = relations.table, relations.who, plan
        self.people, self.codes = relations.people, relations.codes

    def offset_given_back(self, name: str) -> Text | None:
        """How a column lets a reader work out the shift of the dates, if it does."""
        if name in self.shifted:
            # Months alone, beside the dates that they came from, show where a month ends.
            is_partial = 2 * self.shifted[name]["number"].count() <= (self.codes(name) >= 0).sum()
            return self._spelt_out(name) if is_partial else self._known_date(self.shifted[name])
        if self._plan.columns[name].kind is Kind.DATE:
            days = self._calendar(name)["number"]
            twins = (n for n, parts in self.shifted.items() if (parts["number"] == days).mean())
            source = next(twins, None)
            return _UNSHIFTED.fill(source=source) if source else None
        return self._spelt_out(name) or self._follows_a_cycle(name)

    def _spelt_out(self, name: str) -> Text | None:
        # A weight or a balance may climb day by day in a small table, and no reader would know.
        is_measured = self._plan.columns[name].kind in _MEASURED and header_kinds(name)
        if is_measured and not mentions(name, _OF_TIME):
            return None
        cells = self._table.get_column(name)
        for source, firsts in self._first_of_each_date.items():
            days = self._cycles[source]["number"]
            rows = firsts[(days[firsts] >= 0) & (self.codes(name)[firsts] >= 0)]
            rows = rows[:: 1 + len(rows) // _MOST_DATES]
            labels = cells[rows].to_list()
            if len(rows) < FEWEST_DATES or median(map(len, labels)) > _LONGEST_LABEL:
                continue
            if part := written_part(labels, days[rows].tolist()):
                return _DERIVED.fill(part=_PARTS[part], source=source)
            if counts_days(labels, days[rows].tolist()):
                return _COUNTS_FROM.fill(source=source)
        return None

    def _follows_a_cycle(self, name: str) -> Text | None:
        """By names or codes of its own. A trait may follow a cycle without telling it."""
        if self._plan.columns[name].role is not Role.KEPT:
            return None
        values = self.codes(name)
        if not 0 < values.max() < _MOST_DERIVED_VALUES:
            return None
        for source, calendar in self._cycles.items():
            # Rows that share a date must share the value, and are one piece of evidence.
            share, repeats = agreement(calendar["number"], values)
            if repeats and share < 0.98:
                continue
            rows = self._first_of_each_date[source]
            for part, wording in _PARTS.items():
                if part == "weekday" and self._plan.shift_weeks:
                    continue
                cycle, held = calendar[part][rows], values[rows]
                # Prices and rates follow the year without telling it.
                if reveals(cycle, held) >= 0.98 and (
                    part != "year" or reveals(held, cycle) >= 0.98
                ):
                    return _DERIVED.fill(part=wording, source=source)
        return None

    def shared_date(self, name: str) -> Text | None:
        """One date that stands out, as a system's "never" or "unknown" does."""
        dated = self.shifted[name].with_columns(who=self._who).drop_nulls("number")
        holders = dated.group_by("number").agg(pl.col("who").n_unique())["who"].to_numpy()
        if len(holders) and holders.max() >= max(5, 0.05 * self.people, 10 * np.median(holders)):
            return _SAME_DATE.fill(share=holders.max() / self.people)
        return None

    @cached_property
    def _cycles(self) -> dict[str, dict[str, Codes]]:
        return {
            name: {part.name: part.fill_null(-1).to_numpy() for part in calendar}
            for name, calendar in self.shifted.items()
        }

    @cached_property
    def _first_of_each_date(self) -> dict[str, Codes]:
        return {n: np.unique(c["number"], return_index=True)[1] for n, c in self._cycles.items()}

    @cached_property
    def shifted(self) -> dict[str, pl.DataFrame]:
        """The dates that are released as dates, in parts."""
        return {
            name: self._calendar(name)
            for name, column in self._plan.columns.items()
            if isinstance(column, DateShift) and not column.is_quasi
        }

    def _calendar(self, name: str) -> pl.DataFrame:
        order = self._plan.columns[name].date_order or "dmy"
        days = at_midnight(self._table.get_column(name), order)
        schema = dict.fromkeys(("number", *_PARTS), pl.Int64)
        dates = (read_date(cell, DateStyle(order)) for cell in days.values)
        parts = [_parts(written) if written else (None,) * len(schema) for written in dates]
        return pl.DataFrame(map(days.per_row, pl.DataFrame(parts, schema, orient="row")))

    def _known_date(self, calendar: pl.DataFrame) -> Text | None:
        dated = calendar.with_columns(who=self._who).drop_nulls("number")
        people = dated["who"].n_unique()
        if people < _FEWEST_PEOPLE:
            return None
        holders = dated.group_by("number").agg(pl.col("who").n_unique())["who"].to_numpy().max()
        # In a busy log everyone appears on every day, and that tells nothing.
        commonest = dated["number"].unique_counts().to_numpy().max() / dated.height
        if holders >= 0.8 * people and commonest >= 0.5:
            return _SAME_DATE.fill(share=holders / people)
        same_day = dated["day"].unique_counts().to_numpy().max() / dated.height
        if same_day >= 0.8 and dated.height >= 10:
            return _SAME_DAY.fill(share=same_day)
        return None


def _parts(written: WrittenDate) -> tuple[int | None, ...]:
    """The day's number, then its place in each cycle of _PARTS."""
    day, hijri = date.fromordinal(written.day), calendar_date(written.day, hijri=True)
    year, _, day_of_month = written.moved(0) or (None, None, None)
    week, quarter = day.isocalendar().week, (day.month + 2) // 3
    return (
        written.day,
        day.weekday(),
        day.month,
        hijri and hijri[1],
        quarter,
        week,
        day_of_month,
        year,
    )

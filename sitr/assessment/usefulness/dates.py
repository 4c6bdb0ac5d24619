"""A column of dates by weekday, month and year. A released month is spread over its days."""

import re
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from sitr.assessment.usefulness.sample import Flags, Floats, Ints, PairedRows
from sitr.assessment.usefulness.variable import (
    Variable,
    beyond_chance,
    design_effect,
    without_the_widest,
)
from sitr.plan.plan import Plan
from sitr.saudi.calendars import calendar_date, day_number
from sitr.saudi.dates import DateOrder, DateStyle
from sitr.techniques.moving_dates import at_midnight, read_day

# Dates that span more months than this are counted by year, and by month of the year.
MOST_MONTHS = 36
_EPOCH = date(1970, 1, 1).toordinal()
# Outside these lie only the "never" and "unknown" of some system.
_FIRST, _LAST = date(1901, 1, 1).toordinal(), date(2299, 12, 31).toordinal()
_PERIOD = re.compile(r"(\d{4})(?:-(?P<month>\d\d)|-Q(?P<quarter>[1-4])|-(?P<until>\d{4}))?")


@dataclass(frozen=True)
class Dates:
    column: str
    # [row] -> its day's number, or -1; and whether it was written to the day.
    days: Ints
    is_exact: Flags
    # [row] -> the label that was released, or -1; and [label] -> its first and last day, or -1.
    label: Ints
    periods: Ints

    @classmethod
    def of(cls, name: str, order: DateOrder, rows: PairedRows) -> "Dates":
        original, written = at_midnight(rows.before(name), order), rows.after(name)
        first, last = _periods(original.values, order)[original.codes].T
        days = (first + last) // 2
        labels = at_midnight(written.fill_null(""), order)
        label = np.where((days >= 0) & written.is_not_null().to_numpy(), labels.codes, -1)
        periods = _periods(labels.values, order)
        if (first != last).any():
            # What was written as a month or a year loses nothing by staying one.
            was_as_wide = (last - first >= np.diff(periods[label]).ravel() - 3) & (label >= 0)
            periods[label[was_as_wide]] = periods[label[was_as_wide]].sum(axis=1)[:, None] // 2
        return cls(name, days, first == last, label, periods)

    def shifted_by(self, offsets: Ints) -> "Dates":
        """As another shift would release them."""
        moved = np.where(self.days >= 0, self.days + offsets, -1)
        days, label = np.unique(moved, return_inverse=True)
        label = np.where(self.label >= 0, label, -1)
        return replace(self, label=label, periods=np.column_stack([days, days]))

    @cached_property
    def window(self) -> tuple[int, int]:
        """The first and last day, less the hundredth at each end, which may be slips."""
        known = self.days[self.days >= 0]
        low, high = np.quantile(known, [0.01, 0.99], method="nearest")
        reach = (high - low) // 10
        near = known[(known >= low - reach) & (known <= high + reach)]
        return int(near.min()), int(near.max())

    @property
    def span(self) -> int:
        return self.window[1] - self.window[0]

    @property
    def trends(self) -> list[str]:
        """The parts that show its seasons and trends."""
        return ["year_month"] if self.span <= 30.5 * MOST_MONTHS else ["year", "month"]

    @property
    def parts(self) -> list[str]:
        """Those that it is counted by."""
        if self.is_exact[self.days >= 0].mean() <= 0.5:
            return self.trends
        return self.trends + ["hijri_month"] * (self.span >= 300) + ["weekday"] * (self.span >= 6)

    def loss(self, plan: Plan, is_shifted: bool) -> float:
        """As for a quasi-identifier: the share of the other days that a date may also stand for."""
        first, last = self.periods.T
        doubt = last - first + is_shifted * plan.max_shift_days * (1 if plan.shift_back else 2)
        lost = np.append(np.where(first < 0, 1, (doubt / max(self.span, 1)).clip(max=1)), 1)
        return float(lost[self.label[self.days >= 0]].mean())

    def by(self, part: str) -> Variable:
        first, last = self.periods.T
        seen = np.concatenate([self.days[self.days >= 0], self.periods[first >= 0].ravel()])
        start = int(seen.min())
        numbers = _numbered(np.arange(start, seen.max() + 1), part)
        keys, bin_of = np.unique(numbers, return_inverse=True)
        spread = np.zeros((len(first), len(keys)))
        exact = np.flatnonzero((first >= 0) & (first == last))
        spread[exact, bin_of[first[exact] - start]] = 1
        for wide in np.flatnonzero(first < last):
            within = bin_of[first[wide] - start : last[wide] - start + 1]
            spread[wide] = np.bincount(within, minlength=len(keys)) / len(within)
        before = np.where(self.days >= 0, bin_of[(self.days - start).clip(min=0)], -1)
        return Variable(
            self.column, part, _names(keys, part), before, self.label, without_the_widest(spread)
        )

    def kept(self, variable: Variable, person: Ints) -> tuple[float, bool]:
        """How much of the counts is left, and whether they rose and fell beyond chance."""
        worth_one = design_effect(person, variable.likeness(person))
        rows = variable.counts_before.sum()
        # Two samples of the same people would differ by this much.
        noise = float(np.sqrt(variable.counts_before * worth_one / np.pi).sum() / rows)
        in_place = min((1 - variable.distance) / (1 - min(noise, 0.5)), 1)
        pattern = self._pattern_kept(variable, worth_one)
        return (in_place, False) if pattern is None else (min(pattern, in_place), True)

    def _pattern_kept(self, variable: Variable, worth_one: float) -> float | None:
        """The release's departures from even counts, projected on the original's."""
        part, (low, high) = variable.part or "", self.window
        keys, days = np.unique(_numbered(np.arange(low, high + 1), part), return_counts=True)
        bins = [variable.names.index(name) for name in _names(keys, part)]
        even: Floats = days / days.sum()
        before, after = variable.counts_before[bins], variable.counts_after[bins]
        swing = before - before.sum() * even
        strength = float(swing @ (swing / even))
        if not beyond_chance(strength / (before.sum() * worth_one), len(bins) - 1):
            return None
        released = np.count_nonzero(self.label >= 0) / np.count_nonzero(self.days >= 0)
        left = (after - after.sum() * even) @ (swing / even) / max(released, 1e-9)
        return float(np.clip(left / strength, 0, 1))


def _periods(cells: pl.Series, order: DateOrder) -> Ints:
    style = DateStyle(order, partial=True)
    found = np.array([_period(cell, style) for cell in cells], np.int64).reshape(-1, 2)
    found[(found[:, 0] < _FIRST) | (found[:, 1] > _LAST)] = -1
    return found


def _period(cell: str, style: DateStyle) -> tuple[int, int]:
    if match := _PERIOD.fullmatch(cell):
        year, quarter = int(match[1]), int(match["quarter"] or 0)
        month = int(match["month"] or max(3 * quarter - 2, 1))
        years = int(match["until"] or year) - year + 1
        months = 1 if match["month"] else 3 if quarter else 12 * years
        carry, next_month = divmod(month - 1 + months, 12)
        first, end = day_number(year, month, 1), day_number(year + carry, next_month + 1, 1)
        return (first, end - 1) if first and end and first < end else (-1, -1)
    if (written := read_day(cell, style)) is None:
        return -1, -1
    half = {"day": 0, "month": 14, "year": 181}[written.precision]
    return written.day - half, written.day + half


def _numbered(days: Ints, part: str) -> Ints:
    if part == "weekday":
        # The Saudi week starts on Sunday, and so do the days' numbers.
        return days % 7
    if part == "hijri_month":
        return _hijri_months(days)
    months = (days - _EPOCH).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return {"year_month": months, "month": months % 12 + 1, "year": months // 12 + 1970}[part]


def _hijri_months(days: Ints) -> Ints:
    """Of days in a run. 0 where the Umm al-Qura tables end."""
    months, at = np.zeros(len(days), np.int64), 0
    while at < len(days):
        _, month, day = calendar_date(int(days[at]), hijri=True) or (0, 0, 1)
        # Every month has a 29th, and only the calendar knows of a 30th.
        step = max(30 - day, 1)
        months[at : at + step] = month
        at += step
    return months


def _names(keys: Ints, part: str) -> list[str | None]:
    if part == "year_month":
        return [f"{key // 12 + 1970}-{key % 12 + 1:02}" for key in keys.tolist()]
    return [None if part == "hijri_month" and not key else str(key) for key in keys.tolist()]

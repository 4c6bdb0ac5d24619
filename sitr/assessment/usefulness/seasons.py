"""What would keep the seasons that a date shift loses, and what it would cost in privacy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from sitr.anonymization.engines import WHO
from sitr.assessment.usefulness.dates import Dates
from sitr.assessment.usefulness.sample import Ints, PairedRows
from sitr.assessment.usefulness.variable import KEPT
from sitr.plan.plan import Plan
from sitr.tables.cells import encoded

# A shift of one week back is the same for everyone, and hides nothing.
_WEEKS_TRIED = (8, 6, 4, 3, 2)
_ENOUGH = 0.5
# More than any day's number.
_DAYS = 2**20


def ways_to_keep_seasons(
    shifted: Sequence[Dates], rows: PairedRows, plan: Plan
) -> dict[str, Any] | None:
    """None where the shift loses nothing that another treatment would keep."""

    def kept(dates: Dates) -> float:
        return round(min(dates.kept(dates.by(part), rows.person)[0] for part in dates.trends), 2)

    short = [dates for dates in shifted if 0 < dates.span < plan.max_shift_days]
    harmed = short or [d for d in shifted if d.span and (not plan.shift_weeks or kept(d) < KEPT)]
    if not harmed:
        return None
    dates = max(harmed, key=lambda each: int((each.days >= 0).sum()))
    shorter, is_short_enough = None, False
    longest = max(plan.max_shift_days // 7, _WEEKS_TRIED[-1])
    tried = {min(weeks, longest) for weeks in _WEEKS_TRIED if 7 * weeks <= dates.span}
    for weeks in sorted(tried, reverse=True):
        other = plan.changed(max_shift_days=7 * weeks, shift_weeks=True)
        if (left := kept(moved := dates.shifted_by(_drawn(rows, other)))) >= _ENOUGH:
            is_short_enough = plan.shift_weeks and weeks >= plan.max_shift_days // 7
            if not is_short_enough:
                shorter = {"weeks": weeks, "kept": left} | exposure(moved, rows, other)
            break
    under_k = [each.column for each in shifted if _is_fixed(each, rows)]
    month = dates.by("year_month").before
    found = None if dates.column in under_k else _found(dates, rows, plan, month, [(month, month)])
    return {
        "column": dates.column,
        "is_short_enough": is_short_enough,
        "now": {"kept": kept(dates)} | exposure(dates, rows, plan),
        "shorter": shorter,
        "monthly": {"columns": [d.column for d in shifted], "under_k": under_k, "found": found},
    }


def _is_fixed(dates: Dates, rows: PairedRows) -> bool:
    """Such a date can be known like a trait, and so goes under k once it is not shifted."""
    days = np.unique((rows.person * _DAYS + dates.days)[dates.days >= 0])
    return len(days) < 1.5 * rows.people(dates.days >= 0)


def _drawn(rows: PairedRows, plan: Plan) -> Ints:
    """Offsets like those that the key would give. Its own are not used, so none can be learnt."""
    draw = (rows.rows[WHO].hash(1) % 2**32).cast(pl.Int64).to_numpy()
    days = (draw // 2 % (plan.max_shift_days // 7) + 1) * 7
    return np.asarray(np.where(plan.shift_back | (draw % 2 == 0), -days, days))


def exposure(dates: Dates, rows: PairedRows, plan: Plan) -> dict[str, Any]:
    """How many days a released date may stand for, and whom one true date would single out."""
    step, most = 7 if plan.shift_weeks else 1, plan.max_shift_days

    def line(days: Ints) -> Ints:
        """In a line on which only days that a shift can connect are near each other."""
        return dates.days % step * _DAYS + days

    true, written = line(dates.days), dates.periods[dates.label].sum(axis=1) // 2
    windows = [(true - most, true - 1), (true + 1, true + most)][: 1 if plan.shift_back else 2]
    return {
        "offsets": most // step * len(windows),
        "found": _found(dates, rows, plan, line(written), windows),
    }


def _found(
    dates: Dates, rows: PairedRows, plan: Plan, place: Ints, windows: Sequence[tuple[Ints, Ints]]
) -> float | None:
    """The share of people whose row no one else of their traits has a row in the windows of.

    None for a sample, in which most of those others are missing.
    """
    used = (dates.label >= 0) & (dates.periods[dates.label, 0] >= 0)
    if rows.wanted or not used.any():
        return None
    traits = [rows.after(name) for name in plan.quasi_identifiers if name in rows.rows.columns]
    group = encoded(pl.DataFrame(traits).hash_rows()).codes if traits else 0 * rows.person

    def within(owner: Ints) -> Ints:
        base = owner[used] * 8 * _DAYS
        line = np.sort(base + place[used])
        counts = [
            line.searchsorted(base + high[used], "right") - line.searchsorted(base + low[used])
            for low, high in windows
        ]
        return np.asarray(np.sum(counts, axis=0))

    own = encoded(pl.Series(group * (rows.person.max() + 1) + rows.person)).codes
    person = rows.person[used]
    each = np.bincount(person, within(group) == within(own)) / np.bincount(person).clip(min=1)
    return round(float(each.sum()) / rows.people(rows.is_released), 2)

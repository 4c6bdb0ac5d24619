"""The cells of the original table, read as labels or as numbers so that they can be counted."""

from collections.abc import Callable
from datetime import date
from functools import partial

import numpy as np
import polars as pl

from sitr.anonymization.key_formats import respelled
from sitr.anonymization.people import subjects
from sitr.anonymization.selection.comparing import Comparison
from sitr.anonymization.selection.sealing import identifies, sealed
from sitr.anonymization.selection.spans import date_span, number_spans, spans_of
from sitr.plan.conditions import Condition, Seal
from sitr.plan.plan import Plan
from sitr.tables.blanks import BLANKS, MARKERS
from sitr.tables.cells import encoded
from sitr.tables.identities import canonical_cells
from sitr.techniques.moving_dates import at_midnight
from sitr.techniques.round import number_style
from sitr.text.numbers import number_text
from sitr.tools.statistics import power_of_ten
from sitr.tools.tool import Workspace
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_SECONDS_A_DAY = 86_400
_MOST_BANDS = 12


def is_withheld(plan: Plan, name: str) -> bool:
    """A removed column that Sitr could not place may be an identifier that only she knows."""
    column = plan.columns[name].as_contracted
    is_unplaced = column.role is Role.DIRECT and column.kind in (Kind.CATEGORY, Kind.NUMBER)
    return identifies(column) or is_unplaced or name == plan.subject


def is_dated(plan: Plan, name: str) -> bool:
    column = plan.columns[name]
    return column.role is Role.DATE or column.kind in (Kind.DATE, Kind.BIRTH_DATE)


def who_of(workspace: Workspace, rows: pl.DataFrame) -> pl.Series:
    return subjects(respelled(rows, workspace.plan), workspace.plan.subject)


def meeting(workspace: Workspace, condition: Condition) -> pl.Series:
    """Whether each row meets it, as a filter would judge."""
    cells, key = workspace.source.table[condition.column], workspace.key
    column = workspace.plan.columns[condition.column]
    condition = sealed(condition, column, key)
    comparison = Comparison(condition, column, number_style(cells), Seal(key))
    found = comparison.of(cells)
    unmatched = [value for value in condition.values if value not in found.matched]
    comparison.require_comparable(unmatched, int(found.readable.sum()), int((~found.blank).sum()))
    return pl.Series(found.meets)


def labels(workspace: Workspace, name: str) -> pl.Series:
    """Each value in its commonest spelling, and "" for a blank."""
    cells, kind = workspace.source.table[name], workspace.plan.columns[name].kind
    markers = MARKERS if (kind or Kind.CATEGORY).facts.has_none else BLANKS
    spelt = pl.DataFrame({"cell": cells.str.strip_chars(), "same": canonical_cells(cells)})
    counts = spelt.group_by("same", "cell").len().sort("len", "cell", descending=[True, False])
    usual = counts.unique("same", keep="first")
    return (
        spelt["same"]
        .replace_strict(usual["same"], usual["cell"])
        .set(spelt["same"].is_in(sorted(markers)), "")
    )


def numbers(workspace: Workspace, name: str) -> pl.Series:
    """Null where a cell cannot be read. A date is the number of its Gregorian month."""
    cells, column = workspace.source.table[name], workspace.plan.columns[name]
    if not is_dated(workspace.plan, name):
        found, mark = encoded(cells), column.mark_for(name, number_style(cells))
        read = number_spans(found.values, mark, column, bands=False)[:, 0]
        return pl.Series(read[found.codes], nan_to_null=True)
    order = column.date_order or "dmy"
    days = at_midnight(cells, order)
    spans = spans_of(days.values, partial(date_span, order=order, column=column, timed=False))
    months = np.array([_month(seconds) for seconds in spans[:, 0]], float)
    return pl.Series(months[days.codes], nan_to_null=True)


def month_text(month: float) -> str:
    return f"{int(month) // 12}-{int(month) % 12 + 1:02}"


def bands(workspace: Workspace, name: str) -> tuple[pl.Series, list[str]]:
    """Labels to group by, and their order if they are bands of many numbers, months or years."""
    own, column = labels(workspace, name), workspace.plan.columns[name]
    is_date = is_dated(workspace.plan, name)
    is_quantity = column.kind in (Kind.AGE, Kind.YEAR, Kind.AMOUNT, Kind.NUMBER, Kind.CREDIT)
    if not (is_date or (is_quantity and own.n_unique() > _MOST_BANDS)):
        return own, []
    read = numbers(workspace, name)
    if 2 * read.count() < (own != "").sum() or not read.count():
        return own, []
    spread = float(np.ptp(np.quantile(read.drop_nulls(), [0.05, 0.95]))) or 1
    worded: Callable[[float], str]
    if is_date:
        step = 1.0 if spread < _MOST_BANDS else 12 if spread < 12 * _MOST_BANDS else 120
        worded = {1: month_text, 12: lambda m: f"{m / 12:.0f}"}.get(
            int(step), lambda m: f"{m / 12:.0f} – {m / 12 + 9:.0f}"
        )
    else:
        step = 10 * power_of_ten(spread / _MOST_BANDS)
        worded = partial(_band, step=step, is_whole=bool((read % 1 == 0).all()))
    starts = (read / step).floor() * step
    names = {start: worded(start) for start in starts.drop_nulls().unique().sort()}
    return starts.replace_strict(names, default="", return_dtype=pl.String), [*names.values(), ""]


def _band(start: float, step: float, is_whole: bool) -> str:
    last = start + step - (is_whole and step >= 1)
    return " – ".join(dict.fromkeys(number_text(round(end, 9)) for end in (start, last)))


def _month(seconds: float) -> float:
    if np.isnan(seconds):
        return np.nan
    day = date.fromordinal(int(seconds // _SECONDS_A_DAY))
    return 12 * day.year + day.month - 1

"""The techniques that need nothing but a row's own cells and the key."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache, partial

import polars as pl

from sitr.anonymization.hierarchies import build_hierarchy
from sitr.anonymization.keys import ScopedKey
from sitr.anonymization.notes import note_scrubber
from sitr.anonymization.plan import Column, ResolvedPlan
from sitr.anonymization.vocabulary import Kind, Role, Technique
from sitr.saudi.dates import orders_that_fit, read_date, style_of
from sitr.saudi.identifiers import canonical, compact
from sitr.saudi.text import plain
from sitr.scrubbing.found import EntityFinder
from sitr.tables.cells import as_number, number_text, per_value, translated, value_counts

_MASK = "****"
_YEAR = re.compile(r"(1[349]|20)\d\d")


@dataclass(frozen=True)
class Treated:
    # The released columns, in the file's order. Quasi-identifiers are not yet generalized.
    table: pl.DataFrame
    # Cells that could not be treated and were left blank, by column.
    blanked: dict[str, int]


def treat_cells(
    table: pl.DataFrame, plan: ResolvedPlan, key: ScopedKey, ner: EntityFinder | None = None
) -> Treated:
    scrub = cache(partial(note_scrubber, table, plan, ner))
    offsets = cache(partial(_offsets, table, plan, key))
    released = set(plan.released)
    treated, blanked = [], {}
    for cells in table:
        if cells.name not in released:
            continue
        column = plan.columns[cells.name]
        if column.role is Role.DATE:
            result = _dates(cells, offsets(), column)
        elif column.role is Role.QUASI and column.kind is Kind.BIRTH_DATE:
            result = _dates(cells, pl.zeros(len(cells), pl.Int64, eager=True), column)
        elif column.role is Role.FREE_TEXT:
            result = scrub()(cells)
        else:
            result = _treated(cells, column, key)
        emptied = cells.filter((result == "") & (cells != ""))
        if lost := (per_value(emptied, plain) != "").sum():
            blanked[cells.name] = int(lost)
        treated.append(result.alias(cells.name))
    return Treated(pl.DataFrame(treated), blanked)


def pseudonyms(cells: pl.Series, key: ScopedKey, exact: bool = False) -> pl.Series:
    def token(cell: str) -> str:
        value = canonical(cell)
        return key.token(cell if exact else value) if value else ""

    return per_value(cells, token)


def _treated(cells: pl.Series, column: Column, key: ScopedKey) -> pl.Series:
    match column.technique:
        case Technique.PSEUDONYMIZE:
            return pseudonyms(cells, key, column.exact)
        case Technique.MASK:
            return per_value(cells, partial(_masked, shown=column.show_last or 0))
        case Technique.ROUND:
            return per_value(cells, partial(_rounded, step=column.round_to, top=column.top_code))
        case Technique.STAND_IN:
            from sitr.anonymization.stand_ins import stand_in_maker

            return per_value(cells, stand_in_maker(column.kind, key))
        case Technique.COARSEN:
            hierarchy = build_hierarchy(cells.name, column, value_counts(cells))
            level = hierarchy.pinned or 0
            return translated(cells, {cell: path[level] for cell, path in hierarchy.paths.items()})
    return cells


def _masked(cell: str, shown: int) -> str:
    """Never more than half of a value, and not its length."""
    value = compact(cell)
    return value and _MASK + value[len(value) - min(shown, len(value) // 2) :]


def _rounded(cell: str, step: float | None, top: float | None) -> str:
    number = as_number(cell)
    if number is None:
        return ""
    if step is not None:
        steps = (Decimal(repr(number)) / Decimal(repr(step))).to_integral_value(ROUND_HALF_UP)
        number = float(steps * Decimal(repr(step)))
    if top is not None and number >= top:
        return number_text(top)
    return cell if step is None else number_text(number)


def _offsets(table: pl.DataFrame, plan: ResolvedPlan, key: ScopedKey) -> pl.Series:
    """Each row's shift in days: its subject's, or failing that one keyed by its own cells."""
    who = [""] * table.height
    if plan.subject is not None:
        who = per_value(table.get_column(plan.subject), canonical).to_list()
    blank = [row for row, person in enumerate(who) if not person]
    for row, cells in zip(blank, table[blank].iter_rows(), strict=True):
        # Sorted, so that the order of the columns does not matter.
        who[row] = "\x1f".join(["", *sorted(map(canonical, cells))])
    offset = cache(lambda person: key.offset(person, plan.max_shift_days, plan.shift_weeks))
    return pl.Series(map(offset, who), dtype=pl.Int64)


def _dates(cells: pl.Series, offsets: pl.Series, column: Column) -> pl.Series:
    distinct = cells.unique().to_list()
    style = style_of(distinct, column.date_order or orders_that_fit(distinct)[0])
    if column.kind is Kind.BIRTH_DATE:
        style = replace(style, last_short_year=date.today().year % 100)
    dates = {cell: read_date(cell, style) for cell in distinct}

    def moved(cell: str, days: int) -> str:
        written = dates[cell]
        if written is None:
            # A bare year of birth has no day to shift, and goes under k as it is.
            year = plain(cell)
            return year if column.kind is Kind.BIRTH_DATE and _YEAR.fullmatch(year) else ""
        if column.kind is Kind.BIRTH_DATE:
            return str(parts[0]) if (parts := written.moved(days)) else ""
        return written.rewritten(days, column.time_unit) or ""

    once: Callable[[str, int], str] = cache(moved)
    return pl.Series(map(once, cells.to_list(), offsets.to_list()), dtype=pl.String)

"""Numbers and categories in bins. A wider label is spread evenly over the values under it."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from sitr.assessment.usefulness.sample import STUDIED, Floats, Ints, PairedRows
from sitr.assessment.usefulness.variable import Variable, without_the_widest
from sitr.saudi.names import looks_like_name
from sitr.scrubbing.masking import masked
from sitr.tables.blanks import is_blank
from sitr.tables.cells import encoded, value_counts
from sitr.techniques import Column, Output
from sitr.techniques.generalize import starting_values
from sitr.techniques.hierarchies import STAR, build_hierarchy
from sitr.techniques.round import Round
from sitr.text.numbers import NumberStyle, as_number, number_text
from sitr.text.words import plain
from sitr.vocabulary.kinds import Kind

_RANGES = 10
_MOST_CATEGORIES = 24
# Numbers of no more values than this are categories, as flags and grades are.
_FEW_NUMBERS = 12
_PROBED = 50
# Among more values than this, a marker for a blank is lost in the rare ones.
_MOST_READ = 500
_LONGEST_NAME = 40
_CODES = (Kind.CATEGORY, Kind.PLACE, Kind.POSTAL_CODE, Kind.OCCUPATION)


def variable_of(name: str, column: Column, rows: PairedRows, least: int) -> Variable:
    """Each named bin holds at least `least` people."""
    before, after = starting_values(rows.before(name), column), rows.after(name)
    numbers = None if column.kind in _CODES else _numbers(before, column)
    if numbers is not None and len(np.unique(numbers[~np.isnan(numbers)])) > _FEW_NUMBERS:
        return _in_ranges(name, column, numbers, (before, after), rows, least)
    return _in_categories(name, column, (before, after), rows, least)


def _numbers(cells: pl.Series, column: Column) -> Floats | None:
    """NaN where a cell is none. None if the column is not of numbers."""
    found = encoded(cells.fill_null(""))
    # The commonest values, and of equally common ones those that come first.
    probed = found.values[np.lexsort((found.first, -np.bincount(found.codes)))[:_PROBED]]
    filled = [cell for cell in probed if not is_blank(cell)]
    if not filled or sum(as_number(cell) is None for cell in filled) > len(filled) / 10:
        return None
    mark = column.decimal_mark or NumberStyle.of(filled).mark
    quick = found.values.cast(pl.Float64, strict=False).to_numpy(writable=True)
    slow = np.flatnonzero(~np.isfinite(quick) | (mark == ","))
    quick[slow] = np.array([as_number(cell, mark) for cell in found.values[slow]], float)
    return np.asarray(quick[found.codes])


def _in_ranges(
    name: str,
    column: Column,
    numbers: Floats,
    cells: tuple[pl.Series, pl.Series],
    rows: PairedRows,
    least: int,
) -> Variable:
    is_number, after = ~np.isnan(numbers), cells[1]
    count = min(_RANGES, max(rows.people(is_number) // (2 * least), 1))
    edges = _edges(numbers[is_number], count)
    bins = np.where(is_number, edges.searchsorted(numbers, "right"), -1)
    width, is_given = len(edges) + 1, is_number & after.is_not_null().to_numpy()
    if column.about().output is Output.TEXT or isinstance(column, Round):
        # A rounded number is taken at its word.
        written = _numbers(after, column) if isinstance(column, Round) else numbers
        written = np.full(len(bins), np.nan) if written is None else written
        label = np.where(np.isnan(written), width, edges.searchsorted(written, "right"))
        spread = np.eye(width + 1, width)
    else:
        labels, label, _ = encoded(after.fill_null(""))
        spread = _spread_over_ranges(numbers[is_given], label[is_given], len(labels), edges)
        spread[labels.is_in([STAR, ""]).to_numpy()] = 0
    names = _range_names(edges, numbers[is_number]) if _may_name(column) else [None] * width
    return Variable(name, None, names, bins, np.where(is_given, label, -1), spread, numbers)


def _edges(numbers: Floats, count: int) -> Floats:
    """Near the quantiles, and round, so that none is one person's own figure."""
    low, *inner, high = np.quantile(numbers, np.linspace(0, 1, count + 1), method="lower")
    distinct = np.unique(inner)
    # The tails are long, so the gap to the nearest neighbour says how round an edge may be.
    gaps = np.diff(distinct, prepend=low, append=high)
    gaps[gaps == 0] = high - low
    steps = 10.0 ** np.floor(np.log10(np.minimum(gaps[:-1], gaps[1:])))
    edges = np.unique((np.ceil(distinct / steps) * steps).round(9))
    # Where most are 0, the others are one range.
    above = numbers[numbers > low].min()
    if (numbers == low).mean() > 1 / count and above > low:
        step = 10.0 ** math.floor(math.log10(above - low))
        edges = np.union1d(edges, [round(math.floor(low / step + 1) * step, 9)])
    return np.asarray(edges[(edges > low) & (edges <= high)])


def _range_names(edges: Floats, numbers: Floats) -> Sequence[str | None]:
    if not len(edges):
        return [None]
    is_whole = bool((numbers % 1 == 0).all())
    ends = ((number_text(low), number_text(high - is_whole)) for low, high in pairwise(edges))
    inner = ("–".join(dict.fromkeys(pair)) for pair in ends)
    return [f"<{number_text(edges[0])}", *inner, f"{number_text(edges[-1])}+"]


def _spread_over_ranges(numbers: Floats, label: Ints, labels: int, edges: Floats) -> Floats:
    """Evenly from the lowest number that got the label to the highest."""
    low, high = np.full(labels, np.inf), np.full(labels, -np.inf)
    np.minimum.at(low, label, numbers)
    np.maximum.at(high, label, numbers)
    is_used = low <= high
    low, high = np.where(is_used, low, 0)[:, None], np.where(is_used, high, 0)[:, None]
    # A whole number takes up the room until the next.
    high = high + (numbers % 1 == 0).all()
    bounds = np.concatenate([[-np.inf], edges, [np.inf]])
    room = np.where(high > low, high - low, 1)
    below = np.where(high > low, ((bounds - low) / room).clip(0, 1), bounds > low)
    return without_the_widest(np.diff(below) * is_used[:, None])


def _in_categories(
    name: str, column: Column, cells: tuple[pl.Series, pl.Series], rows: PairedRows, least: int
) -> Variable:
    before, after = cells
    found = encoded(before)
    found = found.changed(_spellings(name, column, found.values, before))
    values, value = found.values, found.codes
    # In a column of one mark, such as "yes", a blank is the other answer.
    is_filled = (values != "").to_numpy() | (len(values) == 2)
    value = np.where(is_filled[value], value, -1)
    named = _commonest(values, rows.people_by(value, len(values)), value, least)
    bin_of = np.full(len(values), len(named))
    bin_of[named] = np.arange(len(named))
    width = len(named) + int(is_filled.sum() > len(named))
    is_given = (value >= 0) & after.is_not_null().to_numpy()
    bins = np.where(value >= 0, bin_of[value], -1)
    if column.about().output is Output.TEXT:
        label, spread = bins, np.eye(width)
    else:
        labels, label, _ = encoded(after.fill_null(""))
        under = np.unique((label * len(values) + value)[is_given])
        spread = np.zeros((len(labels), width))
        np.add.at(spread, (under // len(values), bin_of[under % len(values)]), 1)
        spread = without_the_widest(spread / spread.sum(axis=1, keepdims=True).clip(min=1))
        spread[labels.is_in([STAR] if is_filled.all() else [STAR, ""]).to_numpy()] = 0
    names: list[str | None] = list(values[named])
    if not (_may_name(column) and all(map(_is_harmless, values[named]))):
        names = [None] * len(named)
    names += [None] * (width - len(named))
    return Variable(name, None, names, bins, np.where(is_given, label, -1), spread)


def _spellings(name: str, column: Column, values: pl.Series, cells: pl.Series) -> pl.Series:
    """One spelling of each value, as its hierarchy has it, and "" for every blank."""
    if column.about().output is Output.LABELS and not isinstance(column, Round):
        unpinned = column.model_copy(update={"level": None})
        paths = build_hierarchy(name, unpinned, value_counts(cells)).paths
        return pl.Series([paths[value][0] for value in values], dtype=pl.String)
    if len(values) > _MOST_READ:
        return values.str.strip_chars()
    return pl.Series(["" if is_blank(value, True) else value.strip() for value in values])


def _commonest(values: pl.Series, people: Ints, value: Ints, least: int) -> Ints:
    """Those with bins of their own: numbers in their order, and others by size."""
    counts = np.bincount(value[value >= 0], minlength=len(values))
    table = pl.DataFrame({"value": values, "rows": counts}).with_row_index().filter(people >= least)
    table = table.sort("rows", "value", descending=[True, False]).head(_MOST_CATEGORIES)
    numbers = table["value"].cast(pl.Float64, strict=False)
    ordered = table if numbers.has_nulls() else table.sort(numbers, maintain_order=True)
    return ordered["index"].to_numpy().astype(np.int64)


def _may_name(column: Column) -> bool:
    """An identifier may be kept by choice, and its values still stay out of the report."""
    return column.usual_role in STUDIED and not column.confirmed


def _is_harmless(value: str) -> bool:
    """Many customers may share one clerk or doctor."""
    is_name = " " in value and looks_like_name(value)
    is_short = len(value) <= _LONGEST_NAME and plain(value).isprintable()
    return is_short and masked(value) == plain(value) and not is_name

"""Figures of some rows, each withheld (None) where it would tell of fewer than `floor` people.

The rows have `who`, which is "" where the subject is blank: all those count as one person.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import polars as pl

Figure = TypeVar("Figure")

# One person who makes up more of a total than this can be read from it.
_DOMINANT = 0.8


class End(NamedTuple):
    value: float
    # Otherwise a round number, with at least `floor` people at it or beyond.
    is_exact: bool


def people(rows: pl.DataFrame) -> int:
    return rows["who"].n_unique()


def total(rows: pl.DataFrame, floor: int) -> float | None:
    """Of `number`. If nearly all share a value, as with a flag, it would count the others."""
    number = pl.col("number")
    if rows.is_empty() or people(rows.filter(number != number.mode().min())) < floor:
        return None
    each = rows.group_by("who").agg(number.abs().sum())["number"].to_numpy()
    if (each > 0).sum() < floor or each.max() > _DOMINANT * each.sum():
        return None
    return math.fsum(rows["number"])


def ends(rows: pl.DataFrame, floor: int, step: float | None = None) -> tuple[End, End] | None:
    if people(rows) < floor:
        return None
    each = rows.group_by("who").agg(low=pl.min("number"), high=pl.max("number"))
    lows, highs = each["low"].sort(), each["high"].sort(descending=True)
    spread = highs[floor - 1] - lows[floor - 1]

    def end(values: pl.Series, inward: Callable[[float], int]) -> End:
        if (value := values[floor - 1]) == values[0]:
            return End(value, True)
        unit = step or power_of_ten(min(abs(value) or spread, spread / 2))
        unit /= 1 + (step is None and unit >= 10)
        return End(inward(value / unit) * unit, False)

    if spread <= 0:
        return None
    low, high = end(lows, math.ceil), end(highs, math.floor)
    return (low, high) if low.value <= high.value else None


def power_of_ten(number: float) -> float:
    return float(10 ** math.floor(math.log10(number)))


def parts(
    rows: pl.DataFrame,
    by: str,
    figure: Callable[[pl.DataFrame], Figure | None],
    floor: int,
    most: int,
) -> tuple[list[tuple[str, Figure]], pl.DataFrame]:
    """The figures of the largest parts, and the rows of the rest.

    The rest can be worked out from the whole, so it takes in parts until it could be shown too.
    """
    sizes = rows.group_by(by).agg(people=pl.n_unique("who"), rows=pl.len())
    sizes = sizes.filter(pl.col("people") >= floor)
    largest = sizes.sort("people", "rows", by, descending=[True, True, False])[by].head(most)
    figures = ((label, figure(rows.filter(pl.col(by) == label))) for label in largest)
    shown = [(label, each) for label, each in figures if each is not None]
    while True:
        rest = rows.filter(~pl.col(by).is_in([label for label, _ in shown]))
        if not shown or rest.is_empty() or (people(rest) >= floor and figure(rest) is not None):
            return shown, rest
        shown.pop()

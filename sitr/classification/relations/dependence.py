"""How far one column's value gives away another's."""

import math

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.tables.blanks import MARKERS
from sitr.tables.cells import encoded

Codes = NDArray[np.int64]

# Agreement this unlikely to be chance (one in ten thousand) is taken as real.
_SURPRISE = math.log(1e4)


def codes(values: pl.Series) -> Codes:
    """From 0 up, equal for equal values, and -1 for a blank."""
    distinct, of_row, _ = encoded(values)
    texts, of_value, _ = encoded(distinct.cast(pl.String).str.strip_chars().fill_null(""))
    filled = ~texts.str.to_lowercase().is_in(sorted(MARKERS)).to_numpy()
    numbers: Codes = np.where(filled, filled.cumsum() - 1, -1)[of_value][of_row]
    return numbers


def agreement(given: Codes, other: Codes) -> tuple[float, int]:
    """Among rows that repeat a `given` value, the share that repeat its usual `other` too.

    Also how many such repeats there are. A value met once proves nothing, so it does not count.
    """
    both = (given >= 0) & (other >= 0)
    if not both.any():
        return 0.0, 0
    width = int(other.max()) + 1
    pairs, rows = np.unique(given[both] * width + other[both], return_counts=True)
    _, starts = np.unique(pairs // width, return_index=True)
    repeats = int(rows.sum()) - len(starts)
    agreeing = int(np.maximum.reduceat(rows, starts).sum()) - len(starts)
    return agreeing / max(repeats, 1), repeats


def reveals(given: Codes, other: Codes) -> float:
    """From 0, no better than guessing the commonest `other`, to 1, always right."""
    share, repeats = agreement(given, other)
    if not repeats:
        return 0.0
    known = other[(given >= 0) & (other >= 0)]
    guess = np.unique(known, return_counts=True)[1].max() / len(known)
    if guess == 1 or share * repeats * -math.log(guess) < _SURPRISE:
        return 0.0
    return max(float((share - guess) / (1 - guess)), 0.0)


def share_varying(who: Codes, values: Codes) -> float:
    """The share of people who have more than one value."""
    filled = (who >= 0) & (values >= 0)
    held = pl.DataFrame({"who": who[filled], "value": values[filled]})
    counts = held.group_by("who").agg(pl.col("value").n_unique())["value"].to_numpy()
    return float((counts > 1).mean()) if len(counts) else 0.0


def is_stated_once(who: Codes, values: Codes) -> bool:
    """Whether those who have several rows give it on just one, as a repeating form does."""
    rows = np.bincount(who[who >= 0])
    stated = np.bincount(who[(who >= 0) & (values >= 0)], minlength=len(rows))[rows > 1]
    return len(stated) > 1 and bool((stated == 1).mean() >= 0.8)


def ages_together(who: Codes, ages: pl.Series) -> float:
    """Among those with several rows, the share whose ages are close enough to be one person's."""
    held = pl.DataFrame({"who": who, "age": ages.cast(pl.Float64, strict=False)})
    held = held.filter(pl.col("who") >= 0).drop_nulls()
    spread = pl.col("age").max() - pl.col("age").min()
    people = held.group_by("who").agg(spread, pl.len()).filter(pl.col("len") > 1)
    if people.is_empty():
        return 0.0
    return float((people["age"].to_numpy() <= held.select(spread).item() / 5).mean())

"""A column of keys in the form in which two spellings of one key are equal."""

import polars as pl

from sitr.saudi.identifiers import canonical
from sitr.tables.blanks import blanked
from sitr.tables.cells import mended

# Without outer spaces, commas, a final .0 and all but ASCII and bare Arabic letters, only the case
# can differ.
_NOT_SIMPLE = r"[^ -+\--~ء-ي]|^ | $|\.0$"
_ALWAYS_SIMPLE = bytes(range(ord("!"), ord("~") + 1)).translate(None, b",.")


def canonical_cells(cells: pl.Series) -> pl.Series:
    if _all_simple(cells.head(100)) and _all_simple(cells):
        return cells.str.to_lowercase()
    return mended(cells.str.to_lowercase(), cells.str.contains(_NOT_SIMPLE), cells, canonical)


def _all_simple(cells: pl.Series) -> bool:
    """Most keys are, and one look at them end to end is quicker than a pattern on each."""
    return not cells.str.join("").cast(pl.Binary).item().translate(None, _ALWAYS_SIMPLE)


def identities(cells: pl.Series) -> pl.Series:
    """What each key stands for, which is no one where the cell only marks a missing value."""
    return blanked(canonical_cells(cells))

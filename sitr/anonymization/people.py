"""Which rows are the same person."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.saudi.identifiers import canonical
from sitr.tables.cells import per_value


@dataclass(frozen=True)
class People:
    # [row] -> person. A row with a blank subject stands alone, and is `nameless`.
    of_row: NDArray[np.int64]
    first_row: NDArray[np.int64]
    rows: NDArray[np.int64]
    nameless: NDArray[np.bool_]

    @property
    def count(self) -> int:
        """Nameless rows might all be one person, so that is what they count as."""
        return int((~self.nameless).sum() + self.nameless.any())


def subjects(table: pl.DataFrame, subject: str | None) -> pl.Series:
    """Text that is equal on the rows of one person, and "" where the subject is blank."""
    if subject is None:
        return pl.int_range(table.height, eager=True).cast(pl.String)
    return per_value(table.get_column(subject), canonical)


def find_people(who: pl.Series) -> People:
    blank = (who == "").to_numpy()
    codes = who.rank("dense").to_numpy().astype(np.int64)
    codes[blank] = len(who) + 1 + np.flatnonzero(blank)
    _, first_row, of_row, rows = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    return People(of_row, first_row, rows, blank[first_row])

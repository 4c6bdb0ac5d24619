"""The information that a release has lost, worked out with pandas and none of Sitr's code."""

from typing import NamedTuple

import pandas as pd


class Score(NamedTuple):
    loss: float
    suppressed: float
    untruthful_cells: int


def score(original, released, hierarchies):
    """A cell loses the share of its column's other values that its label also covers.

    A row that is dropped or wholly `*` loses everything. Rows are matched by their `index` column.
    """
    kept = released[(released[list(hierarchies)] != "*").any(axis=1)]
    pairs = kept.merge(original, on="index", suffixes=("", " before"))
    lost_rows = len(original) - len(kept)
    lost, untruthful = lost_rows * len(hierarchies), 0
    for name, hierarchy in hierarchies.items():
        present = hierarchy[hierarchy[0].isin(original[name])]
        widths = (
            pd.concat(present[level].value_counts() for level in present).groupby(level=0).max()
        )
        lost += ((pairs[name].map(widths) - 1) / (len(present) - 1)).sum()
        ancestors = {row[0]: set(row) for row in present.to_numpy()}
        both = zip(pairs[f"{name} before"], pairs[name], strict=True)
        untruthful += sum(label not in ancestors[value] for value, label in both)
    return Score(lost / len(hierarchies) / len(original), lost_rows / len(original), untruthful)

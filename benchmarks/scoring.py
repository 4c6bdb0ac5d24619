"""The information that a release has lost, worked out with pandas and none of Sitr's code."""

from typing import NamedTuple

import pandas as pd


class Score(NamedTuple):
    loss: float
    suppressed: float
    untruthful_cells: int


def loss_of(original, released, hierarchies):
    """A cell loses the share of its column's other values that its label also covers.

    A row that is dropped or wholly `*` loses everything.
    """
    kept = _telling(released, hierarchies)
    lost = (len(original) - len(kept)) * len(hierarchies)
    for name, hierarchy in hierarchies.items():
        present = hierarchy[hierarchy[0].isin(original[name])]
        widths = (
            pd.concat(present[level].value_counts() for level in present).groupby(level=0).max()
        )
        lost += ((kept[name].map(widths) - 1) / (len(present) - 1)).sum(skipna=False)
    return lost / len(hierarchies) / len(original)


def score(original, released, hierarchies):
    """Rows are matched by their `index` column."""
    kept = _telling(released, hierarchies)
    pairs, untruthful = kept.merge(original, on="index", suffixes=("", " before")), 0
    for name, hierarchy in hierarchies.items():
        ancestors = {row[0]: set(row) for row in hierarchy.to_numpy()}
        both = zip(pairs[f"{name} before"], pairs[name], strict=True)
        untruthful += sum(label not in ancestors[value] for value, label in both)
    suppressed = 1 - len(kept) / len(original)
    return Score(loss_of(original, released, hierarchies), suppressed, untruthful)


def _telling(released, hierarchies):
    return released[(released[list(hierarchies)] != "*").any(axis=1)]

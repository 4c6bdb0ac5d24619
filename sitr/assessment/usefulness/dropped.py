"""Who is left out of the release, or has every trait hidden, and whether a group is hit harder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sitr.anonymization.pipeline import Draft
from sitr.assessment.usefulness.sample import Flags, PairedRows
from sitr.assessment.usefulness.variable import Variable, beyond_chance
from sitr.techniques.hierarchies import STAR

_HARDER = 2
_MOST_GROUPS = 5


def who_is_lost(
    variables: Sequence[Variable], draft: Draft, rows: PairedRows, least: int
) -> dict[str, Any]:
    """The share is None where too few are lost for anything to be said of them."""
    if not draft.cost.rows_dropped + draft.cost.rows_starred:
        return {"share": 0, "hit_harder": []}
    quasi = [name for name in draft.plan.quasi_identifiers if name in rows.rows.columns]
    hidden = ((rows.after(name) == STAR).fill_null(True).to_numpy() for name in quasi)
    lost = ~rows.is_released | (np.all(list(hidden), axis=0) & bool(quasi))
    if rows.people(lost) < least:
        return {"share": None, "hit_harder": []}
    groups = (group for each in variables for group in _hit_harder(each, lost, rows, least))
    return {
        "share": round(rows.people(lost) / rows.people(), 3),
        "hit_harder": sorted(groups, key=lambda group: -group["lost"])[:_MOST_GROUPS],
    }


def _hit_harder(
    variable: Variable, lost: Flags, rows: PairedRows, least: int
) -> Iterator[dict[str, Any]]:
    if variable.part or not any(variable.names):
        return
    people, all_lost = rows.people(), rows.people(lost)
    sizes = rows.people_by(variable.before, variable.width)
    losses = rows.people_by(np.where(lost, variable.before, -1), variable.width)
    for name, size, hit in zip(variable.names, sizes.tolist(), losses.tolist(), strict=True):
        if hit < least or 0 < size - hit < least or people - size < least:
            continue
        share, overall = hit / size, all_lost / people
        if share < _HARDER * (all_lost - hit) / (people - size):
            continue
        variance = overall * (1 - overall) * (1 / size - 1 / people)
        if variance and beyond_chance((share - overall) ** 2 / variance, 1):
            yield {"column": variable.column, "value": name, "lost": float(f"{share:.2g}")}

"""Who is left out of the release, or has every trait hidden, and whether a group is hit harder."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sitr.assessment.usefulness.sample import Flags, PairedRows
from sitr.assessment.usefulness.variable import Variable, beyond_chance
from sitr.techniques.hierarchies import STAR

_HARDER = 2
_MOST_GROUPS = 5


def who_is_lost(
    variables: Sequence[Variable], quasi: Sequence[str], rows: PairedRows, least: int
) -> dict[str, Any]:
    starred = np.full(len(rows.person), bool(quasi))
    for name in quasi:
        starred &= (rows.after(name) == STAR).fill_null(False).to_numpy()
    lost, people = starred | ~rows.is_released, rows.people()
    groups = (group for each in variables for group in _hit_harder(each, lost, rows, least))
    return {
        "dropped": round(rows.people(~rows.is_released) / people, 4),
        "starred": round(rows.people(starred) / people, 4),
        # None where too few are lost for anything to be said of them.
        "hit_harder": None
        if 0 < rows.people(lost) < least
        else sorted(groups, key=lambda group: -group["lost"])[:_MOST_GROUPS],
    }


def _hit_harder(
    variable: Variable, lost: Flags, rows: PairedRows, least: int
) -> Iterator[dict[str, Any]]:
    if variable.part or not lost.any() or not any(variable.names):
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

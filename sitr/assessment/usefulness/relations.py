"""The strongest relations between columns, and how much of each the release still shows."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from sitr.assessment.usefulness.sample import Floats, PairedRows
from sitr.assessment.usefulness.variable import Variable, beyond_chance, design_effect

# In a wider table, pairs are sought among this many, those that the release changes first.
MOST_VARIABLES = 40
# Relations that the release leaves untouched must not crowd out those that it could harm.
_MOST_TOUCHED, _MOST_UNTOUCHED = 8, 3
_WEAKEST = 0.05
_MOST_NAMED = 3


def strongest_relations(
    variables: Sequence[Variable], rows: PairedRows, least: int, outcome: str | None
) -> list[dict[str, Any]]:
    """Those of the outcome first, and then by strength."""
    varied = (variable for variable in variables if variable.width > 1)
    chosen = sorted(varied, key=lambda v: (v.column != outcome, not v.is_touched))[:MOST_VARIABLES]
    likeness = [variable.likeness(rows.person) for variable in chosen]
    alike = design_effect(rows.person, 1) - 1
    found = []
    for (a, of_a), (b, of_b) in combinations(zip(chosen, likeness, strict=True), 2):
        # Two dates of one row go together by nature, and a shift keeps the days between them.
        if not (a.part and b.part) and (power := strength(a, b, 1 + alike * of_a * of_b)):
            found.append((power, a, b))
    found.sort(key=lambda each: (outcome not in (each[1].column, each[2].column), -each[0]))
    touched = [each for each in found if each[1].is_touched or each[2].is_touched]
    untouched = [each for each in found if not (each[1].is_touched or each[2].is_touched)]
    relations = (
        _relation(*each, rows, least, outcome)
        for each in (*touched[:_MOST_TOUCHED], *untouched[:_MOST_UNTOUCHED])
    )
    return [relation for relation in relations if relation]


def strength(a: Variable, b: Variable, rows_worth_one: float = 1) -> float:
    """Cramér's V in the original, less what chance gives. 0 where chance could explain it."""
    table = _crossed(a, b)
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        return 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    # Two rare values that meet once would pass for a relation.
    chi_squared = float(((table - expected) ** 2 / expected.clip(min=1)).sum()) / rows_worth_one
    freedom = (table.shape[0] - 1) * (table.shape[1] - 1)
    if not beyond_chance(chi_squared, freedom):
        return 0
    most = table.sum() / rows_worth_one * (min(table.shape) - 1)
    power = float(np.sqrt((chi_squared - freedom) / (most - freedom)))
    return min(power, 1) if power >= _WEAKEST else 0


def _crossed(a: Variable, b: Variable) -> Floats:
    cells = np.bincount(
        (a.before + 1) * (b.width + 1) + b.before + 1, minlength=(a.width + 1) * (b.width + 1)
    )
    return cells.reshape(-1, b.width + 1)[1:, 1:].astype(float)


def _relation(
    power: float, a: Variable, b: Variable, rows: PairedRows, least: int, outcome: str | None
) -> dict[str, Any] | None:
    if rows.people((a.before >= 0) & (b.before >= 0)) < 2 * least:
        return None
    # The second is what is explained: the outcome, or else the one of fewer values.
    a, b = sorted((a, b), key=lambda v: (v.column == outcome, not v.part, -v.width))
    before, both = _crossed(a, b), (a.label >= 0) & (b.label >= 0)
    after = a.indicators(is_after=True)[both].T @ b.indicators(is_after=True)[both]
    # The release's departures from independence, projected on the original's. Another pattern
    # in their place counts for nothing, and so does a hidden cell.
    swing, left = _departures(before) / before.sum(), _departures(after) / max(both.sum(), 1)
    weights = swing / np.outer(before.sum(axis=1), before.sum(axis=0)).clip(min=before.sum())
    kept = float(np.clip((left * weights).sum() / (swing * weights).sum(), 0, 1))
    return {
        "columns": [a.column, b.column],
        "part": a.part,
        "before": round(power, 3),
        "after": round(power * kept, 3),
        "kept": round(kept, 2),
        "example": _example(a, b, before, after, rows, least),
    }


def _departures(table: Floats) -> Floats:
    return np.asarray(table - np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1))


def _example(
    a: Variable, b: Variable, before: Floats, after: Floats, rows: PairedRows, least: int
) -> dict[str, Any] | None:
    """How common one value of `b` is among the values of `a` that favour it, and elsewhere."""
    excess = _departures(before)
    telling = excess / np.sqrt((before - excess).clip(min=1))
    telling[[name is None for name in a.names]] = 0
    telling[:, [name is None for name in b.names]] = 0
    best, value = np.unravel_index(telling.argmax(), telling.shape)
    if telling[best, value] <= 0:
        return None
    near = np.argsort(-telling[:, value], kind="stable")[:_MOST_NAMED]
    among = np.isin(np.arange(a.width), near[telling[near, value] >= telling[best, value] / 2])
    # A share of none or of all would tell the value of everyone in the group.
    quarter = np.where(
        (a.before >= 0) & (b.before >= 0), 2 * among[a.before] + (b.before == value), -1
    )
    if rows.people_by(quarter, 4).min() < least:
        return None

    def shares(table: Floats) -> list[float | None]:
        parts = table[among], table[~among]
        counts = ((part[:, value].sum(), part.sum()) for part in parts)
        return [
            float(f"{own / every:.2g}") if min(own, every - own) >= least else None
            for own, every in counts
        ]

    return {
        "among": [name for name, is_in in zip(a.names, among, strict=True) if is_in],
        "value": b.names[value],
        "before": shares(before),
        "after": shares(after),
    }

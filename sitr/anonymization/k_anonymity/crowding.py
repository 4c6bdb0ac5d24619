"""Which columns a public file is better without: under k, too many leave it little but `*`."""

from collections.abc import Mapping
from dataclasses import replace
from statistics import mean

from sitr.anonymization.k_anonymity.cost import cost_of
from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.search import search
from sitr.plan.plan import Thresholds
from sitr.techniques.hierarchies import STAR

# Of the cells of all the columns, by the quick search. The full one hides fewer.
_MOST_HIDDEN = 0.35
# Of the cells of one column.
_MOSTLY = 0.5
_FEW_COLUMNS = 10


def is_crowded(counted: Counted, thresholds: Thresholds) -> bool:
    hidden, _ = _trial(counted, thresholds, effort=0)
    return len(hidden) > _FEW_COLUMNS or _are_many(hidden)


def crowding_columns(
    counted: Counted, thresholds: Thresholds, filled: Mapping[str, int]
) -> list[str]:
    """`filled` counts the cells of each column before days and times were blanked."""
    names = []
    for dimension in counted.dimensions:
        is_stated = (dimension.labels != "").to_numpy()[dimension.paths[:, 0]]
        if (
            counted.rows[is_stated[dimension.start_of_person]].sum()
            < _MOSTLY * filled[dimension.name]
        ):
            names.append(dimension.name)
    while True:
        hidden, loss = _trial(_without(counted, names), thresholds, effort=0)
        if not _are_many(hidden):
            break
        # A few at a time, since removing some may save the others.
        names += sorted(hidden, key=lambda name: -loss[name])[: len(hidden) // 10 + 1]
    if any(share > _MOSTLY for share in hidden.values()):
        hidden, _ = _trial(_without(counted, names), thresholds, effort=1)
        names += [name for name, share in hidden.items() if share > _MOSTLY]
    return names if len(names) < len(counted.dimensions) else []


def _are_many(hidden: Mapping[str, float]) -> bool:
    return len(hidden) > 1 and mean(hidden.values()) > _MOST_HIDDEN


def _without(counted: Counted, names: list[str]) -> Counted:
    return replace(counted, dimensions=tuple(d for d in counted.dimensions if d.name not in names))


def _trial(
    counted: Counted, thresholds: Thresholds, effort: float
) -> tuple[dict[str, float], dict[str, float]]:
    """The share of `*` in each column that has several values, and the loss of each."""
    if not counted.dimensions:
        return {}, {}
    found = search(counted.problem(thresholds), "local", effort=effort)
    if found is None:
        return {}, {}
    rows = counted.rows[found.kept]
    hidden = {
        d.name: float(rows[(d.labels == STAR).to_numpy()[nodes]].sum() / rows.sum())
        for d, nodes in zip(counted.dimensions, found.nodes[found.kept].T, strict=True)
        if len(d.paths) > 1
    }
    return hidden, cost_of(counted, found).loss_by_column

"""Measuring a table's privacy. This shares no code with the search, so that it can catch it out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.attributes import attribute_values
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import Role

_ROUNDING = 1e-9
# Unprotected columns with more values than this are amounts or codes, where l and t say little.
_FEW_VALUES = 20


@dataclass(frozen=True)
class Diversity:
    l: int | None
    t: float
    protected: bool


@dataclass(frozen=True)
class Measures:
    """Whatever needs groups is None when there is no quasi-identifier."""

    rows: int
    people: int | None
    k: int | None = None
    l: int | None = None
    t: float | None = None
    groups: int | None = None
    unique_people: int | None = None
    highest_risk: float | None = None
    average_risk: float | None = None
    columns: Mapping[str, Diversity] = field(default_factory=dict)
    failures: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"failures": list(self.failures), "passed": self.passed}


# The subject of each row ("" where blank), and the table.
Rows = tuple[pl.Series, pl.DataFrame]


def measure(rows: Rows, plan: Plan, original: Rows | None = None) -> Measures:
    """With `original`, t is the larger of the distances to its distribution and to this one."""
    who, table = rows
    if not plan.quasi_identifiers or table.is_empty():
        return Measures(table.height, who.n_unique())
    members = memberships(who, table, plan.quasi_identifiers)
    risks = risks_of_people(members)
    columns = {}
    for cells in table.select(pl.selectors.by_name(plan.with_role(Role.KEPT), require_all=False)):
        name, protected = cells.name, cells.name in plan.protect
        if protected or 1 < cells.n_unique() <= _FEW_VALUES:
            before = (original[0], original[1].get_column(name)) if original else None
            columns[name] = _diversity(members, cells, before, plan, protected)
    enforced = [diversity for diversity in columns.values() if diversity.protected]
    measures = Measures(
        rows=table.height,
        people=len(risks),
        k=round(1 / risks.max()),
        l=min((d.l for d in enforced if d.l is not None), default=None),
        t=max((d.t for d in enforced), default=None),
        groups=members["group"].n_unique(),
        unique_people=int((risks == 1).sum()),
        highest_risk=float(risks.max()),
        average_risk=float(risks.mean()),
        columns=columns,
    )
    return replace(measures, failures=_failures(measures, members, plan))


def memberships(who: pl.Series, table: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """The person and the group of each row. Blank subjects are one person, as "" is one value."""
    group = table.select(pl.selectors.by_name(columns)).to_struct().rank("dense")
    return pl.DataFrame({"who": who, "group": group})


def risks_of_people(members: pl.DataFrame) -> NDArray[np.float64]:
    """One over the size of the smallest group that each person is in."""
    sizes = members.unique().with_columns(size=pl.len().over("group"))
    return sizes.group_by("who").agg(risk=1 / pl.col("size").min())["risk"].sort().to_numpy()


def _failures(measures: Measures, members: pl.DataFrame, plan: Plan) -> tuple[str, ...]:
    wanted, failures = plan.thresholds, []
    if measures.k is not None and measures.k < wanted.k:
        failures.append(f"k is {measures.k}, below the plan's {wanted.k}.")
    for name in plan.protect:
        found = measures.columns[name]
        if wanted.l is not None and found.l is not None and found.l < wanted.l:
            failures.append(f"l is {found.l} on {name}, below the plan's {wanted.l}.")
        if wanted.t is not None and found.t > wanted.t + _ROUNDING:
            failures.append(f"t is {found.t:.4f} on {name}, above the plan's {wanted.t}.")
    risk = measures.average_risk or 0
    if wanted.max_risk is not None and risk > wanted.max_risk + _ROUNDING:
        failures.append(f"The average risk is {risk:.4f}, above the plan's {wanted.max_risk}.")
    named = members.filter(pl.col("who") != "").unique()
    if split := named.filter(pl.col("who").is_duplicated())["who"].n_unique():
        failures.append(
            f"{split} people have rows in more than one group, which together can single them out."
        )
    return tuple(failures)


def _diversity(
    members: pl.DataFrame,
    cells: pl.Series,
    before: tuple[pl.Series, pl.Series] | None,
    plan: Plan,
    protected: bool,
) -> Diversity:
    # Read together, so that both tables agree on whether the column is ordered.
    both = pl.concat([cells, before[1]]) if before else cells
    values = attribute_values(both, plan.columns[cells.name])
    held = members.with_columns(value=values[: len(cells)])
    wholes = [held.select("who", "value")]
    if before:
        wholes.append(pl.DataFrame({"who": before[0], "value": values[len(cells) :]}))
    distances = [_farthest(_shares(held), _shares(w.with_columns(group=0))) for w in wholes]
    return Diversity(_least_diverse(held), round(max(distances), 12), protected)


def _least_diverse(held: pl.DataFrame) -> int | None:
    """A value that everyone in a group holds is disclosed, however many others there are."""
    by_group = (
        held.with_columns(people=pl.col("who").n_unique().over("group"))
        .drop_nulls("value")
        .group_by("group", "value")
        .agg(held_by_all=pl.col("who").n_unique() == pl.col("people").first())
        .group_by("group")
        .agg(l=pl.when(pl.col("held_by_all").any()).then(1).otherwise(pl.len()))
    )
    return min(by_group["l"], default=None)


def _shares(held: pl.DataFrame) -> pl.DataFrame:
    """Each value's share of each group, where a person weighs 1 however many rows they have."""
    return (
        held.with_columns(share=1 / pl.len().over("group", "who"))
        .group_by("group", "value")
        .agg(pl.col("share").sum())
        .sort("group", "value")
        .with_columns(pl.col("share") / pl.col("share").sum().over("group"))
    )


def _farthest(groups: pl.DataFrame, whole: pl.DataFrame) -> float:
    """The largest earth mover's distance from a group's shares to those of the whole table."""
    if whole.height == 1:
        return 0.0
    reference = whole.select("value", usual="share").with_row_index("rank")
    joined = groups.join(reference, on="value", nulls_equal=True).sort("group", "rank")
    group = joined["group"].to_numpy()
    if groups["value"].dtype != pl.Float64:
        excess = (joined["share"] - joined["usual"]).clip(lower_bound=0).to_numpy()
        return float(np.bincount(group, excess).max())

    # A group's running share is level between its own values, so each stretch sums at once.
    curve = np.cumsum(whole["share"].to_numpy())
    area = np.concatenate([[0], np.cumsum(curve)])
    stretches = joined.select(
        height=pl.col("share").cum_sum().over("group"),
        start=pl.col("rank").cast(pl.Int64),
        end=pl.col("rank").cast(pl.Int64).shift(-1, fill_value=whole.height).over("group"),
        first=pl.col("group").is_first_distinct(),
    )
    height, start, end, first = (column.to_numpy() for column in stretches)
    crossing = np.clip(np.searchsorted(curve, height), start, end)
    above = height * (crossing - start) - (area[crossing] - area[start])
    below = (area[end] - area[crossing]) - height * (end - crossing)
    return float(np.bincount(group, above + below + first * area[start]).max() / (len(curve) - 1))

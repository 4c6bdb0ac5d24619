"""Measuring a table's privacy. This shares no code with the search, so that it can catch it out."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.verification.summary import FEW_VALUES, Held, Summary
from sitr.cores import side_by_side
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.tables.cells import encoded

_ROUNDING = 1e-9
_Ints = NDArray[np.int64]
_LOW_K = Text(
    "k is {found}, below the plan's {wanted}.",
    "قيمة k هي {found}، وهي أقل من {wanted} المطلوبة في الخطة.",
)
_LOW_L = Text(
    "l is {found} on {name}, below the plan's {wanted}.",
    "قيمة l في {name} هي {found}، وهي أقل من {wanted} المطلوبة في الخطة.",
)
_HIGH_T = Text(
    "t is {found:.4f} on {name}, above the plan's {wanted}.",
    "قيمة t في {name} هي {found:.4f}، وهي أعلى من حد الخطة {wanted}.",
)
_HIGH_RISK = Text(
    "The average risk is {risk:.4f}, above the plan's {wanted}.",
    "متوسط الخطر {risk:.4f}، وهو أعلى من حد الخطة {wanted}.",
)
_DATED = Text("{name} holds a day or a time.", "في {name} يوم أو وقت.")
_SPLIT = Text(
    "{split} people have rows in more than one group, which together can single them out.",
    "صفوف {split} من الأشخاص موزعة على أكثر من مجموعة، واجتماعها قد يميّزهم.",
)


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
    failures: tuple[Text, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failures

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {
            "failures": [text.en for text in self.failures],
            "passed": self.passed,
        }


def measure(summary: Summary, plan: Plan, original: Mapping[str, Held] | None = None) -> Measures:
    """With `original`, t is the larger of the distances to its distribution and to this one."""
    smallest, sizes = summary.groups.smallest(), summary.groups.people_in_each
    size, people = smallest["size"].to_numpy(), smallest["people"].to_numpy()
    if not plan.quasi_identifiers or not summary.rows:
        return Measures(summary.rows, int(people.sum()))
    calls = {
        name: partial(
            _diversity, held, sizes, summary.whole[name], (original or {}).get(name), protected
        )
        for name, held in summary.held.items()
        if (protected := name in plan.protect) or 1 < len(held.cells) <= FEW_VALUES
    }
    columns = dict(zip(calls, side_by_side(list(calls.values()), summary.rows), strict=True))
    enforced = [diversity for diversity in columns.values() if diversity.protected]
    measures = Measures(
        rows=summary.rows,
        people=int(people.sum()),
        k=int(size[0]),
        l=min((d.l for d in enforced if d.l is not None), default=None),
        t=max((d.t for d in enforced), default=None),
        groups=sizes.height,
        unique_people=int(people[size == 1].sum()),
        highest_risk=float(1 / size[0]),
        average_risk=float((people / size).sum() / people.sum()),
        columns=columns,
    )
    return replace(measures, failures=_failures(measures, summary, plan))


def _failures(measures: Measures, summary: Summary, plan: Plan) -> tuple[Text, ...]:
    wanted, failures = plan.thresholds, []
    if measures.k is not None and measures.k < wanted.k:
        failures.append(_LOW_K.fill(found=measures.k, wanted=wanted.k))
    for name in plan.protect:
        found = measures.columns[name]
        if wanted.l is not None and found.l is not None and found.l < wanted.l:
            failures.append(_LOW_L.fill(found=found.l, name=name, wanted=wanted.l))
        if wanted.t is not None and found.t > wanted.t + _ROUNDING:
            failures.append(_HIGH_T.fill(found=found.t, name=name, wanted=wanted.t))
    risk = measures.average_risk or 0
    if wanted.max_risk is not None and risk > wanted.max_risk + _ROUNDING:
        failures.append(_HIGH_RISK.fill(risk=risk, wanted=wanted.max_risk))
    failures += (_DATED.fill(name=name) for name in sorted(summary.dated))
    # Nothing in a public file tells that two rows are one person's.
    if not plan.is_public and (split := summary.groups.spread["people"].sum()):
        failures.append(_SPLIT.fill(split=split))
    return tuple(failures)


def _diversity(
    held: Held, sizes: pl.DataFrame, whole: Held, original: Held | None, protected: bool
) -> Diversity:
    tables = [held, whole, *([original] if original else [])]
    # Both tables must agree on whether the column is ordered.
    numbers = [table.by_number for table in tables if table.by_number is not None]
    by_group, *wholes = numbers if len(numbers) == len(tables) else [t.by_text for t in tables]
    groups, group, _ = encoded(by_group["group"])
    shares = _shares(by_group, group)
    distances = [_farthest(shares, _shares(w, np.zeros(w.height, np.int64))) for w in wholes]
    size = groups.replace_strict(sizes["group"], sizes["size"]).to_numpy()
    return Diversity(_least_diverse(by_group, group, size), round(max(distances), 12), protected)


def _least_diverse(held: pl.DataFrame, group: _Ints, size: _Ints) -> int | None:
    """A value that everyone in a group holds is disclosed, however many others there are."""
    filled = held["value"].is_not_null().to_numpy()
    holders = (held["holders"] + (held["nameless"] > 0)).to_numpy()
    if (filled & (holders == size[group])).any():
        return 1
    values = np.bincount(group[filled])
    return int(values[values > 0].min()) if filled.any() else None


def _shares(held: pl.DataFrame, group: _Ints) -> pl.DataFrame:
    """Each value's share of each group. Its rows with a blank subject together weigh 1."""
    nameless = held["nameless"].to_numpy()
    weight = held["share"].to_numpy() + nameless / np.bincount(group, nameless).clip(1)[group]
    share = weight / np.bincount(group, weight)[group]
    return pl.DataFrame({"group": group, "value": held["value"], "share": share})


def _farthest(groups: pl.DataFrame, whole: pl.DataFrame) -> float:
    """The largest earth mover's distance from a group's shares to those of the whole table."""
    if whole.height <= 1:
        return 0.0
    whole = whole.sort("value")
    reference = whole.select("value", usual="share").with_row_index("rank")
    joined = groups.join(reference, on="value", nulls_equal=True)
    if groups["value"].dtype != pl.Float64:
        excess = (joined["share"] - joined["usual"]).clip(lower_bound=0).to_numpy()
        return float(np.bincount(joined["group"].to_numpy(), excess).max())

    joined = joined.sort("group", "rank")
    group = joined["group"].to_numpy()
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

"""When thresholds cannot be met: which one is at fault, and changes that were tried and work."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.search import search
from sitr.errors import ThresholdError
from sitr.plan.plan import Plan, Thresholds
from sitr.text.numbers import number_text

_LOOSER_SHARES = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0)


def unmet(counted: Counted, plan: Plan) -> ThresholdError:
    thresholds = plan.thresholds

    def works(changed: Counted = counted, **values: float | None) -> bool:
        problem = changed.problem(thresholds.model_copy(update=values))
        is_allowed = not (plan.is_public and values.get("k") == 1)
        return is_allowed and search(problem, plan.recoding, effort=0) is not None

    remedies = list(_remedies(counted, thresholds, works))
    cure = (
        "Any one of these changes was tried and works: " + "; ".join(remedies) + "."
        if remedies
        else "No single change is enough: lower k, l and t together, or use a file of more people."
    )
    return ThresholdError(f"{_fault(counted, thresholds, works)} {cure}")


def _fault(counted: Counted, thresholds: Thresholds, works: Callable[..., bool]) -> str:
    people = counted.head_count
    if people < thresholds.k:
        return (
            f"k = {thresholds.k} cannot be met: the file holds only {people} "
            f"{'person' if people == 1 else 'people'}, fewer than k. "
            "Use a file of more people, or lower k."
        )
    pinned = [dimension.name for dimension in counted.dimensions if dimension.pinned is not None]
    limit = f"with at most {thresholds.max_suppression:.0%} of rows dropped"
    problem = counted.problem(thresholds)
    if (barred := int(problem.rows[problem.barred].sum())) > problem.max_dropped_rows:
        return (
            f"The level of {', '.join(counted.rows_barred)} cannot be written {limit}: "
            f"{barred:,} rows belong to people whose own rows differ at that level. Pin a wider "
            "one, or give it the role sensitive_attribute to write it outside k."
        )
    if pinned:
        limit += f" and the level of {', '.join(pinned)} pinned"
    if not works(l=None, t=None, max_risk=None):
        names = ", ".join(dimension.name for dimension in counted.dimensions)
        return f"k = {thresholds.k} cannot be met on {names} {limit}."
    for name, protected in counted.protected.items():
        alone = replace(counted, protected={name: protected})
        if not works(alone, t=None, max_risk=None):
            values = protected.value_count - (protected.blank >= 0)
            return (
                f"l = {thresholds.l} cannot be met on {name} {limit}. "
                f"The column holds {values} distinct value{'' if values == 1 else 's'}."
            )
        if not works(alone, l=None, max_risk=None):
            return f"t = {thresholds.t} cannot be met on {name} {limit}."
    if not works(l=None, t=None):
        return f"max_risk = {thresholds.max_risk} cannot be met by {people} people {limit}."
    return f"The thresholds on {', '.join(counted.protected)} cannot all be met at once {limit}."


def _remedies(
    counted: Counted, thresholds: Thresholds, works: Callable[..., bool]
) -> Iterator[str]:
    most_values = max((p.value_count for p in counted.protected.values()), default=1)
    lowest_risk = math.ceil(1000 / counted.head_count) / 1000
    looser: dict[str, Iterable[float]] = {
        "k": _descending(min(thresholds.k - 1, counted.head_count)),
        "l": _descending(min((thresholds.l or 1) - 1, most_values)),
        "t": _above(thresholds.t),
        "max_risk": _above(thresholds.max_risk, lowest_risk),
        "max_suppression": _above(thresholds.max_suppression)[:-1],
    }
    for name, values in looser.items():
        if value := next((value for value in values if works(**{name: value})), None):
            off = " (which turns it off)" if value == 1 else ""
            yield f"{name} = {number_text(value)}{off}"
    for position, dimension in enumerate(counted.dimensions):
        if dimension.pinned is not None:
            freed = list(counted.dimensions)
            freed[position] = replace(dimension, pinned=None)
            if works(replace(counted, dimensions=tuple(freed))):
                yield f"unpin {dimension.name}"
    for name in counted.protected if len(counted.protected) > 1 else ():
        others = {other: p for other, p in counted.protected.items() if other != name}
        if works(replace(counted, protected=others)):
            yield f"unprotect {name}"


def _descending(start: int) -> Iterator[int]:
    while start >= 1:
        yield start
        start = start - 1 if start <= 10 else start * 3 // 4


def _above(value: float | None, *also: float) -> list[float]:
    return [] if value is None else [s for s in sorted((*also, *_LOOSER_SHARES)) if s > value]

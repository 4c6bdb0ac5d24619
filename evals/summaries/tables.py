"""Results as Markdown tables, with bootstrap intervals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from evals.intervals import mean_interval

# None where a metric does not apply.
Measures = dict[str, float | None]


def table(columns: Mapping[str, Sequence[Measures]]) -> Iterator[str]:
    """A row for each metric."""
    yield from heading("", *(f"{name} ({len(items)})" for name, items in columns.items()))
    for metric in dict.fromkeys(m for items in columns.values() for each in items for m in each):
        yield row(metric, *(cell(each.get(metric) for each in c) for c in columns.values()))


def cell(values: Iterable[float | None]) -> str:
    known = [value for value in values if value is not None]
    return mean_interval(known).decimal(2) if known else "n/a"


def share(passes: Sequence[bool]) -> str:
    if not passes:
        return "n/a"
    _, low, high, count = mean_interval(passes)
    return f"{sum(passes)}/{count}, {sum(passes) / count:.0%} ({low:.0%} to {high:.0%})"


def heading(*names: str) -> Iterator[str]:
    yield row(*names)
    yield row(*["---"] * len(names))


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"

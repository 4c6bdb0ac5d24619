"""Count, search, apply, verify, and only then put the file in place."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.count import Counted, count
from sitr.anonymization.keys import Key, ScopedKey
from sitr.anonymization.measures import Measures, measure
from sitr.anonymization.people import find_people, subjects
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.remedies import unmet
from sitr.anonymization.search import search
from sitr.anonymization.search.problem import Recoding
from sitr.anonymization.techniques import pseudonyms, treat_cells
from sitr.anonymization.verify import shows_subject, verify, with_plan_names
from sitr.errors import InputError
from sitr.files import scratch_file
from sitr.tables.write import as_text, read_back, write_csv


@dataclass(frozen=True)
class Cost:
    """What reaching the thresholds took. Loss runs from 0 (nothing) to 1 (everything)."""

    rows_dropped: int = 0
    rows_starred: int = 0
    loss_by_column: dict[str, float] = field(default_factory=dict)
    rows_outside_hierarchy: dict[str, int] = field(default_factory=dict)
    # Global recoding only: each column's level, and whether no other choice loses less.
    levels: dict[str, str] | None = None
    optimal: bool = False

    @property
    def loss(self) -> float:
        return sum(self.loss_by_column.values()) / max(len(self.loss_by_column), 1)


@dataclass(frozen=True)
class Draft:
    """A release that has not been written or verified yet."""

    plan: ResolvedPlan
    table: pl.DataFrame
    # The input row that each row came from.
    source_rows: NDArray[np.intp]
    cost: Cost
    cells_blanked: dict[str, int]
    # Every input row: its subject, and its cells before generalizing.
    who: pl.Series
    ungeneralized: pl.DataFrame
    key: ScopedKey

    @property
    def released_who(self) -> pl.Series:
        return self.who.gather(self.source_rows)

    def verified(self) -> Measures:
        return verify((self.released_who, self.table), self.plan, (self.who, self.ungeneralized))


def make_draft(table: pl.DataFrame, plan: ResolvedPlan, key: Key, effort: float = 1.0) -> Draft:
    plan.require_columns(table.columns)
    if not plan.released:
        raise InputError("The plan drops every column. Keep or treat at least one.")
    scoped = ScopedKey(key, plan.scope)
    treated = treat_cells(table, plan, scoped)
    who = subjects(table, plan.subject)
    result, rows, cost = treated.table, np.arange(table.height), Cost()
    if plan.quasi_identifiers:
        counted = count(treated.table, plan, find_people(who))
        recoding = search(counted.problem(plan.thresholds), plan.recoding, effort=effort)
        if recoding is None:
            raise unmet(counted, plan.thresholds, plan.recoding)
        rows = np.flatnonzero(recoding.kept[counted.people.of_row])
        nodes = recoding.nodes[counted.people.of_row[rows]]
        result = result[rows].with_columns(
            dimension.labels.gather(nodes[:, axis])
            for axis, dimension in enumerate(counted.dimensions)
        )
        cost = _cost(counted, recoding)
    if not plan.keep_order:
        order = scoped.order(result.write_csv().encode(), result.height)
        result, rows = result[order], rows[order]
    return Draft(plan, result, rows, cost, treated.blanked, who, treated.table, scoped)


def write_verified(draft: Draft, path: Path) -> Measures:
    """Write the draft, read it back and measure that. The caller renames it into place."""
    plan = draft.plan
    write_csv(draft.table, path)
    written = with_plan_names(read_back(path), plan)
    if shows_subject(plan):
        who = subjects(written, plan.subject)
    else:
        with scratch_file(path) as side_file:
            write_csv(pseudonyms(draft.released_who, draft.key).to_frame("who"), side_file)
            who = read_back(side_file)["who"]
    original = pl.DataFrame(as_text(cells) for cells in draft.ungeneralized)
    return verify((who, written), plan, (draft.who, original))


def measure_input(table: pl.DataFrame, draft: Draft) -> Measures:
    return measure((draft.who, table), draft.plan)


def _cost(counted: Counted, recoding: Recoding) -> Cost:
    rows, dimensions = counted.people.rows, counted.dimensions
    kept_rows, nodes = rows[recoding.kept], recoding.nodes[recoding.kept]
    dropped = int(rows.sum() - kept_rows.sum())
    starred = (nodes == [dimension.star for dimension in dimensions]).all(axis=1)
    levels = None
    if recoding.levels is not None:
        chosen = zip(dimensions, recoding.levels, strict=True)
        levels = {d.name: d.level_names[d.levels[level]] for d, level in chosen}
    return Cost(
        rows_dropped=dropped,
        rows_starred=int(kept_rows[starred].sum()),
        loss_by_column={
            d.name: float((kept_rows @ d.cost[nodes[:, axis]] + dropped) / rows.sum())
            for axis, d in enumerate(dimensions)
        },
        rows_outside_hierarchy={d.name: d.unknown_rows for d in dimensions if d.unknown_rows},
        levels=levels,
        optimal=recoding.optimal,
    )

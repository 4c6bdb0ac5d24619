"""Count, search, apply, verify, and only then put the file in place."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.count import Counted, count
from sitr.anonymization.keys import Key, ScopedKey
from sitr.anonymization.last_look import last_look
from sitr.anonymization.measures import Measures, Rows, measure
from sitr.anonymization.people import find_people, subjects
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.remedies import unmet
from sitr.anonymization.search import search
from sitr.anonymization.search.problem import Recoding
from sitr.anonymization.techniques import pseudonyms, treat_cells
from sitr.anonymization.verify import shows_subject, verify, with_plan_names
from sitr.errors import InputError
from sitr.files import scratch_file
from sitr.language import Text
from sitr.progress import reached
from sitr.scrubbing.found import EntityFinder
from sitr.tables.write import as_written, read_back, write_table

_TREATING = Text("Treating the columns", "معالجة الأعمدة")
_SEARCHING = Text("Forming the groups", "تكوين المجموعات")
_WRITING = Text("Writing the file", "كتابة الملف")
_VERIFYING = Text("Measuring the result", "قياس النتيجة")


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
    # Every input row: as it was read, its subject, and its cells before generalizing.
    source: pl.DataFrame
    who: pl.Series
    ungeneralized: pl.DataFrame
    key: ScopedKey

    @property
    def released_who(self) -> pl.Series:
        return self.who.gather(self.source_rows)


def make_draft(
    table: pl.DataFrame,
    plan: ResolvedPlan,
    key: Key,
    effort: float = 1.0,
    ner: EntityFinder | None = None,
) -> Draft:
    plan.require_columns(table.columns)
    if not plan.released:
        raise InputError("The plan drops every column. Keep or treat at least one.")
    scoped = ScopedKey(key, plan.scope)
    reached(_TREATING, 0.05)
    treated = treat_cells(table, plan, scoped, ner)
    who = subjects(table, plan.subject)
    result, rows, cost = treated.table, np.arange(table.height), Cost()
    if plan.quasi_identifiers:
        reached(_SEARCHING, 0.3)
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
    return Draft(plan, result, rows, cost, treated.blanked, table, who, treated.table, scoped)


def costs_of_k(draft: Draft, values: Iterable[int]) -> dict[int, Cost | None]:
    """By the quick search, so comparable with each other. None where k cannot be met."""
    plan = draft.plan
    counted = count(draft.ungeneralized, plan, find_people(draft.who))
    problems = {k: counted.problem(plan.with_thresholds(k=k).thresholds) for k in values}
    found = {k: search(problem, plan.recoding, effort=0) for k, problem in problems.items()}
    return {k: _cost(counted, recoding) if recoding else None for k, recoding in found.items()}


def write_verified(draft: Draft, path: Path, suffix: str) -> Measures:
    """Write the draft, read it back and measure that. The caller renames it into place."""
    plan = draft.plan
    reached(_WRITING, 0.7)
    write_table(draft.table, path, suffix)
    written = with_plan_names(read_back(path, suffix), plan)
    if shows_subject(plan):
        who = subjects(written, plan.subject)
    else:
        with scratch_file(path) as side_file:
            write_table(pseudonyms(draft.released_who, draft.key).to_frame("who"), side_file)
            who = read_back(side_file)["who"]
    return _verified(draft, (who, written), as_written(draft.ungeneralized, suffix))


def verify_in_memory(draft: Draft) -> Measures:
    return _verified(draft, (draft.released_who, draft.table), draft.ungeneralized)


def measure_input(draft: Draft) -> Measures:
    return measure((draft.who, draft.source), draft.plan)


def _verified(draft: Draft, released: Rows, ungeneralized: pl.DataFrame) -> Measures:
    reached(_VERIFYING, 0.8)
    measures = verify(released, draft.plan, (draft.who, ungeneralized))
    last_look((draft.released_who, released[1]), draft.plan, (draft.who, draft.source))
    return measures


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

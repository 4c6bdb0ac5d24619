"""Count, search and apply, on any engine. What comes out has yet to be written and verified."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Generic, TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.engines import ROW, WHO, Adder, Pieces, Shards, Stage, Table
from sitr.anonymization.head_start import begun_for
from sitr.anonymization.k_anonymity.choices import SEARCHING, Choices
from sitr.anonymization.k_anonymity.cost import Cost, cost_of
from sitr.anonymization.k_anonymity.count import Counted, count
from sitr.anonymization.k_anonymity.frequencies import count_frequencies
from sitr.anonymization.k_anonymity.remedies import unmet
from sitr.anonymization.key_formats import respelled
from sitr.anonymization.order import Order, in_order
from sitr.anonymization.people import by_person
from sitr.anonymization.search import search
from sitr.anonymization.shard import NerLoader, Shard, Treatment
from sitr.anonymization.survey import Survey
from sitr.anonymization.verification.last_look import Look, added_looks, last_look, look
from sitr.anonymization.verification.measures import Measures, measure
from sitr.anonymization.verification.summary import Held, Summary, added_columns
from sitr.anonymization.verification.verify import shows_subject
from sitr.cores import side_by_side
from sitr.errors import InputError
from sitr.keys import Key, ScopedKey
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.techniques.pseudonymize import pseudonyms
from sitr.vocabulary.roles import Role

__all__ = ["Cost", "Draft", "Run", "costs_of_k", "run"]

Seen = TypeVar("Seen")

_SORTING = Stage(Text("Bringing each person's rows together", "جمع صفوف كل شخص"), 0.08, 0.2)
_TREATING = Stage(Text("Treating the columns", "معالجة الأعمدة"), 0.35, 0.8)
_INDEX = " index"


@dataclass(frozen=True)
class Draft:
    """A release, or one shard of it, that has not been written or verified yet.

    The draft of a whole release has rows only if its table is held in memory.
    """

    plan: ResolvedPlan
    table: pl.DataFrame
    # The input row that each row came from.
    source_rows: NDArray[np.intp]
    # Every input row, as it was read, and its subject.
    source: pl.DataFrame
    who: pl.Series
    # Whether the first row of the input is among them.
    is_first: bool
    cells_blanked: dict[str, int]
    # These are of the whole release.
    input_rows: int
    cost: Cost
    counted: Counted | None = None

    @cached_property
    def released_who(self) -> pl.Series:
        return self.who.gather(self.source_rows)


@dataclass(frozen=True)
class Run(Generic[Seen]):
    draft: Draft
    before: Measures
    # The input's distribution of each measured column, which t must hold against too.
    original: dict[str, Held]
    # What the observer made of the shards.
    seen: Seen
    # Shards that follow one another, each to be put `in_order`. WHO tells their people apart.
    released: Shards[pl.DataFrame]
    shards: int


def run(
    table: Table,
    plan: ResolvedPlan,
    key: Key,
    observer: tuple[Callable[[Draft], Seen], Adder[Seen]],
    effort: float = 1.0,
    ner: NerLoader | None = None,
) -> Run[Seen]:
    """The `observer` is shown the draft of each shard, and adds up what it sees."""
    plan.require_columns(table.columns)
    if not plan.released:
        raise InputError("The plan drops every column. Keep or treat at least one.")
    scoped = ScopedKey(key, plan.scope)
    survey, shards = shards_of_people(table, plan, scoped, ner, begun_for(table, plan, key))
    decide = partial(_decided, table, shards, plan, effort)
    ahead = [partial(shards.map, work) for work in _work_ahead(plan)] if table.held else []
    counted, choices, cost = side_by_side([decide, *ahead], table.rows)[0]
    content = [survey.checksum, choices and choices.checksum(counted.rows)]
    order = Order.of(plan, scoped, table.rows, content)
    job = _Job(choices, cost, order, table.shards, table.held, observer[0])
    add = partial(_Findings.added, add_seen=observer[1])
    found, released = shards.for_the_last_time().regrouped(job.apply, add, table.shards, _TREATING)
    last_look(found.looks, plan)
    draft, before = replace(found.draft, counted=counted), measure(found.before, plan)
    return Run(draft, before, found.original, found.seen, released, table.shards)


def shards_of_people(
    table: Table,
    plan: ResolvedPlan,
    key: ScopedKey,
    ner: NerLoader | None = None,
    begun: Mapping[str, Future[pl.Series]] | None = None,
) -> tuple[Survey, Shards[Shard]]:
    work = partial(_surveyed, plan=plan, shards=table.shards)
    survey, rows = table.batches.regrouped(work, Survey.added, table.shards, _SORTING)
    return survey, rows.map(
        partial(Shard, treatment=Treatment(plan, key, survey, ner, begun or {}))
    )


def costs_of_k(draft: Draft, values: Iterable[int]) -> dict[int, Cost | None]:
    """By the quick search, so comparable with each other. None where k cannot be met."""
    plan, counted = draft.plan, draft.counted
    if counted is None:
        return dict.fromkeys(values, Cost())
    problems = {k: counted.problem(plan.with_thresholds(k=k).thresholds) for k in values}
    found = {k: search(problem, plan.recoding, effort=0) for k, problem in problems.items()}
    return {k: cost_of(counted, recoding) if recoding else None for k, recoding in found.items()}


def _work_ahead(plan: ResolvedPlan) -> list[Callable[[Shard], object]]:
    """What need not wait for the search. Notes do, since they would delay its refusal."""
    names = plan.with_role(Role.DATE) + plan.with_role(Role.LINKAGE)
    return [partial(Shard.treated, name=n) for n in names if not plan.columns[n].is_quasi]


def _decided(
    table: Table, shards: Shards[Shard], plan: ResolvedPlan, effort: float
) -> tuple[Counted | None, Choices | None, Cost]:
    if not plan.quasi_identifiers:
        return None, None, Cost()
    frequencies = count_frequencies(shards, plan, streamed=0 if table.held else table.shards)
    SEARCHING.at(0)
    counted = count(frequencies, plan)
    searching = partial(search, counted.problem(plan.thresholds), plan.recoding, effort=effort)
    # The search keeps only one core busy.
    beside = [partial(shards.map, Shard.measured_before)] if table.held else []
    recoding = side_by_side([searching, *beside], table.rows)[0]
    if recoding is None:
        raise unmet(counted, plan.thresholds, plan.recoding)
    choices = Choices.of(counted, recoding, shards, frequencies)
    return counted, choices, cost_of(counted, recoding)


def _surveyed(batch: pl.DataFrame, plan: ResolvedPlan, shards: int) -> tuple[Survey, Pieces]:
    return Survey.of(batch, plan), by_person(respelled(batch, plan), plan.subject, shards)


@dataclass(frozen=True)
class _Findings(Generic[Seen]):
    draft: Draft
    before: Summary
    original: dict[str, Held]
    looks: dict[str, Look]
    seen: Seen

    @staticmethod
    def added(parts: list["_Findings[Seen]"], add_seen: Adder[Seen]) -> "_Findings[Seen]":
        blanked = sum((Counter(part.draft.cells_blanked) for part in parts), Counter[str]())
        first = parts[0].draft
        return _Findings(
            replace(first, cells_blanked={n: blanked[n] for n in first.plan.columns if blanked[n]}),
            Summary.added([part.before for part in parts]),
            added_columns([part.original for part in parts]),
            added_looks([part.looks for part in parts]),
            add_seen([part.seen for part in parts]),
        )


@dataclass(frozen=True)
class _Job(Generic[Seen]):
    choices: Choices | None
    cost: Cost
    order: Order
    shards: int
    keeps_rows: bool
    observe: Callable[[Draft], Seen]

    def apply(self, shard: Shard) -> tuple[_Findings[Seen], Pieces]:
        """The one function that makes released rows, here and on Spark."""
        plan, rows = shard.plan, self._released(shard)
        names = [name for name in shard.table.columns if name in plan.released]
        draft = Draft(
            plan=plan,
            table=rows.select(names).fill_null(""),
            source_rows=rows[_INDEX].to_numpy().astype(np.intp),
            source=shard.table,
            who=shard.who,
            is_first=shard.marks[ROW][0] == 0,
            cells_blanked={name: lost for name in names if (lost := shard.blanked(name))},
            input_rows=self.order.rows,
            cost=self.cost,
        )
        released = draft.released_who, draft.table
        seen, looks, (before, original) = side_by_side(
            [
                partial(self.observe, draft),
                partial(look, released, plan, (shard.who, shard.table)),
                shard.measured_before,
            ],
            # Shards that are streamed already run beside each other.
            rows.height if self.keeps_rows else 0,
        )
        found = _Findings(self._kept(draft), before, original, looks, seen)
        return found, self.order.dealt(rows.drop(_INDEX), self.shards)

    def _released(self, shard: Shard) -> pl.DataFrame:
        plan = shard.plan
        released = set(plan.released)
        rows = shard.marks.with_row_index(_INDEX).with_columns(
            self.order.places(shard.marks[ROW]),
            *(shard.treated(name) for name in shard.table.columns if name in released),
        )
        if plan.subject is not None and not shows_subject(plan):
            rows = rows.with_columns(pseudonyms(shard.who, shard.treatment.key).alias(WHO))
        if self.choices is not None:
            kept, labels = self.choices.applied(shard)
            rows = rows.drop(label.name for label in labels)
            rows = (rows if len(kept) == rows.height else rows[kept]).with_columns(labels)
        return in_order(rows) if self.keeps_rows else rows

    def _kept(self, draft: Draft) -> Draft:
        if self.keeps_rows:
            return draft
        return replace(
            draft,
            table=draft.table.clear(),
            source_rows=np.empty(0, np.intp),
            source=draft.source.clear(),
            who=draft.who.clear(),
        )

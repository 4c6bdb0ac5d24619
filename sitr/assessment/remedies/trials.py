"""Attacking the release that another plan would give.

Every attack looks within a person's group, so on a large table some whole groups stand for all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from sitr.anonymization.engines import ALSO_NAMED, FILE, ROW, WHO, Shards, Table
from sitr.anonymization.engines.local import shards_of
from sitr.anonymization.engines.sampling import gathered
from sitr.anonymization.grouping import Grouping, grouped
from sitr.anonymization.k_anonymity.choices import Choices
from sitr.anonymization.k_anonymity.cost import Cost
from sitr.anonymization.k_anonymity.frequencies import count_frequencies
from sitr.anonymization.key_formats import respelled
from sitr.anonymization.series.memory import Remembered
from sitr.anonymization.shard import Shard, Treatment
from sitr.anonymization.survey import Survey
from sitr.assessment.attacks import attacks_on
from sitr.assessment.knowledge import ATTACKING, Knowledge, dates_shown, tokens_shown, values_shown
from sitr.plan.plan import ResolvedPlan
from sitr.techniques.pseudonymize import pseudonyms

# A table of up to this many rows is tried whole. A sample is cut here even within a group, which
# can only raise a figure.
MOST_ROWS = 20_000
_ROWS_WANTED = 2_000
# The cells under k up to which a trial may take the real search.
_CELLS_SEARCHED = 30_000


def rows_to_try(table: Table, facts: Shards[pl.DataFrame], is_whole: bool) -> Shards[pl.DataFrame]:
    """One shard of input rows. It stays on the engine, since Spark's driver sees no row."""
    if is_whole:
        return gathered(table, lambda batch: batch)
    lowest = facts.total(_lowest, lambda parts: _lowest(pl.concat(parts)), ATTACKING)
    last = lowest["group"][min(_ROWS_WANTED, lowest.height - 1)]
    chosen = lowest.filter(pl.col("group") <= last)
    if chosen.height == MOST_ROWS and chosen["who"].n_unique() > 1:
        chosen = chosen.filter(pl.col("who") != pl.last("who"))
    numbers = chosen["row"].implode()
    return gathered(table, lambda batch: batch[batch[ROW].is_in(numbers).arg_true()])


def _lowest(facts: pl.DataFrame) -> pl.DataFrame:
    if facts.height > MOST_ROWS:
        bound = np.partition(facts["group"].to_numpy(), MOST_ROWS)[MOST_ROWS]
        facts = facts.filter(facts["group"] <= pl.Series([bound]))
    return facts.select("group", "who", "row").sort("group", "who", "row").head(MOST_ROWS)


@dataclass(frozen=True)
class Given:
    """What the trials need of the release that they vary."""

    treatment: Treatment
    choices: Choices | None
    # Whether they have all its rows.
    is_whole: bool
    # The releases that it follows, and the share of people found by holding them.
    earlier: Sequence[Remembered]
    found_by_earlier: float


@dataclass(frozen=True)
class Tried:
    # By the worst attack.
    found: float
    known: Knowledge
    # Whether the release itself would give this very figure.
    is_exact: bool
    # Where the groups were formed anew.
    cost: Cost | None = None


class Trials:
    def __init__(self, rows: pl.DataFrame, given: Given) -> None:
        self.plan, self._given = given.treatment.plan, given
        self._rows = respelled(rows.drop(ALSO_NAMED, strict=False), self.plan)
        self.shard = Shard(self._rows, given.treatment)
        self._treated: dict[tuple[str, str], pl.Series] = {}

    def on_fewer(self, rows: int) -> "Trials":
        """Of whole people, for a plan that forms its own groups."""
        if (one_in := self._rows.height / rows) <= 1:
            return self
        drawn = self._rows.sort(ROW).filter(self.shard.who.hash() <= int(2**64 / one_in))
        return Trials(drawn, replace(self._given, is_whole=False)) if drawn.height else self

    def of(self, plan: ResolvedPlan, worth_searching: float) -> Tried:
        """Raises what would stop that plan. New groups come from the quick search, and then from
        the real one if the table is small and no more than that share was found."""
        was, given = self.plan, self._given
        earlier = given.earlier if plan.joins_by else ()
        is_alike = all(
            plan.columns[n] == was.columns[n] for n in (*was.quasi_identifiers, *was.protect)
        )
        if (
            is_alike
            and plan.quasi_identifiers == was.quasi_identifiers
            and earlier is given.earlier
        ):
            return self.in_the_same_groups(plan)
        treatment = Treatment(plan, self.shard.key, Survey.of(self._rows, plan))
        shard = Shard(self._rows, treatment)
        shards = shards_of([shard])
        frequencies = count_frequencies(shards, plan) if plan.quasi_identifiers else None
        # With every column under k no one is found, however well the groups are formed.
        is_settled = plan.is_public or not (values_shown(plan) or dates_shown(plan) or earlier)

        def searched_with(effort: float) -> Tried:
            found = Grouping()
            if frequencies:
                found = grouped(
                    frequencies, shards, treatment, effort, earlier if given.is_whole else ()
                )
            tried = self._attacked(plan, _labelled(shard, found.choices))
            by_earlier = found.standing.found if found.standing else 0
            if earlier and not given.is_whole:
                by_earlier = given.found_by_earlier
            return Tried(
                max(tried.found, by_earlier), tried.known, is_settled or effort == 1, found.cost
            )

        quick, cells = searched_with(0), len(shard.people.first_row) * len(plan.quasi_identifiers)
        is_worth_it = given.is_whole and cells <= _CELLS_SEARCHED and quick.found <= worth_searching
        return searched_with(1) if is_worth_it and not is_settled else quick

    def in_the_same_groups(self, plan: ResolvedPlan) -> Tried:
        tried = self._attacked(plan, self._labels)
        by_earlier = self._given.found_by_earlier if plan.joins_by else 0
        return replace(tried, found=max(tried.found, by_earlier))

    @cached_property
    def _labels(self) -> pl.DataFrame:
        return _labelled(self.shard, self._given.choices)

    @cached_property
    def _who(self) -> pl.Series:
        shard = self.shard
        return pseudonyms(shard.who, shard.key) if self.plan.subject else shard.who

    def _attacked(self, plan: ResolvedPlan, labels: pl.DataFrame) -> Tried:
        shown = (*values_shown(plan), *dates_shown(plan), *tokens_shown(plan))
        cells = self.shard.marks.with_columns(
            self._who.alias(WHO),
            *(self._cells(plan, name) for name in shown if name not in labels.columns),
        )
        rows = cells[labels[" index"]].hstack(labels.drop(" index"))
        known = replace(Knowledge.of(rows, rows[WHO], plan), is_joined=FILE in rows.columns)
        facts = known.facts(shards_of([rows]), rows.height)
        found = (attack.found for attack in attacks_on(facts, known, rows.height))
        return Tried(max(found, default=0), known, self._given.is_whole)

    def _cells(self, plan: ResolvedPlan, name: str) -> pl.Series:
        shard, column = self.shard, plan.columns[name]
        if (key := (name, column.model_dump_json())) not in self._treated:
            # Of a token, only which rows share it matters.
            cells = shard.table[name]
            if name in tokens_shown(plan):
                values = shard.identities(name)
                cells = values.per_row(values.values)
            else:
                cells = column.treat(cells, shard, column.survey(cells))
            self._treated[key] = cells.alias(name).set(shard.stated[name].is_null(), None)
        return self._treated[key]


def _labelled(shard: Shard, choices: Choices | None) -> pl.DataFrame:
    """The `index` of each row that is released, and its labels."""
    kept, labels = choices.applied(shard) if choices else (np.arange(shard.table.height), [])
    return pl.DataFrame([pl.Series(" index", kept), *labels])

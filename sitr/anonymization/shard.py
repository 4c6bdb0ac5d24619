"""All the rows of some people, and their cells once treated. This is the unit of all work."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from sitr.anonymization import shifting
from sitr.anonymization.engines import FILE, ROW
from sitr.anonymization.hierarchies import build_hierarchy
from sitr.anonymization.k_anonymity.traits import Proxies, Traits, traits_of
from sitr.anonymization.keys import ScopedKey
from sitr.anonymization.notes import NerLoader, scrubbed
from sitr.anonymization.people import People, completed, encoded_subjects, find_people, identities
from sitr.anonymization.survey import Survey
from sitr.anonymization.techniques import rounded, tokens, treated_cells
from sitr.anonymization.verification.summary import Held, Summary, distributions
from sitr.plan.plan import ResolvedPlan
from sitr.plan.vocabulary import Kind, Role, Technique
from sitr.scrubbing.found import EntityFinder
from sitr.tables.cells import commonest_first, translated


@dataclass(frozen=True)
class Treatment:
    plan: ResolvedPlan
    key: ScopedKey
    survey: Survey
    ner: NerLoader | None = None
    # Only where the one shard is the whole table.
    begun: Mapping[str, Future[pl.Series]] = field(default_factory=dict)


class Shard:
    def __init__(self, rows: pl.DataFrame, treatment: Treatment) -> None:
        self.treatment, self.plan = treatment, treatment.plan
        rows = rows if rows[ROW].is_sorted() else rows.sort(ROW)
        self.subjects = encoded_subjects(rows, self.plan.subject)
        self.who = self.subjects.per_row(self.subjects.values)
        # Sitr's own columns, and the table's. A null is a column that the row's file lacks.
        self.marks = rows.select(pl.selectors.by_name(ROW, FILE, require_all=False))
        self.stated = completed(rows, self.who, self.plan).drop(self.marks.columns)
        self.table = self.stated.fill_null("")
        self._given = rows
        self._treated: dict[str, pl.Series] = {}
        self._traits: tuple[Proxies, Traits] | None = None
        self._before: tuple[Summary, dict[str, Held]] | None = None

    @cached_property
    def people(self) -> People:
        return find_people(self.subjects)

    def treated(self, name: str) -> pl.Series:
        """As released, except that a quasi-identifier is not yet generalized."""
        if name not in self._treated:
            cells, stated = self._treat(self.table[name]).alias(name), self.stated[name]
            self._treated[name] = (
                cells.zip_with(stated.is_not_null(), stated) if stated.has_nulls() else cells
            )
        return self._treated[name]

    def traits(self, proxies: Proxies) -> Traits:
        if self._traits is None or self._traits[0] != proxies:
            quasi = self.plan.quasi_identifiers
            names = (n for n in self.table.columns if n in quasi or n in self.plan.protect)
            treated = pl.DataFrame(map(self.treated, names))
            self._traits = dict(proxies), traits_of(treated, self.people, quasi, proxies)
        return self._traits[1]

    def measured_before(self) -> tuple[Summary, dict[str, Held]]:
        """The input's summary, and the distributions that t must hold against."""
        if self._before is None:
            plan, before = self.plan, Summary.of(self.subjects, self.stated, self.plan)
            kept = plan.with_role(Role.KEPT)
            changed = [name for name in kept if plan.columns[name].technique is not Technique.KEEP]
            original = {name: held for name, held in before.whole.items() if name not in changed}
            treated = pl.DataFrame(map(self.treated, changed))
            self._before = before, original | distributions(self.subjects, treated, plan)
        return self._before

    def blanked(self, name: str) -> int:
        """Cells that could not be treated and were left blank."""
        cells = self._given[name]
        blank = self.treated(name) == ""
        emptied = cells.filter(blank & (cells != "")) if blank.any() else cells.clear()
        return int((identities(emptied) != "").sum()) if len(emptied) else 0

    def _treat(self, cells: pl.Series) -> pl.Series:
        name, survey = cells.name, self.treatment.survey
        column = self.plan.columns[name]
        if name in self.treatment.begun:
            return self.treatment.begun[name].result()
        if column.is_quasi and column.kind is Kind.BIRTH_DATE:
            days = self._offsets if column.role is Role.DATE else pl.Series([0])
            return shifting.birth_years(cells, days, column.date_order or "dmy")
        if column.role is Role.DATE:
            return shifting.shifted(cells, self._offsets, survey.styles[name], column.time_unit)
        if column.role is Role.FREE_TEXT:
            return scrubbed(cells, (self.who, self.table), self.plan, survey.keys, self._ner)
        if column.technique is Technique.COARSEN:
            hierarchy = build_hierarchy(name, column, commonest_first(survey.values[name]))
            labels = {cell: path[hierarchy.pinned or 0] for cell, path in hierarchy.paths.items()}
            return translated(cells, {"": ""} | labels)
        if column.technique is Technique.ROUND:
            return rounded(cells, column, survey.numbers[name])
        is_token = column.technique is Technique.PSEUDONYMIZE and not column.exact
        if is_token and name == self.plan.subject:
            return self.subjects.per_row(tokens(self.subjects.values, self.treatment.key))
        return treated_cells(cells, column, self.treatment.key)

    @cached_property
    def _offsets(self) -> pl.Series:
        return shifting.offsets(self.table, self.subjects, self.plan, self.treatment.key)

    @cached_property
    def _ner(self) -> EntityFinder | None:
        return self.treatment.ner() if self.treatment.ner else None

"""The labels of a release that follows others: the same again for a repeat, or else regrouped."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from sitr.anonymization.k_anonymity.choices import Choices
from sitr.anonymization.k_anonymity.cost import PRESENCE
from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.k_anonymity.frequencies import Frequencies
from sitr.anonymization.k_anonymity.traits import Hashes
from sitr.anonymization.search import Recoding
from sitr.anonymization.search.arrays import number, number_rows
from sitr.anonymization.search.problem import Flags, Ints
from sitr.anonymization.series.cohorts import form_cohorts
from sitr.anonymization.series.history import NEWCOMER, History
from sitr.anonymization.series.memory import ABSENT, COHORT, ID, Remembered
from sitr.anonymization.series.regrouping import Regrouping
from sitr.anonymization.series.relatedness import is_related
from sitr.anonymization.series.roll import Roll
from sitr.anonymization.series.standing import Standing
from sitr.anonymization.series.tree import Tree
from sitr.errors import ThresholdError
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.techniques.keep import Keep
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_UNMET = Text(
    "This file can be joined with an earlier release to the same recipient, and the thresholds "
    "cannot be held across both with at most {limit:.0%} of rows dropped. {rows:,} of its "
    "{all:,} rows are of newcomers who fit no earlier group and are too few to form one. Raise "
    "max_suppression, or wait for more of them. If the earlier release was never sent, withdraw "
    "it in the register.",
    "يمكن ربط هذا الملف بإصدار سابق للمستلم نفسه، ولا يمكن تحقيق الحدود فيهما معًا مع حذف "
    "{limit:.0%} من الصفوف على الأكثر. {rows:,} من صفوفه البالغة {all:,} تخص أشخاصًا جددًا لا "
    "تناسبهم مجموعة سابقة ولا يكفون لتكوين مجموعة. ارفع حد الحذف أو انتظر حتى يزيد عددهم. وإن "
    "كان الإصدار السابق لم يُرسل فاسحبه من سجل الإصدارات.",
)


@dataclass(frozen=True)
class Sequel:
    plan: ResolvedPlan
    roll: Roll
    frequencies: Frequencies
    counted: Counted

    @cached_property
    def each(self) -> Counted:
        return self.roll.one_by_one(self.counted)

    @property
    def axes(self) -> list[int]:
        """Who has rows in which file is seen whatever is written."""
        dimensions = enumerate(self.counted.dimensions)
        return [axis for axis, d in dimensions if not d.name.endswith(PRESENCE)]

    @cached_property
    def trees(self) -> list[Tree]:
        dimensions = (self.each.dimensions[axis] for axis in self.axes)
        columns, counts = self.plan.columns, self.frequencies.values
        return [Tree(d, columns[d.name], counts[d.name]) for d in dimensions]

    def related(self, earlier: Sequence[Remembered]) -> list[Remembered]:
        return [each for each in earlier if is_related(self.plan, self.roll, self.trees, each)]

    def at_levels_of(self, recoding: Recoding) -> "Sequel":
        """With the levels that global recoding chose pinned, as in the plan that is saved."""
        if recoding.levels is None:
            return self
        by_axis = zip(self.counted.dimensions, recoding.levels, strict=True)
        dimensions = tuple(replace(d, pinned=d.levels[level]) for d, level in by_axis)
        return replace(self, counted=replace(self.counted, dimensions=dimensions))

    def first(self, choices: Choices) -> Standing:
        """Of a release that follows none. Its groups are the cohorts."""
        member = choices.members(self.roll.kinds, self.roll.first_rows)
        nodes, kept = choices.nodes[member].astype(np.int64), choices.kept[member]
        cohort = np.full(len(kept), NEWCOMER)
        cohort[kept] = number_rows(nodes[kept])[0]
        return Standing(self._memory(nodes, kept, self.roll.ids, cohort))

    def repeated(self, related: Sequence[Remembered]) -> tuple[Counted, Recoding, Standing] | None:
        """An earlier release of these very people, by these settings."""
        same = next((each for each in related if each.digest == self._digest), None)
        if same is None:
            return None
        people = same.people.head(len(self.roll.ids))
        kept = people[self.trees[0].dimension.name].to_numpy() != ABSENT
        nodes = np.column_stack(
            [d.axis().paths[d.start_of_person, 0] for d in self.each.dimensions]
        )
        for axis, tree in zip(self.axes, self.trees, strict=True):
            name, paths = tree.dimension.name, tree.above[tree.values]
            places = {label: place for place, label in enumerate(same.labels[name])}
            place_of = np.array([places.get(label, -2) for label in tree.dimension.labels])
            is_it = place_of[paths] == people[name].to_numpy()[:, None]
            if (is_it.any(axis=1) != kept).any():
                return None
            nodes[:, axis] = paths[np.arange(len(paths)), is_it.argmax(axis=1)]
        shifts = sorted({*same.shifts, *self._shifts})
        memory = replace(same, kept=sorted({*same.kept, *self._kept}), shifts=shifts)
        standing = Standing(memory, shifts_anew=bool(same.shifts) and shifts != same.shifts)
        if others := [each for each in related if each is not same]:
            history = History.of(self.plan, self.roll, self.trees, related)
            standing = self._standing(memory, others, history, history.cohort, nodes, kept)
        return self.each, Recoding(nodes, kept, None, optimal=False), standing

    def regrouped(
        self, related: Sequence[Remembered], effort: float
    ) -> tuple[Counted, Recoding, Standing]:
        thresholds, rows = self.plan.thresholds, self.each.rows
        history = History.of(self.plan, self.roll, self.trees, related)
        cohorts = form_cohorts(history, rows, thresholds.k, effort)
        start = Regrouping.of(self.each, history, cohorts, thresholds)
        if (found := start.best(effort)) is None:
            lost, limit = rows[start.withheld].sum(), thresholds.max_suppression
            raise ThresholdError(_UNMET.fill(limit=limit, rows=lost, all=rows.sum()))
        (regrouping, recoding), cohort = found, cohorts.of_person
        nodes, kept = recoding.nodes, recoding.kept
        memory = self._memory(nodes, kept, history.ids, cohort)
        standing = self._standing(memory, related, history, cohort, nodes, kept)
        return regrouping.lifted, recoding, standing

    def _standing(
        self,
        memory: Remembered,
        earlier: Sequence[Remembered],
        history: History,
        cohort: Ints,
        nodes: Ints,
        kept: Flags,
    ) -> Standing:
        labels, k = nodes.T[self.axes], self.plan.thresholds.k
        return Standing.of(memory, earlier, self.roll, history, cohort, labels, kept, k)

    def _memory(self, nodes: Ints, kept: Flags, ids: Hashes, cohort: Ints) -> Remembered:
        people, labels = {COHORT: cohort.astype(np.int32)}, {}
        for axis in self.axes:
            dimension, written = self.counted.dimensions[axis], nodes[kept, axis]
            used, (place, _) = np.flatnonzero(np.bincount(written)), number(written)
            texts, of_used = np.unique(dimension.labels[used].to_list(), return_inverse=True)
            labels[dimension.name] = texts.tolist()
            people[dimension.name] = np.full(len(ids), ABSENT, np.int32)
            people[dimension.name][np.flatnonzero(kept)] = of_used[place]
        kinds = {name: str(self.plan.columns[name].kind) for name in labels}
        subject, rows = str(self.plan.joins_by), pl.DataFrame({ID: ids, **people})
        return Remembered(
            subject, kinds, labels, self._kept, self._shifts, self._digest, rows, self._conditions
        )

    @property
    def _kept(self) -> list[str]:
        return sorted(name for name, c in self.plan.columns.items() if isinstance(c, Keep))

    @property
    def _conditions(self) -> str:
        """Less those on the dates of events: each month's file is of another period anyway."""
        rows = (c for c in self.plan.rows if self.plan.columns[c.column].kind is not Kind.DATE)
        written = "".join(sorted(condition.model_dump_json() for condition in rows))
        return written and hashlib.sha256(written.encode()).hexdigest()

    @property
    def _shifts(self) -> list[str]:
        plan = self.plan
        shift = json.dumps([plan.max_shift_days, plan.shift_weeks, plan.shift_back])
        return [shift] if plan.with_role(Role.DATE) else []

    @cached_property
    def _digest(self) -> str:
        columns = [
            (d.name, d.weight, None if d.pinned is None else d.level_names[d.pinned])
            for d in self.counted.dimensions
        ]
        settings = json.dumps([columns, self.plan.protect, self.plan.thresholds.model_dump()])
        people = self.roll.ids.tobytes() + self.roll.kinds.tobytes()
        return hashlib.sha256(settings.encode() + people).hexdigest()

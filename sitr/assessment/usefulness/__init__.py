"""What the release is still good for: the original's patterns, and how much of each is left.

The figures go into the report, which may travel. So none is about fewer than k people, counts
are rounded, and no period is named that would tell most people's true dates.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from sitr.anonymization.k_anonymity.cost import Cost
from sitr.anonymization.pipeline import Draft
from sitr.assessment.usefulness.dates import Dates
from sitr.assessment.usefulness.dropped import who_is_lost
from sitr.assessment.usefulness.model import model_scores
from sitr.assessment.usefulness.relations import strongest_relations
from sitr.assessment.usefulness.sample import PairedRows, compared
from sitr.assessment.usefulness.seasons import ways_to_keep_seasons
from sitr.assessment.usefulness.values import variable_of
from sitr.assessment.usefulness.variable import Variable
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

# No figure is about fewer people than this, however low k is.
FEWEST_PEOPLE = 5


@dataclass(frozen=True)
class Usefulness:
    """Each part is worked out when it is first asked for, since most trials need only the loss."""

    rows: PairedRows
    draft: Draft

    @property
    def least(self) -> int:
        return max(self.draft.plan.thresholds.k, FEWEST_PEOPLE)

    @cached_property
    def dates(self) -> dict[str, Dates]:
        """The columns of dates, but for birth dates, which are compared as years."""
        columns = self.draft.plan.columns
        found = (
            Dates.of(name, columns[name].date_order or "dmy", self.rows)
            for name in compared(self.draft.plan)
            if columns[name].kind is Kind.DATE
            or (columns[name].role is Role.DATE and not columns[name].is_quasi)
        )
        return {dates.column: dates for dates in found if (dates.days >= 0).any()}

    @property
    def shifted(self) -> list[Dates]:
        columns = self.draft.plan.columns
        return [dates for name, dates in self.dates.items() if columns[name].role is Role.DATE]

    @cached_property
    def seasons(self) -> dict[str, Any] | None:
        if self.rows.people() < 2 * self.least:
            return None
        return ways_to_keep_seasons(self.shifted, self.rows, self.draft.plan)

    @cached_property
    def date_losses(self) -> dict[str, float]:
        plan = self.draft.plan
        return {
            name: round(dates.loss(plan, plan.columns[name].role is Role.DATE), 3)
            for name, dates in self.dates.items()
            if name in plan.released and not plan.columns[name].is_quasi
        }

    @property
    def loss_by_column(self) -> dict[str, float]:
        """The search's loss in each quasi-identifier, and on the same scale that of each date."""
        return self.draft.cost.loss_by_column | self.date_losses

    @property
    def loss(self) -> float:
        return self.loss_at(self.draft.cost)

    def loss_at(self, cost: Cost) -> float:
        """With the quasi-identifiers as another search would leave them."""
        losses = cost.loss_by_column | self.date_losses
        return sum(losses.values()) / max(len(losses), 1)

    @cached_property
    def figures(self) -> dict[str, Any]:
        """As JSON values."""
        plan, rows = self.draft.plan, self.rows
        sample = rows.wanted and {"people": rows.people(), "rows": rows.rows.height}
        found = {"loss": self.loss, "loss_by_column": self.loss_by_column, "sample": sample}
        if rows.people() < 2 * self.least:
            return found | {"too_few_people": True}
        kept = set(plan.released)
        released = [each for each in self._variables if each.column in kept]
        return found | {
            "distributions": [self._distribution(each) for each in released if not each.part],
            "calendar": [
                self._calendar(dates, part)
                for name, dates in self.dates.items()
                if name in kept and rows.people(dates.days >= 0) >= 2 * self.least
                for part in dates.parts
            ],
            "seasons": self.seasons,
            "relations": strongest_relations(released, rows, self.least, plan.outcome),
            "people_lost": who_is_lost(released, self.draft, rows, self.least),
            "model": self._model(),
        }

    @cached_property
    def _variables(self) -> list[Variable]:
        plan, found = self.draft.plan, []
        for name in compared(plan):
            if dates := self.dates.get(name):
                parts = {"year_month": "month", "hijri_month": None}
                found += [dates.by(part) for p in dates.parts if (part := parts.get(p, p))]
            else:
                found.append(variable_of(name, plan.columns[name], self.rows, self.least))
        return [each for each in found if self.rows.people(each.before >= 0) >= 2 * self.least]

    def _model(self) -> dict[str, Any] | None:
        if (name := self.draft.plan.outcome) is None:
            return None
        others = [each for each in self._variables if each.column != name]
        outcome = variable_of(name, self.draft.plan.columns[name], self.rows, self.least)
        return model_scores(outcome, others, self.rows, self.least)

    def _distribution(self, variable: Variable) -> dict[str, Any]:
        return {
            "column": variable.column,
            "ranges": variable.numbers is not None,
            "rows": round(variable.counts_before.sum() * self._scale / self._step) * self._step,
            "distance": round(variable.distance, 3),
            "hidden": round(variable.hidden, 3),
            "counts": self._counts(variable),
        }

    def _calendar(self, dates: Dates, part: str) -> dict[str, Any]:
        variable, plan = dates.by(part), self.draft.plan
        kept, has_pattern = dates.kept(variable, self.rows.person)
        is_moved = plan.columns[dates.column].role is Role.DATE and variable.is_changed
        # To name the month of most of the true dates is to tell roughly how far each has moved.
        is_telling = is_moved and 2 * variable.counts_before.max() > variable.counts_before.sum()
        return {
            "column": dates.column,
            "part": part,
            "has_pattern": has_pattern,
            "kept": round(kept, 2),
            "counts": [] if is_telling else self._counts(variable),
        }

    @property
    def _scale(self) -> float:
        return self.draft.input_rows / self.rows.rows.height

    @cached_property
    def _step(self) -> int:
        """Exact counts could be taken from one another, or from the file, to leave one person's."""
        each = max(self.rows.rows.height / self.rows.people(), self.least) * self._scale
        power = int(10 ** math.floor(math.log10(each)))
        return max(power * (5 if each >= 5 * power else 1), self.least)

    def _counts(self, variable: Variable) -> list[dict[str, Any]]:
        """Rows in each named bin, scaled to the whole table. None stands for too few people."""
        rows, scale, step = self.rows, self._scale, self._step
        on_label = rows.people_by(variable.label, len(variable.spread))
        likeliest = np.append(variable.spread.argmax(axis=1), -1)
        is_exact = np.append(variable.spread.max(axis=1, initial=0) == 1, False)
        exact = np.where(is_exact[variable.label], likeliest[variable.label], -1)
        wider = (on_label * ~is_exact[:-1])[:, None] * (variable.spread > 0)
        people = (
            rows.people_by(variable.before, variable.width),
            np.maximum(rows.people_by(exact, variable.width), wider.max(axis=0, initial=0)),
        )
        counts = np.round(np.array([variable.counts_before, variable.counts_after]) * scale / step)
        shown = (counts * step * (np.array(people) >= self.least)).astype(int).T.tolist()
        return [
            {"value": name, "before": before or None, "after": after or None}
            for name, (before, after) in zip(variable.names, shown, strict=True)
            if name is not None and (before or after)
        ]

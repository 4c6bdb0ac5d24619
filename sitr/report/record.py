"""What was released, how, and what it does not protect against. It holds no cell."""

from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from sitr.anonymization.measures import Measures
from sitr.anonymization.pipeline import Cost, Draft
from sitr.anonymization.plan import ResolvedPlan
from sitr.classification.cautions import Caution
from sitr.language import Text
from sitr.report.approval import Approval

REPORT_VERSION = 1
STILL_PERSONAL = Text(
    "Pseudonymized data is still personal data, and kept values, shifted dates and times of day "
    "can still single someone out.",
    "البيانات المرمَّزة تظل بيانات شخصية، والقيم الباقية والتواريخ المزاحة وأوقات اليوم قد تكفي "
    "لتمييز شخص بعينه.",
)
_LIMITS = (
    STILL_PERSONAL.en,
    "k, l and t cover only the quasi-identifiers of the plan, and only this one file.",
    "For k a blank is a value of its own, and all rows with a blank subject in a group count as "
    "one person.",
    "No provision sets a value of k, l or t. Meeting them does not make a release compliant.",
)


@dataclass(frozen=True)
class Report:
    draft: Draft
    before: Measures
    after: Measures
    cautions: list[Caution]
    key_fingerprint: str
    rows_left_out: int
    approval: Approval | None = None

    @property
    def plan(self) -> ResolvedPlan:
        """The plan to keep. Pinned levels give next month's file the same groups."""
        plan, levels = self.draft.plan, self.draft.cost.levels or {}
        return plan.with_columns(
            {name: plan.columns[name].changed(name, level=level) for name, level in levels.items()}
        )

    def to_dict(self, **sha256: str) -> dict[str, Any]:
        cost = self.draft.cost
        before = self.before.to_dict()
        return {
            "version": REPORT_VERSION,
            "sitr_version": version("sitr"),
            "made_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "measures": self.after.to_dict(),
            "measures_before": {k: v for k, v in before.items() if k not in ("passed", "failures")},
            "rows_left_out": self.rows_left_out,
            "rows_dropped": cost.rows_dropped,
            "rows_starred": cost.rows_starred,
            "cells_blanked": self.draft.cells_blanked,
            "rows_outside_hierarchy": cost.rows_outside_hierarchy,
            "loss": cost.loss,
            "loss_by_column": cost.loss_by_column,
            "search": {
                "recoding": self.draft.plan.recoding,
                "optimal": cost.optimal,
                "method": _method(cost),
                "levels": cost.levels,
            },
            "confirmed_columns": [n for n, c in self.draft.plan.columns.items() if c.confirmed],
            "warnings": [caution.to_dict() for caution in self.cautions],
            "limits": list(_LIMITS),
            "key_fingerprint": self.key_fingerprint,
            "sha256": {**sha256, "plan_as_run": self.draft.plan.digest},
            "plan": self.plan.to_dict(),
        }


def _method(cost: Cost) -> str:
    if not cost.loss_by_column:
        return "No search: there is no quasi-identifier."
    if cost.levels is None:
        return "Local recoding, improved under a fixed budget of work; not proven optimal."
    if cost.optimal:
        return "Global recoding: no other choice of levels loses less."
    return "Global recoding, best first under a fixed budget of work, which cut the search short."

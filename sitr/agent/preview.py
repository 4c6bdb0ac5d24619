"""Figures and sample rows for a page to draw beside the chat."""

from dataclasses import dataclass

from sitr.anonymization.k_anonymity.cost import Cost
from sitr.anonymization.pipeline import costs_of_k
from sitr.anonymization.selection.outcome import LeftOut
from sitr.anonymization.verification.measures import Measures
from sitr.assessment.usefulness import Usefulness
from sitr.language import Text
from sitr.release import rehearse
from sitr.report.headline import headline
from sitr.tools.samples import SampleRow, sample_rows
from sitr.tools.tool import Workspace

_CHARTED_K = (2, 3, 5, 10, 20, 50)
_ROWS = 8


@dataclass(frozen=True)
class Preview:
    """By the quick search, which the real run matches or betters."""

    before: Measures
    after: Measures
    cost: Cost
    headline: list[Text]
    usefulness: Usefulness
    # Masked. A column that is removed is absent from a row's `after`.
    rows: list[SampleRow]
    # None where that k cannot be met.
    loss_by_k: dict[int, float | None]
    left_out: LeftOut


def preview_of(workspace: Workspace) -> Preview:
    """Raises what stops the plan from running."""
    plan = workspace.plan
    report = rehearse(workspace.source, plan, workspace.key, quick=True)
    charted = sorted({*_CHARTED_K, plan.thresholds.k})
    costs = costs_of_k(report.draft, charted) if plan.quasi_identifiers else {}
    return Preview(
        report.before,
        report.after,
        report.draft.cost,
        headline(report.attacks),
        report.usefulness,
        sample_rows(report.draft, _ROWS),
        {k: report.usefulness.loss_at(cost) if cost else None for k, cost in costs.items()},
        left_out=report.left_out,
    )

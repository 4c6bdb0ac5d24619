"""What an expert would point out about a release, most serious first."""

from collections.abc import Sequence

from sitr.anonymization.pipeline import Draft
from sitr.classification.cautions.caution import Caution
from sitr.classification.cautions.of_data import data_cautions
from sitr.classification.cautions.of_draft import draft_cautions
from sitr.classification.cautions.of_file import file_cautions
from sitr.classification.cautions.of_plan import plan_cautions, repeat_cautions
from sitr.tables.read import Remarks

__all__ = ["Caution", "find_cautions"]


def find_cautions(
    draft: Draft, remarks: Remarks, earlier: Sequence[dict[str, str | None]]
) -> list[Caution]:
    """`earlier` holds the levels of past releases under the same key and scope."""
    plan = draft.plan
    return [
        *plan_cautions(plan, has_repeats=draft.who.n_unique() < len(draft.who)),
        *file_cautions(remarks),
        *repeat_cautions(plan, draft.cost.levels, earlier),
        *data_cautions(draft.source, plan),
        *draft_cautions(draft),
    ]

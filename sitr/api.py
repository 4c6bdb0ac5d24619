"""Sitr from Python: pandas frames in and out, with no language model."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from sitr.anonymization.engines.local import held
from sitr.anonymization.plan import Plan
from sitr.anonymization.plan_file import load_plan
from sitr.anonymization.vocabulary import Technique
from sitr.classification.advisers import Advisers
from sitr.classification.sampled import propose_for, resolve_table
from sitr.regulations.cite import cited
from sitr.release import Source, rehearse
from sitr.store.history import record_release
from sitr.store.keys import load_key
from sitr.tables.frames import from_pandas, to_pandas


def classify(frame: pd.DataFrame) -> dict[str, Any]:
    """The proposed plan, as the JSON values that `sitr classify` prints. Edit it freely."""
    return cited(propose_for(held(from_pandas(frame)), Advisers()).plan).to_dict()


def anonymize(
    frame: pd.DataFrame,
    plan: Mapping[str, Any] | str | PathLike[str],
    *,
    key_file: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """A new, verified frame, with its report in `.attrs["sitr_report"]`.

    `plan` is a plan's fields or the path of its file. Kept columns keep their types; treated
    ones are text. The index is left behind, since it can identify.
    """
    table = from_pandas(frame)
    given = load_plan(Path(plan))[0] if isinstance(plan, str | PathLike) else Plan.from_dict(plan)
    resolved = cited(resolve_table(given, held(table)))
    key = load_key(None if key_file is None else Path(key_file))
    report = rehearse(Source(table), resolved, key)
    released = to_pandas(report.draft.table)
    for position, (name, column) in enumerate(resolved.columns.items()):
        if column.technique is Technique.KEEP:
            kept = frame.iloc[report.draft.source_rows, position].reset_index(drop=True)
            # A category list would still name the values of dropped rows.
            categorical = isinstance(kept.dtype, pd.CategoricalDtype)
            released[name] = kept.cat.remove_unused_categories() if categorical else kept
    released.attrs["sitr_report"] = report.to_dict()
    record_release(key, resolved, report.draft.cost.levels, released.attrs["sitr_report"])
    return released

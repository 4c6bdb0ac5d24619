"""Sitr from Python: pandas or Spark frames in and out, with no language model."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

import pandas as pd

from sitr.anonymization.engines import Table
from sitr.anonymization.engines.local import held
from sitr.anonymization.engines.opening import Opened
from sitr.anonymization.pipeline import Draft
from sitr.anonymization.plan import Plan
from sitr.anonymization.plan_file import load_plan
from sitr.anonymization.vocabulary import Technique
from sitr.classification.advisers import Advisers
from sitr.classification.date_order import require_date_orders
from sitr.classification.sampled import propose_for, resolve_table
from sitr.regulations.cite import cited
from sitr.release import rehearsal
from sitr.store.history import record_release
from sitr.store.keys import fingerprint_for_plans, load_key
from sitr.store.uploads import sweep_temporary_files
from sitr.tables.frames import from_pandas, to_pandas
from sitr.tables.read import Remarks

if TYPE_CHECKING:
    from pyspark.sql import DataFrame as SparkFrame

Frame = TypeVar("Frame", pd.DataFrame, "SparkFrame")


def classify(
    frame: "pd.DataFrame | SparkFrame", *, key_file: str | PathLike[str] | None = None
) -> dict[str, Any]:
    """The proposed plan, as the JSON values that `sitr classify` prints. Edit it freely."""
    sweep_temporary_files()
    fingerprint = fingerprint_for_plans(None if key_file is None else Path(key_file))
    plan = cited(propose_for(_table(frame), Advisers()).plan)
    return plan.changed(key_fingerprint=fingerprint).to_dict()


def anonymize(
    frame: Frame,
    plan: Mapping[str, Any] | str | PathLike[str],
    *,
    key_file: str | PathLike[str] | None = None,
) -> Frame:
    """A new, verified frame, pandas' or Spark's, with its report in `.attrs["sitr_report"]`.

    `plan` is a plan's fields or the path of its file. Treated columns are text. With pandas, kept
    ones keep their types, and the index is left behind, since it can identify.
    """
    sweep_temporary_files()
    table = _table(frame)
    given = load_plan(Path(plan))[0] if isinstance(plan, str | PathLike) else Plan.from_dict(plan)
    resolved = cited(resolve_table(given, table))
    key = load_key(None if key_file is None else Path(key_file), given.key_fingerprint)
    require_date_orders(resolved)
    report, made = rehearsal(Opened(table, Remarks(), "table", lambda: ""), resolved, key)
    released: Any
    if isinstance(frame, pd.DataFrame):
        released = _like(frame, report.draft)
    else:
        from sitr.anonymization.engines.spark.frames import to_spark

        released = to_spark(frame.sparkSession, made.released, resolved.released)
    released.attrs = {"sitr_report": (fields := report.to_dict())}
    record_release(key, resolved, report.draft.cost.levels, fields)
    return cast("Frame", released)


def _table(frame: Any) -> Table:
    if not type(frame).__module__.startswith("pyspark.sql"):
        return held(from_pandas(frame))
    from sitr.anonymization.engines.spark.frames import from_spark

    return from_spark(frame)


def _like(frame: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    released = to_pandas(draft.table)
    for position, (name, column) in enumerate(draft.plan.columns.items()):
        if column.technique is Technique.KEEP:
            kept = frame.iloc[draft.source_rows, position].reset_index(drop=True)
            # A category list would still name the values of dropped rows.
            categorical = isinstance(kept.dtype, pd.CategoricalDtype)
            released[name] = kept.cat.remove_unused_categories() if categorical else kept
    return released

"""Which rows conditions select, so that any spelling of the same conditions is as good."""

from collections.abc import Collection

import numpy as np
import polars as pl

from evals.agent.cases import Case
from evals.agent.tables import frame_of, table_path
from sitr.anonymization.selection.comparing import Comparison, Flags
from sitr.plan.conditions import Seal
from sitr.plan.plan import Plan
from sitr.store.keys import load_key
from sitr.techniques.round import number_style


def selected_rows(table: str, plan: Plan, ignoring: Collection[str] = ()) -> Flags:
    rows = pl.read_csv(table_path(table), infer_schema=False).fill_null("")
    kept, seal = np.ones(rows.height, bool), Seal(load_key())
    for condition in plan.rows:
        if (name := condition.column) not in ignoring:
            comparison = Comparison(condition, plan.columns[name], number_style(rows[name]), seal)
            kept &= comparison.of(rows[name]).meets
    return kept


def expected_rows(case: Case, before: Plan) -> Flags:
    """The conditions on columns that the case does not name stay as they were."""
    kept = selected_rows(case.table, before, ignoring=case.rows)
    for query in filter(None, case.rows.values()):
        kept &= frame_of(case.table).eval(query).to_numpy()
    return kept

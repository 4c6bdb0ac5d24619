"""Judging a released table by what is in it, not by what the search says it did."""

from dataclasses import replace

import polars as pl

from sitr.anonymization.last_look import valid_identifier
from sitr.anonymization.measures import Measures, Rows, measure
from sitr.anonymization.people import subjects
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import Technique
from sitr.errors import InputError, ThresholdError
from sitr.tables.write import written_names

_HOLD_NO_IDENTIFIER = (Technique.PSEUDONYMIZE, Technique.SCRUB, Technique.KEEP)


def shows_subject(plan: Plan) -> bool:
    """Whether a released file tells its people apart by itself."""
    if plan.subject is None:
        return True
    column = plan.columns[plan.subject]
    return column.technique in (Technique.PSEUDONYMIZE, Technique.KEEP) and not column.exact


def verify(released: Rows, plan: Plan, original: Rows) -> Measures:
    measures = measure(released, plan, original)
    failures = list(measures.failures)
    if set(released[1].columns) != set(plan.released):
        failures.append("Its columns are not those of the plan.")
    dropped = original[1].height - measures.rows
    if not 0 <= dropped <= plan.thresholds.max_suppression * original[1].height + 1e-9:
        failures.append(f"{dropped} rows were dropped, which max_suppression does not allow.")
    if failures:
        raise ThresholdError(
            f"The result failed its own check, so nothing was released. {' '.join(failures)} "
            "This is a fault in Sitr: please report it. The other recoding may avoid it."
        )
    return measures


def with_plan_names(table: pl.DataFrame, plan: Plan) -> pl.DataFrame:
    """Without the apostrophe that CSV output puts before a header that looks like a formula."""
    names = list(plan.columns)
    return table.rename(dict(zip(written_names(names), names, strict=True)), strict=False)


def check(table: pl.DataFrame, plan: Plan) -> Measures:
    """Measure a released table on its own. Without its subject column, rows are counted."""
    absent = [name for name in plan.columns if name not in table.columns]
    expected = [name for name in absent if name not in plan.released or name == plan.subject]
    plan.require_columns(table.columns + expected)
    if needed := [name for name in absent if name in (*plan.quasi_identifiers, *plan.protect)]:
        raise InputError(f"The file lacks {needed[0]}, which is measured. Check the right file.")
    has_subject = plan.subject is None or (
        plan.subject in table.columns and not plan.columns[plan.subject].is_quasi
    )
    who = subjects(table, plan.subject if has_subject else None)
    measures = measure((who, table), plan)
    lingering = tuple(
        f"{name} is still in the file, though the plan drops it."
        for name in table.columns
        if name not in plan.released
    )
    untreated = tuple(
        f"{name} holds {what}."
        for name, column in plan.columns.items()
        if column.technique in _HOLD_NO_IDENTIFIER and not column.confirmed and name not in absent
        if (what := valid_identifier(table.get_column(name).alias("cell")))
    )
    return replace(
        measures,
        people=measures.people if has_subject else None,
        failures=measures.failures + lingering + untreated,
    )

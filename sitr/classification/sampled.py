"""Resolving and proposing a plan for a table of any size, from samples that miss nothing telling.

A sample from all over the table shows the columns. It would miss a person's other rows, the one
date that settles the order, and a stray identifier, so each of those is looked for in every row.
"""

from collections.abc import Callable, Mapping
from functools import partial

import polars as pl

from sitr.anonymization.engines import ROW, S, Shards, Table, concatenated
from sitr.anonymization.engines.sampling import (
    LOOKING,
    gathered,
    of_some_values,
    spread,
    spread_rows,
    stride,
)
from sitr.anonymization.key_formats import in_format, usual_format
from sitr.classification.classify import Proposal, classify
from sitr.classification.column.profile import Profile
from sitr.classification.relations.pinned_events import may_be_events, pinned_events
from sitr.classification.relations.subject import SUBJECT_KINDS, Candidates
from sitr.classification.resolve import resolve, resolve_for_released
from sitr.plan.plan import Plan, ResolvedPlan
from sitr.saudi.dates import DateStyle, read_date
from sitr.techniques import Column
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_WITNESSES = 200
_FEW_FILLED = 20
# A column with fewer values than this shows nearly all of them, again and again, in any sample.
_MANY_VALUES = 2_000
_WHY = " why"

# Picks rows of a batch.
Test = Callable[[pl.DataFrame], pl.Series]


def resolve_table(plan: Plan, table: Table) -> ResolvedPlan:
    plan.require_columns(table.columns)
    sample = spread(table)
    if stride(table.rows) == 1:
        return on_sample(sample, partial(resolve, plan))
    if tests := on_sample(sample, partial(_doubts, plan.columns)):
        sample = _with_witnesses(table, None, tests)
    resolved = on_sample(sample, partial(resolve, plan.changed(subject=plan.subject)))
    if not plan.names_subject:
        resolved = resolved.changed(subject=subject_of(table, sample, resolved.columns))
    return with_pinned_events(resolved, resolved.subject, table)


def with_pinned_events(plan: ResolvedPlan, key: str | None, table: Table) -> ResolvedPlan:
    """Judged on all the rows of some values of the key, which is the subject or leads to it."""
    if key is None or not may_be_events(plan, table.columns):
        return plan
    people = _with_witnesses(table, key, [])
    return plan.with_columns(on_sample(people, partial(pinned_events, plan, key)))


def propose_for(table: Table, propose: Callable[[pl.DataFrame, float], Proposal]) -> Proposal:
    """`propose` is given a sample, and the share of the table that it is."""
    count = table.rows

    def whole(rows: pl.DataFrame) -> Proposal:
        return propose(rows, rows.height / count)

    sample = spread(table)
    if stride(table.rows) == 1:
        return on_sample(sample, whole)
    columns = on_sample(sample, classify).plan.columns
    unsettled = {name: column.changed(name, date_order=None) for name, column in columns.items()}
    tests = on_sample(sample, partial(_doubts, unsettled))
    tests += [partial(_stray, name) for name, c in columns.items() if c.role is Role.KEPT]
    keys = [name for name, column in columns.items() if column.kind in SUBJECT_KINDS]
    formats = on_sample(sample, lambda rows: {name: usual_format(rows[name]) for name in keys})
    tests += [partial(_spelt_otherwise, name, usual) for name, usual in formats.items() if usual]
    subject = subject_of(table, sample, columns)
    many = subject is not None and on_sample(sample, partial(_has_many_values, subject))
    people = _with_witnesses(table, subject if many else None, tests)
    return on_sample(people, whole)


def resolve_released(plan: Plan, table: Table) -> Plan:
    sample = spread(table)
    if not plan.names_subject and stride(table.rows) > 1:
        columns = on_sample(sample, partial(resolve_for_released, plan)).columns
        if subject := subject_of(table, sample, columns):
            plan = plan.changed(subject=subject)
    return on_sample(sample, partial(resolve_for_released, plan))


def on_sample(sample: Shards[pl.DataFrame], work: Callable[[pl.DataFrame], S]) -> S:
    """Where the sample is, so that on Spark no row comes to the driver."""
    return sample.total(lambda rows: [work(rows.drop(ROW))], concatenated, LOOKING)[0]


def subject_of(
    table: Table, sample: Shards[pl.DataFrame], columns: Mapping[str, Column]
) -> str | None:
    """Each key is judged on all the rows of some of its values."""
    columns, count = dict(columns), table.rows
    names = on_sample(sample, lambda rows: Candidates(rows, columns).names)
    if not names:
        return None
    many = on_sample(sample, lambda rows: [n for n in names if _has_many_values(n, rows)])

    def pick(batch: pl.DataFrame) -> pl.DataFrame:
        keyed = [of_some_values(batch, n, count).with_columns(pl.lit(n).alias(_WHY)) for n in many]
        return pl.concat([spread_rows(batch, count).with_columns(pl.lit("").alias(_WHY)), *keyed])

    def parted(rows: pl.DataFrame) -> dict[str, pl.DataFrame]:
        parts = rows.partition_by(_WHY, as_dict=True, include_key=False)
        return {str(why): part for (why,), part in parts.items()}

    def choose(parts: Mapping[str, pl.DataFrame]) -> str | None:
        judges = {n: Candidates(parts.get(n, parts[""]), columns) for n in names}
        ranks = (judges[n].rank(n, stride(count) if n in many else 1) for n in names)
        if (best := min(filter(None, ranks), default=None)) is None:
            return None
        others = (n for n in names if n != best.name and judges[n].overrules(n, best.name))
        return next(others, best.name)

    if table.spread is not None and all(name in table.by_value for name in many):
        ready = {"": table.spread} | {name: table.by_value[name] for name in many}
        return choose({why: rows.drop(ROW) for why, rows in ready.items() if rows.height})
    return on_sample(gathered(table, pick), lambda rows: choose(parted(rows)))


def _has_many_values(name: str, sample: pl.DataFrame) -> bool:
    return sample[name].n_unique() >= _MANY_VALUES


def _doubts(columns: Mapping[str, Column], sample: pl.DataFrame) -> list[Test]:
    """Tests for the rows that would settle what the sample leaves open."""
    tests: list[Test] = []
    for name, column in columns.items():
        is_sparse = (sample[name] != "").sum() < _FEW_FILLED
        if is_sparse:
            tests.append(partial(_filled, name))
        dated = column.role is Role.DATE or column.kind in (Kind.DATE, Kind.BIRTH_DATE, None)
        unknown = dated and column.date_order is None
        if unknown and (is_sparse or len(Profile(sample[name].head(5_000)).date_orders) > 1):
            tests.append(partial(_settles_order, name))
    return tests


def _filled(name: str, batch: pl.DataFrame) -> pl.Series:
    return batch[name] != ""


def _settles_order(name: str, batch: pl.DataFrame) -> pl.Series:
    def settles(cell: str) -> bool:
        return bool(read_date(cell, DateStyle("dmy"))) != bool(read_date(cell, DateStyle("mdy")))

    days = at_midnight(batch[name], "dmy")
    return days.per_row(pl.Series(map(settles, days.values), dtype=pl.Boolean))


def _spelt_otherwise(name: str, key_format: str, batch: pl.DataFrame) -> pl.Series:
    return in_format(batch[name], key_format) != batch[name]


def _stray(name: str, batch: pl.DataFrame) -> pl.Series:
    return batch[name].str.strip_chars().is_in(Profile(batch[name]).strays())


def _with_witnesses(table: Table, subject: str | None, tests: list[Test]) -> Shards[pl.DataFrame]:
    """A sample, of whole people if there is a subject, and the first rows that pass each test."""
    count = table.rows

    def pick(batch: pl.DataFrame) -> pl.DataFrame:
        sample = of_some_values(batch, subject, count) if subject else spread_rows(batch, count)
        parts = [sample, *(batch.filter(test(batch)).head(_WITNESSES) for test in tests)]
        return pl.concat(p.with_columns(pl.lit(why).alias(_WHY)) for why, p in enumerate(parts))

    is_wanted = (pl.col(_WHY) == 0) | (pl.int_range(pl.len()).over(_WHY) < _WITNESSES)
    return gathered(table, pick).map(
        lambda rows: rows.filter(is_wanted).unique(ROW, maintain_order=True).drop(_WHY)
    )

"""Filling in what a plan leaves out."""

from collections.abc import Iterator

import polars as pl

from sitr.anonymization.key_formats import respelled
from sitr.classification.column.dates import date_kind
from sitr.classification.column.evidence import examine
from sitr.classification.column.headers import header_kinds, mentions
from sitr.classification.column.profile import Profile
from sitr.classification.relations.date_order import date_orders
from sitr.classification.relations.dependence import agreement, codes
from sitr.classification.relations.key_spellings import subject_in_one_format
from sitr.classification.relations.pinned_events import pinned_events
from sitr.classification.relations.subject import SUBJECT_KINDS, infer_subject
from sitr.plan.plan import Plan, ResolvedPlan
from sitr.techniques import Column
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_DESCRIBES = r"\w*desc\w*|name|label|text|title|وصف|اسم"


def resolve(plan: Plan, table: pl.DataFrame) -> ResolvedPlan:
    """Roles are the user's and stay as they are. Columns come out in the file's order."""
    plan.require_columns(table.columns)
    columns = {cells.name: _with_kind(plan.columns[cells.name], cells) for cells in table}
    dated = {
        name: column.date_order
        for name, column in columns.items()
        if column.role is Role.DATE or column.kind in (Kind.DATE, Kind.BIRTH_DATE)
    }
    for name, order in date_orders(table, dated).items():
        columns[name] = columns[name].changed(name, date_order=order)
    for cells in table:
        columns[cells.name].require_treatable(cells)
    table = respelled(table, plan)
    subject = plan.subject if plan.names_subject else infer_subject(table, columns)
    protect = [*plan.protect]
    for name in plan.protect:
        protect += _descriptions(name, table, columns)
    plan = plan.changed(columns=columns, subject=subject, protect=list(dict.fromkeys(protect)))
    plan = subject_in_one_format(plan, table)
    return ResolvedPlan.from_dict(plan.with_columns(pinned_events(plan, subject, table)).to_dict())


def resolve_for_released(plan: Plan, released: pl.DataFrame) -> Plan:
    """What measuring needs, when only the headers of the original remain."""
    plan = plan.with_columns(
        {
            name: column.changed(name, kind=_kind_after_release(name, column, released))
            for name, column in plan.columns.items()
            if column.kind is None
        }
    )
    if plan.names_subject:
        return plan
    gone = (
        name
        for name, column in plan.columns.items()
        if column.kind in SUBJECT_KINDS and name not in released.columns
    )
    return plan.changed(subject=infer_subject(released, plan.columns) or next(gone, None))


def _kind_after_release(name: str, column: Column, released: pl.DataFrame) -> Kind | None:
    if name in released.columns:
        return _with_kind(column, released.get_column(name)).kind
    return next(iter(header_kinds(name)), None)


def _with_kind(column: Column, cells: pl.Series) -> Column:
    if column.kind is not None:
        return column
    profile = Profile(cells)
    kind = date_kind(profile) if column.role is Role.DATE else examine(profile).kind
    return column.changed(cells.name, kind=kind)


def _descriptions(name: str, table: pl.DataFrame, columns: dict[str, Column]) -> Iterator[str]:
    """Kept columns that spell out the same thing as `name`, and so would disclose it."""
    code = codes(table.get_column(name))
    for other, column in columns.items():
        if other != name and column.role is Role.KEPT:
            label = codes(table.get_column(other))
            share, repeats = agreement(code, label)
            follows = share >= 0.95 and repeats >= 5 and label.max() > 0
            if follows and (mentions(other, _DESCRIBES) or agreement(label, code)[0] >= 0.95):
                yield other

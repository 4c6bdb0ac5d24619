"""One plan for several files: each is read on its own, and then they are linked."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import polars as pl

from sitr.anonymization.engines import Table
from sitr.anonymization.engines.opening import Opened
from sitr.anonymization.engines.sampling import spread
from sitr.anonymization.several.members import Member, member_name
from sitr.classification.classify import NEW_PLAN
from sitr.classification.column.headers import mentions
from sitr.classification.relations.subject import NAMES_A_PERSON, SUBJECT_KINDS
from sitr.classification.sampled import (
    on_sample,
    resolve_released,
    resolve_table,
    with_pinned_events,
)
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.plan import File, Plan, ResolvedPlan
from sitr.tables.identities import identities
from sitr.techniques import Column
from sitr.vocabulary.kinds import CODE_KINDS
from sitr.vocabulary.roles import Role

JOINS = Text(
    "It joins the files, so it becomes a pseudonym that is the same in all of them.",
    "يربط بين الملفات، ولذلك يُستبدل به رمز واحد فيها كلها.",
)
_ORDERS_DIFFER = Text(
    "The files write the dates of {name} in different ways. Give each its own entry in the plan, "
    "named FILE.{name}.",
    "تكتب الملفات تواريخ {name} بطرق مختلفة. اجعل لكل ملف مدخلًا خاصًا في الخطة باسم FILE.{name}.",
)


def resolve_several(plan: Plan, members: Sequence[Member]) -> ResolvedPlan:
    plan.require_columns(list(dict.fromkeys(name for m in members for name in m.headers)))
    resolved = ResolvedPlan.from_dict(_each_resolved(plan, members, resolve_table).to_dict())
    for member in members:
        through = resolved.files.get(member.name, File()).through
        key = resolved.subject if resolved.subject in member.headers else through
        resolved = with_pinned_events(resolved, key, member.table)
    return resolved


def resolve_several_released(plan: Plan, members: Sequence[Member]) -> Plan:
    held = [name for member in members for name in member.headers]
    plan.require_columns(list(dict.fromkeys([*held, *plan.columns])))
    return _each_resolved(plan, members, resolve_released)


def linked_plan(sources: Sequence[Opened], own: Sequence[ResolvedPlan]) -> ResolvedPlan:
    """One plan, from that of each file on its `own`."""
    plans = {member_name(s.name): plan for s, plan in zip(sources, own, strict=True)}
    names = _names(plans, _same_subjects(sources, plans))
    members = [
        Member(file, source, {name: header for header, name in names[file].items()})
        for file, source in zip(plans, sources, strict=True)
    ]
    files = {
        file: File(rename=rename)
        for file, own in names.items()
        if (rename := {h: name for h, name in own.items() if name not in (h, f"{file}.{h}")})
    }
    strictest = max(plans.values(), key=lambda plan: plan.thresholds.l or 0)
    columns: dict[str, Column] = {}
    for member in members:
        for name, header in member.headers.items():
            column = plans[member.name].columns[header]
            parts = [names[member.name][part] for part in column.joined_with]
            column = column.changed(name, joined_with=parts)
            if name not in columns or _is_surer_key(column, columns[name]):
                columns[name] = column
    ner = next((plan.ner for plan in plans.values() if plan.ner), None)
    draft = Plan(columns=columns, thresholds=strictest.thresholds, files=files, ner=ner, **NEW_PLAN)
    plan = _linked(draft, members, list(plans.values()))
    keys = {plan.subject, *(file.through for file in plan.files.values())}
    joining = {
        name: column.changed(name, role=Role.LINKAGE, reason=JOINS.en)
        for name, column in plan.columns.items()
        if name in keys and column.role is not Role.LINKAGE and _holders(name, members) > 1
    }
    return ResolvedPlan.from_dict(plan.with_columns(joining).to_dict())


def _same_subjects(sources: Sequence[Opened], plans: Mapping[str, Plan]) -> dict[str, str]:
    """For a file whose subject holds the keys of another file's, the header that it has there."""
    held = {
        file: (plan.subject, on_sample(spread(source.table), partial(_telling_keys, plan.subject)))
        for source, (file, plan) in zip(sources, plans.items(), strict=True)
        if plan.subject is not None
    }
    twins: dict[str, str] = {}
    for file, (_, keys) in held.items():
        for other, (header, others) in held.items():
            is_free = other not in twins and header not in plans[file].columns
            if (
                is_free
                and not _is_bare(header)
                and 2 * len(keys & others) > min(len(keys), len(others))
            ):
                twins.setdefault(file, header)
    return twins


def _telling_keys(name: str, rows: pl.DataFrame) -> set[str]:
    """Any two files may both count 1, 2, 3."""
    return {key for key in identities(rows[name].unique()) if len(key) > 3}


def _names(plans: Mapping[str, Plan], twins: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """For each file, the plan's name of each header. Files share their keys and nothing else."""
    met = Counter(header for plan in plans.values() for header in plan.columns)
    keys = {h for plan in plans.values() for h, column in plan.columns.items() if _is_key(column)}

    def name(file: str, header: str) -> str:
        if _is_bare(header):
            # The id of customers is the customer_id, or the customer, of the others.
            things = (file, file.removesuffix("s"), re.sub("ies$", "y", file))
            spellings = [_letters(thing + end) for end in (header, "") for thing in things]
            elsewhere = {_letters(h): h for h in keys - plans[file].columns.keys()}
            if found := next(filter(None, map(elsewhere.get, spellings)), None):
                return found
        if header == plans[file].subject and (found := twins.get(file)):
            return found
        is_shared_key = header in keys and not _is_bare(header)
        return header if met[header] == 1 or is_shared_key else f"{file}.{header}"

    return {file: {h: name(file, h) for h in plan.columns} for file, plan in plans.items()}


def _each_resolved(
    plan: Plan, members: Sequence[Member], resolve: Callable[[Plan, Table], Plan]
) -> Plan:
    parts = [resolve(_part(plan, member), member.source.table) for member in members]
    columns: dict[str, Column] = {}
    for member, part in zip(members, parts, strict=True):
        for name, header in member.headers.items():
            column = part.columns[header].changed(name, joined_with=plan.columns[name].joined_with)
            columns[name] = _agreed(name, columns.get(name), column)
    return _linked(plan.changed(columns=columns | _others(plan, columns)), members, parts)


def _others(plan: Plan, columns: Mapping[str, Column]) -> dict[str, Column]:
    return {name: column for name, column in plan.columns.items() if name not in columns}


def _part(plan: Plan, member: Member) -> Plan:
    """What the plan says of one file, under that file's own headers."""
    fields = plan.to_dict() | {
        "columns": {
            header: _under_headers(name, plan, member) for name, header in member.headers.items()
        },
        "protect": [member.headers[name] for name in plan.protect if name in member.headers],
        "files": {},
        "rows": [],
        "outcome": None,
        "searched_levels": {
            header: str(plan.columns[name].level)
            for name, header in member.headers.items()
            if not plan.is_pinned(name)
        },
    }
    if plan.names_subject:
        fields["subject"] = None
    return Plan.from_dict(fields)


def _under_headers(name: str, plan: Plan, member: Member) -> Column:
    parts = (member.headers.get(part) for part in plan.columns[name].joined_with)
    return plan.columns[name].changed(name, joined_with=list(filter(None, parts)))


def _agreed(name: str, earlier: Column | None, column: Column) -> Column:
    if earlier is None:
        return column
    if earlier.date_order and column.date_order and earlier.date_order != column.date_order:
        raise InputError(_ORDERS_DIFFER.fill(name=name))
    kind = column.kind if _is_surer_key(column, earlier) else earlier.kind
    return earlier.changed(name, kind=kind, date_order=earlier.date_order or column.date_order)


def _linked(plan: Plan, members: Sequence[Member], parts: Sequence[Plan]) -> Plan:
    """With the subject, what is protected in any part, and how each file reaches the subject."""
    protect, subjects = [*plan.protect], []
    for member, part in zip(members, parts, strict=True):
        protect += [name for name, header in member.headers.items() if header in part.protect]
        subjects += [name for name, header in member.headers.items() if header == part.subject]
    subject = plan.subject if plan.names_subject else _subject(plan, members, subjects)
    plan = plan.changed(subject=subject, protect=list(dict.fromkeys(protect)))

    files = dict(plan.files)
    known = [member for member in members if subject in member.headers]
    for _ in members:
        reached = {name for member in known for name in member.headers}
        for member in (member for member in members if member not in known):
            file = files.get(member.name, File())
            if (key := file.through or _through(plan, member, reached)) in reached:
                files[member.name] = File(rename=file.rename, through=key)
                known.append(member)
    return plan.changed(files=files)


def _subject(plan: Plan, members: Sequence[Member], of_files: list[str]) -> str | None:
    """A person's own key before that of an account, and then the one that most files hold."""
    shared = (n for n, c in plan.columns.items() if c.kind in NAMES_A_PERSON)
    names = of_files + [name for name in shared if _holders(name, members) > 1]

    def rank(name: str) -> tuple[bool, int, bool]:
        column = plan.columns[name]
        return column.kind in NAMES_A_PERSON, _holders(name, members), column.role is Role.LINKAGE

    # Each file may number its own rows under the same bare header.
    sure = (name for name in names if not _is_bare(name) or _holders(name, members) == 1)
    return max(sure, key=rank, default=None)


def _through(plan: Plan, member: Member, reached: set[str]) -> str | None:
    """The one key that it shares with the files whose people are known."""
    keys = [n for n in member.headers if n in reached and _is_key(plan.columns[n])]
    keys = [name for name in keys if not _is_bare(name)]
    for kinds in (NAMES_A_PERSON, SUBJECT_KINDS):
        if personal := [name for name in keys if plan.columns[name].kind in kinds]:
            return personal[0]
    return keys[0] if len(keys) == 1 else None


def _holders(name: str, members: Sequence[Member]) -> int:
    return sum(name in member.headers for member in members)


def _is_key(column: Column) -> bool:
    role = column.as_contracted.role
    return role is Role.LINKAGE or (role is Role.DIRECT and column.kind in CODE_KINDS)


def _is_surer_key(column: Column, other: Column) -> bool:
    def standing(column: Column) -> tuple[bool, bool, bool]:
        return column.role is Role.LINKAGE, _is_key(column), column.kind in SUBJECT_KINDS

    return standing(column) > standing(other)


def _is_bare(header: str) -> bool:
    return mentions(header, "^({number})$")


def _letters(header: str) -> str:
    return "".join(filter(str.isalnum, header.lower()))

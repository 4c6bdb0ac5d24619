"""Whose rows they are, in a file that lacks the subject: transactions, by way of their accounts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce

import polars as pl

from sitr.anonymization.engines import ROW, Stage, Table, nothing
from sitr.anonymization.key_formats import respelled
from sitr.anonymization.people import by_person
from sitr.anonymization.several.members import Member
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.plan import File, Plan
from sitr.tables.identities import identities

_LINKING = Stage(Text("Linking the files", "ربط الملفات"), 0.08, 0.08)
_NO_SUBJECT = Text(
    "Several files need a subject that one of them holds: the column that tells their people "
    'apart, as in "subject": "customer_id".',
    'تحتاج الملفات المتعددة إلى عمود في أحدها يميّز الأشخاص، مثل "subject": "customer_id".',
)
_UNLINKED = Text(
    "Sitr cannot tell whose the rows of {file} are, since it lacks {subject}. If it has that "
    'under another header, put in the plan "files": {{"{file}": {{"rename": {{"HEADER": '
    '"{subject}"}}}}}}. If it shares a key with a file that has it, put "files": {{"{file}": '
    '{{"through": "KEY"}}}}. If it is about no one, release it alone: pseudonyms still join.',
    "لا يعرف ستر لمن صفوف {file}، فليس فيه {subject}. إن كان فيه بعنوان آخر فاكتب في الخطة "
    '"files": {{"{file}": {{"rename": {{"HEADER": "{subject}"}}}}}}. وإن كان يشترك في معرّف مع '
    'ملف يحويه فاكتب "files": {{"{file}": {{"through": "KEY"}}}}. وإن لم يكن عن أشخاص فأصدره '
    "وحده، وتبقى الرموز صالحة للربط.",
)
_SHARED = Text(
    "{shared:,} value(s) of {key} belong to more than one {subject}, as a joint account does, so "
    "Sitr cannot tell whose their rows in {file} are. Export {file} with its own {subject} column.",
    "{shared:,} من قيم {key} تخص أكثر من {subject} واحد، كما في الحساب المشترك، فلا يعرف ستر لمن "
    "صفوفها في {file}. صدّر {file} ومعه عمود {subject}.",
)
_OWNERLESS = Text(
    "The {key} of {ownerless:,} of the {rows:,} rows of {file} leads to no {subject}. Check that "
    "it is written alike in the files, or name another `through`.",
    "في {ownerless:,} من أصل {rows:,} من صفوف {file} لا يوصل {key} إلى أي {subject}. تحقق من أنه "
    "مكتوب بطريقة واحدة في الملفات، أو اذكر عمودًا آخر في `through`.",
)


def with_owners(members: Sequence[Member], plan: Plan) -> tuple[list[Table], dict[str, int]]:
    """Each file's table with the subject in it, and how many rows found none."""
    subject = str(plan.subject)
    tables = {
        m.name: m.table.mapped(partial(respelled, plan=plan), list(m.headers)) for m in members
    }
    known = {member.name: tables[member.name] for member in members if subject in member.headers}
    ownerless = {}
    for member, key in links(members, plan):
        holders = [table for table in known.values() if key in table.columns]
        known[member.name], ownerless[member.name] = _owned(
            member.name, tables[member.name], holders, key, subject
        )
    return [known[member.name] for member in members], ownerless


def links(members: Sequence[Member], plan: Plan) -> list[tuple[Member, str]]:
    """The files that lack the subject, each with its key, after the files that it leads to."""
    waiting = [member for member in members if plan.subject not in member.headers]
    if len(waiting) == len(members):
        raise InputError(_NO_SUBJECT)
    found = []
    while waiting:
        reached = {name for member in members if member not in waiting for name in member.headers}
        keys = ((member, plan.files.get(member.name, File()).through) for member in waiting)
        ready = [(member, key) for member, key in keys if key in reached and key in member.headers]
        if not ready:
            raise _unlinked(waiting[0].name, str(plan.subject))
        found += ready
        waiting = [member for member in waiting if member not in dict(ready)]
    return found


def _unlinked(file: str, subject: str) -> InputError:
    return InputError(_UNLINKED.fill(file=file, subject=subject))


def _owned(
    file: str, table: Table, holders: list[Table], key: str, subject: str
) -> tuple[Table, int]:
    columns, count = [*table.columns, subject], max(each.shards for each in (table, *holders))

    def widened(rows: pl.DataFrame) -> pl.DataFrame:
        absent = (pl.lit(None, pl.String).alias(n) for n in columns if n not in rows.columns)
        return rows.with_columns(absent).select(*columns, ROW)

    def pairs(rows: pl.DataFrame) -> pl.DataFrame:
        return widened(rows.select(key, subject, ROW).unique([key, subject]))

    both = reduce(
        lambda earlier, holder: earlier.followed_by(holder.batches.map(pairs)),
        holders,
        table.batches.map(widened),
    )
    _, by_key = both.regrouped(
        lambda rows: (None, by_person(rows, key, count)), nothing, count, _LINKING
    )
    matched = by_key.map(partial(_matched, key, subject))
    shared, ownerless = matched.total(
        lambda found: (found[1], int((found[0][subject] == "").sum())), _sums, _LINKING
    )
    if shared:
        raise InputError(_SHARED.fill(shared=shared, key=key, subject=subject, file=file))
    if 2 * ownerless > table.rows:
        raise InputError(
            _OWNERLESS.fill(
                key=key, ownerless=ownerless, rows=table.rows, file=file, subject=subject
            )
        )
    batches = matched.map(lambda found: found[0])
    return replace(table, batches=batches, columns=columns, held=False, shards=count), ownerless


def _matched(key: str, subject: str, rows: pl.DataFrame) -> tuple[pl.DataFrame, int]:
    """The file's rows with their subjects, and how many keys have several."""
    pairs, own = rows.filter(rows[subject].is_not_null()), rows.filter(rows[subject].is_null())
    owners = pl.DataFrame(
        {"key": identities(pairs[key]), "who": identities(pairs[subject])}
    ).with_columns(cell=pairs[subject])
    owners = owners.filter(pl.col("key") != "", pl.col("who") != "")
    owners = owners.group_by("key").agg(pl.col("cell").min(), pl.col("who").n_unique())
    keys = identities(own[key]).to_frame("key")
    found = keys.join(owners, on="key", how="left", maintain_order="left")
    shared = found.filter(pl.col("who") > 1)["key"].n_unique()
    return own.with_columns(found["cell"].fill_null("").alias(subject)), shared


def _sums(counts: list[tuple[int, int]]) -> tuple[int, int]:
    return sum(first for first, _ in counts), sum(second for _, second in counts)

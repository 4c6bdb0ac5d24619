"""Whether one key is written in several ways, so that one person would count as several."""

from collections.abc import Mapping
from statistics import mean

import polars as pl

from sitr.anonymization.key_formats import AS_WRITTEN, NAMES, in_format, usual_format
from sitr.classification.relations.dependence import agreement, codes
from sitr.classification.relations.subject import PERSONAL
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.tables.identities import identities
from sitr.techniques import Column
from sitr.vocabulary.kinds import CODE_KINDS, Kind
from sitr.vocabulary.roles import Role

# Their spellings are known, so no two of them need be seen to belong to one person.
_STANDARD = (Kind.NATIONAL_ID, Kind.IQAMA, Kind.PHONE, Kind.IBAN, Kind.CARD)
_STORED_AS_A_NUMBER = r"^\s*['=]|\d[.,]00+\s*$|\d[eE]\+?\d+\s*$"
# An age may change between one person's rows.
_AGREEING = 0.75

_SPELT_TWICE = Text(
    "Values of {name} differ from another only in spelling, spacing, leading zeros or a country "
    "code, so one person would count as several and k would not hold. If they are the same person, "
    'give {name} "key_format": "{usual}" in the plan. If not, give it "key_format": "{apart}".',
    "بعض قيم {name} لا تختلف عن غيرها إلا في الإملاء أو المسافات أو الأصفار الأولى أو رمز الدولة، "
    "فيُعدّ الشخص الواحد عدة أشخاص ولا تتحقق k. إن كانوا شخصًا واحدًا فحدّد له في الخطة "
    '"key_format": "{usual}"، وإلا فحدّد "key_format": "{apart}".',
)


def may_be_respelled(column: Column) -> bool:
    is_key = column.kind in (*CODE_KINDS, Kind.NAME) and column.role in (Role.DIRECT, Role.LINKAGE)
    return is_key and column.key_format is None and not column.exact


def format_for(
    name: str, table: pl.DataFrame, columns: Mapping[str, Column], is_sample: bool
) -> str | None:
    """The `key_format` to propose. Without need, none: it changes some of the pseudonyms."""
    if (found := _respelling(table.get_column(name), columns[name])) is None:
        return None
    key_format, before, after = found
    if after.n_unique() < before.n_unique():
        is_one = key_format == NAMES or _twins_agree(name, table, columns, before, after)
        return key_format if is_one else None
    if key_format == NAMES:
        return key_format if is_sample and columns[name].role is Role.DIRECT else None
    # A sample seldom holds both spellings of a key.
    is_likely = is_sample or columns[name].kind in _STANDARD
    return key_format if is_likely or table[name].str.contains(_STORED_AS_A_NUMBER).any() else None


def subject_in_one_format(plan: Plan, table: pl.DataFrame) -> Plan:
    """A plan that does not say how its subject is spelt must not count one person twice."""
    name = plan.subject
    if name is None or not plan.quasi_identifiers:
        return plan
    column = plan.columns[name]
    if (found := _respelling(table.get_column(name), column)) is None:
        return plan
    key_format, before, after = found
    if after.n_unique() == before.n_unique() or not _twins_agree(
        name, table, plan.columns, before, after
    ):
        return plan
    # The plan may have been run before, and its pseudonyms and date offsets must not move.
    if name in plan.released or plan.with_role(Role.DATE):
        raise InputError(_SPELT_TWICE.fill(name=name, usual=key_format, apart=AS_WRITTEN))
    return plan.with_columns({name: column.changed(name, key_format=key_format)})


def _respelling(cells: pl.Series, column: Column) -> tuple[str, pl.Series, pl.Series] | None:
    """The usual format, and the keys before and after it, if it changes any."""
    if not may_be_respelled(column):
        return None
    if (key_format := NAMES if column.kind is Kind.NAME else usual_format(cells)) is None:
        return None
    before, after = identities(cells), identities(in_format(cells, key_format))
    return None if (before == after).all() else (key_format, before, after)


def _twins_agree(
    name: str,
    table: pl.DataFrame,
    columns: Mapping[str, Column],
    before: pl.Series,
    after: pl.Series,
) -> bool:
    """Whether two spellings of a key go with the same person."""
    spellings = before.is_first_distinct()
    who, rows = codes(after.filter(spellings)), table.filter(spellings)
    traits = (n for n, c in columns.items() if c.kind in (*PERSONAL, Kind.NAME) and n != name)
    fits = [agreement(who, codes(rows.get_column(trait))) for trait in traits]
    shares = [share for share, repeats in fits if repeats]
    return not shares or mean(shares) >= _AGREEING

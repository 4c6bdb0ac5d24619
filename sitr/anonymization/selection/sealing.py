"""Keeping identifiers out of plans, which reports, the register and checkpoints all hold."""

from typing import TypeVar

import polars as pl

from sitr.anonymization.key_formats import AS_WRITTEN, NAMES, in_format
from sitr.errors import InputError
from sitr.keys import Key
from sitr.language import Text
from sitr.plan.conditions import ORDERING, Condition, Seal, Value, sealed_under
from sitr.plan.plan import Plan
from sitr.saudi.identifiers import canonical, compact
from sitr.saudi.phones import PHONE_WITH_ANY_PREFIX
from sitr.scrubbing.masking import masked
from sitr.techniques import Column
from sitr.text.numbers import as_number
from sitr.text.words import fold, plain
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

P = TypeVar("P", bound=Plan)

_NAMING = (Role.DIRECT, Role.LINKAGE, Role.FREE_TEXT)
_MEASURED = (Kind.AMOUNT, Kind.DATE, Kind.BIRTH_DATE)
_OTHER_KEY = Text(
    "The condition on {name} holds identifiers that were sealed under the key {theirs}, and would "
    "match no one under this key. Use that key, or write the values again.",
    "في الشرط على {name} معرّفات خُتمت بالمفتاح {theirs}، ولن تطابق أحدًا بهذا المفتاح. استخدم ذلك "
    "المفتاح أو اكتب القيم من جديد.",
)
_NO_ORDER = Text(
    "The condition on {name} names an identifier, which has no order. Use =, !=, in or not in.",
    "الشرط على {name} يذكر معرّفًا، والمعرّفات لا ترتيب لها. استخدم = أو != أو in أو not in.",
)


def identifies(column: Column) -> bool:
    """By what it holds: an age that is removed is still an age."""
    return column.usual_role in _NAMING or column.role in (Role.LINKAGE, Role.FREE_TEXT)


def sealed_plan(plan: P, key: Key) -> P:
    if not plan.rows:
        return plan
    return plan.changed(rows=[sealed(each, plan.columns[each.column], key) for each in plan.rows])


def sealed(condition: Condition, column: Column, key: Key) -> Condition:
    seal = Seal(key)

    def safe(value: Value) -> Value:
        if (theirs := sealed_under(value)) and theirs != seal.fingerprint:
            raise InputError(_OTHER_KEY.fill(name=condition.column, theirs=theirs))
        if not (theirs or _is_identifier(str(value), column, condition.op in ORDERING)):
            return value
        if condition.op in ORDERING:
            raise InputError(_NO_ORDER.fill(name=condition.column))
        return value if theirs else seals(pl.Series([str(value)]), column, seal)[0]

    values = tuple(map(safe, condition.values))
    value = values if isinstance(condition.value, tuple) else values[0]
    return condition.model_copy(update={"value": value})


def seals(cells: pl.Series, column: Column, seal: Seal) -> list[str]:
    """Equal for the spellings of one identifier."""
    if column.exact or column.key_format == AS_WRITTEN:
        return [seal(cell if column.exact else canonical(cell)) for cell in cells]
    key_format = NAMES if column.kind is Kind.NAME else column.key_format
    bare = (compact(fold(cell)) for cell in (in_format(cells, key_format) if key_format else cells))
    phones = ((text, PHONE_WITH_ANY_PREFIX.fullmatch(text.lstrip("+"))) for text in bare)
    return [seal(phone[1] if phone else text) for text, phone in phones]


def _is_identifier(value: str, column: Column, is_bound: bool) -> bool:
    """A short number that bounds a column of keys names no one."""
    if not value.strip():
        return False
    looks_it = column.kind not in _MEASURED and masked(value) != plain(value)
    if is_bound and as_number(value) is not None:
        return looks_it and identifies(column)
    return looks_it or identifies(column)

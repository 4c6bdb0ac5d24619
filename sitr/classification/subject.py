"""Which column tells people apart."""

from collections.abc import Mapping
from enum import IntEnum, auto
from statistics import mean

import polars as pl

from sitr.anonymization.people import subjects
from sitr.anonymization.plan import Column
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.dependence import Codes, agreement, codes
from sitr.classification.headers import mentions

_NAMES_A_PERSON = (Kind.PERSON_KEY, Kind.NATIONAL_ID, Kind.IQAMA)
# A person may have several of these, so they serve only when nothing better does.
_BELONGS_TO_A_PERSON = (
    Kind.GOVERNMENT_ID,
    Kind.CARD,
    Kind.IBAN,
    Kind.ACCOUNT_NUMBER,
    Kind.PHONE,
    Kind.EMAIL,
)
SUBJECT_KINDS = _NAMES_A_PERSON + _BELONGS_TO_A_PERSON
_PERSONAL = (
    Kind.BIRTH_DATE,
    Kind.YEAR,
    Kind.AGE,
    Kind.SEX,
    Kind.NATIONALITY,
    Kind.MARITAL_STATUS,
    Kind.EDUCATION,
    Kind.OCCUPATION,
    Kind.POSTAL_CODE,
)
_EVENT = (
    "trans\\w*|txn|trx|order|invoice|payment|visit|encounter|admission|claim|session|event|row|"
    "unnamed|index|ticket|receipt|عمليه|معامله|فاتوره|طلب|زياره|مطالبه|حركه"
)
_BYSTANDER = "{other_person}|{thing}|branch|فرع|counterparty|emergency|to|dest\\w*"
_STAFF = "employee|emp|staff|user|موظف|مستخدم"
_HOLDING = "account|acct|card|policy|loan|contract|حساب|بطاقه|وثيقه|قرض|عقد"


class _Standing(IntEnum):
    SURE = auto()
    LIKELY = auto()
    POSSIBLE = auto()
    DOUBTFUL = auto()
    LAST_RESORT = auto()


def infer_subject(table: pl.DataFrame, columns: Mapping[str, Column]) -> str | None:
    """The key that the personal attributes depend on; of several, the one with fewest people.

    Counting too few people only costs detail, whereas counting too many would overstate k.
    """
    present = {name: column for name, column in columns.items() if name in table.columns}
    traits = [n for n, c in present.items() if c.kind in _PERSONAL]
    traits = traits or [n for n, c in present.items() if c.is_quasi or c.kind is Kind.NAME]
    trait_codes = {name: codes(table.get_column(name)) for name in traits}
    ranked = []
    for position, (name, column) in enumerate(present.items()):
        if column.role not in (Role.DIRECT, Role.LINKAGE) and column.kind not in SUBJECT_KINDS:
            continue
        who = codes(subjects(table, name))
        standing = _standing(name, column, who, [c for n, c in trait_codes.items() if n != name])
        if standing is not None:
            people = _distinct(who) + int((who < 0).sum())
            weak = column.kind not in _NAMES_A_PERSON
            ranked.append(((standing, people, column.role is Role.DIRECT, weak, position), name))
    return min(ranked)[1] if ranked else None


def _standing(name: str, column: Column, who: Codes, traits: list[Codes]) -> _Standing | None:
    """None for a column that does not identify the people of the table."""
    filled, distinct = int((who >= 0).sum()), _distinct(who)
    mostly_blank = 2 * filled < len(who)
    if mostly_blank or (distinct <= 1 and column.kind is not Kind.PERSON_KEY):
        return None
    if column.kind is not Kind.PERSON_KEY and mentions(name, _EVENT):
        return None
    fits = [share for share, repeats in (agreement(who, trait) for trait in traits) if repeats]
    agrees = bool(fits) and mean(fits) >= 0.9
    recurs = filled - distinct >= 0.2 * filled
    if column.kind in SUBJECT_KINDS and agrees:
        return _Standing.SURE
    if mentions(name, _BYSTANDER):
        return _Standing.LAST_RESORT if agrees and recurs else None
    if column.kind in _NAMES_A_PERSON:
        if not mentions(name, _STAFF):
            return _Standing.SURE
        # With attributes that disagree, it may be the clerk who served the person.
        return _Standing.DOUBTFUL if fits else _Standing.LIKELY
    if column.role is Role.LINKAGE and agrees and recurs:
        return _Standing.SURE
    if column.kind in _BELONGS_TO_A_PERSON or mentions(name, _HOLDING):
        return _Standing.POSSIBLE if recurs else _Standing.LAST_RESORT
    if column.role is Role.LINKAGE and traits and mentions(name, "^({number})$") and not recurs:
        return _Standing.DOUBTFUL
    # A name or an address that recurs with the same attributes is one person.
    names = column.kind is Kind.NAME and not fits
    return _Standing.POSSIBLE if recurs and (agrees or names) else None


def _distinct(who: Codes) -> int:
    return int(who.max()) + 1

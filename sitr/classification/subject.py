"""Which column tells people apart."""

from collections.abc import Mapping
from enum import IntEnum, auto
from functools import cache, cached_property
from statistics import mean
from typing import NamedTuple

import polars as pl

from sitr.anonymization.people import subjects
from sitr.anonymization.plan import Column
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.dependence import Codes, agreement, codes
from sitr.classification.headers import mentions

NAMES_A_PERSON = (Kind.PERSON_KEY, Kind.NATIONAL_ID, Kind.IQAMA)
# A person may have several of these, so they serve only when nothing better does.
_BELONGS_TO_A_PERSON = (
    Kind.GOVERNMENT_ID,
    Kind.CARD,
    Kind.IBAN,
    Kind.ACCOUNT_NUMBER,
    Kind.PHONE,
    Kind.EMAIL,
)
SUBJECT_KINDS = NAMES_A_PERSON + _BELONGS_TO_A_PERSON
PERSONAL = (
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
    "transaction|transfer|order|invoice|payment|visit|encounter|admission|claim|session|event|row|"
    "unnamed|index|ticket|receipt|عمليه|معامله|فاتوره|طلب|زياره|مطالبه|حركه"
)
_BYSTANDER = "{other_person}|{thing}|branch|فرع|counterparty|emergency|to|dest\\w*"
_STAFF = "employee|emp|staff|user|موظف|مستخدم"
_HOLDING = "account|acc|card|policy|loan|contract|حساب|بطاقه|وثيقه|قرض|عقد"
_AGREEING = 0.9
# A few shared values are slips or placeholders. Changing the subject for them would move every
# person's dates differently from the same person's in a file that lacks the other column.
_MANY_MERGED = 0.1


class _Standing(IntEnum):
    SURE = auto()
    LIKELY = auto()
    POSSIBLE = auto()
    DOUBTFUL = auto()
    LAST_RESORT = auto()


class Rank(NamedTuple):
    standing: _Standing
    is_dropped: bool
    people: float
    position: int
    name: str


class Candidates:
    """The identifier columns of a table, and the personal attributes to test them against."""

    def __init__(self, table: pl.DataFrame, columns: Mapping[str, Column]) -> None:
        present = {name: column for name, column in columns.items() if name in table.columns}
        traits = [n for n, c in present.items() if c.kind in PERSONAL]
        traits = traits or [n for n, c in present.items() if c.is_quasi or c.kind is Kind.NAME]
        self._table, self._columns = table, present
        self._trait_names = traits
        self.names = [
            name
            for name, column in present.items()
            if column.role in (Role.DIRECT, Role.LINKAGE) or column.kind in SUBJECT_KINDS
        ]
        self._who = cache(lambda name: codes(subjects(table, name)))

    @cached_property
    def _traits(self) -> dict[str, Codes]:
        return {name: codes(self._table.get_column(name)) for name in self._trait_names}

    def rank(self, name: str, scale: float = 1) -> Rank | None:
        """The lowest is the subject. The table holds one in `scale` of the column's values."""
        if (standing := self._standing(name)) is None:
            return None
        is_dropped, position = self._columns[name].role is Role.DIRECT, self.names.index(name)
        return Rank(standing, is_dropped, self._people(name) * scale, position, name)

    def subject(self) -> str | None:
        """The key that the attributes depend on; the released one, where several would do."""
        ranked = list(filter(None, map(self.rank, self.names)))
        if not ranked:
            return None
        chosen = min(ranked).name
        other, merged = self.coarser(chosen)
        return other if merged > _MANY_MERGED * self._people(chosen) else chosen

    def overrules(self, name: str, chosen: str) -> bool:
        """Whether the column shows that many of the chosen one's people are the same."""
        return self.coarser(chosen, [name])[1] > _MANY_MERGED * self._people(chosen)

    def coarser(
        self, subject: str | None, among: list[str] | None = None
    ) -> tuple[str | None, int]:
        """The column that shows most of the subject's people to be the same person, and how many.

        Counting too few people only costs detail, whereas counting too many overstates k.
        """
        others = [
            name
            for name in among or self.names
            if name != subject
            and self._columns[name].kind in (*SUBJECT_KINDS, Kind.NAME)
            and not mentions(name, _BYSTANDER)
        ]
        if not others:
            return None, 0
        who = subjects(self._table, subject)
        people = Candidates(
            self._table.filter(who.is_first_distinct() & (who != "")), self._columns
        )
        found: list[tuple[str | None, int]] = [(None, 0)]
        for name in others if people._table.height else ():
            kind, other = self._columns[name].kind, people._who(name)
            traits = [trait for n, trait in people._traits.items() if n != name]
            fits = [agreement(other, trait) for trait in traits]
            # Namesakes share their sex by nature, so a name needs a finer attribute to agree.
            telling = kind is not Kind.NAME or any(trait.max() >= 5 for trait in traits)
            if fits and telling and all(share >= _AGREEING for share, _ in fits):
                found.append((name, max(repeats for _, repeats in fits)))
        return max(found, key=lambda candidate: candidate[1])

    def _people(self, name: str) -> int:
        who = self._who(name)
        return int(who.max()) + 1 + int((who < 0).sum())

    def _standing(self, name: str) -> _Standing | None:
        """None for a column that does not identify the people of the table."""
        who, column = self._who(name), self._columns[name]
        filled, distinct = int((who >= 0).sum()), int(who.max()) + 1
        if distinct <= (column.kind is not Kind.PERSON_KEY):
            return None
        personal = column.kind in SUBJECT_KINDS or mentions(name, f"{{person}}|{_HOLDING}")
        if mentions(name, _EVENT) and not personal:
            return None
        tested = (agreement(who, trait) for n, trait in self._traits.items() if n != name)
        fits = [share for share, repeats in tested if repeats]
        agrees = bool(fits) and mean(fits) >= _AGREEING
        recurs = filled - distinct >= 0.2 * filled
        # Rows without it count as one person a group, which is safe but loses much.
        if 2 * filled < len(who):
            return _Standing.LAST_RESORT if personal and agrees and recurs else None
        if column.kind in NAMES_A_PERSON and agrees:
            return _Standing.SURE
        if column.kind in _BELONGS_TO_A_PERSON and agrees:
            return _Standing.LIKELY
        if mentions(name, _BYSTANDER):
            return _Standing.LAST_RESORT if agrees and recurs else None
        if column.kind in NAMES_A_PERSON:
            if not mentions(name, _STAFF):
                return _Standing.SURE
            # With attributes that disagree, it may be the clerk who served the person.
            return _Standing.DOUBTFUL if fits else _Standing.LIKELY
        if column.role is Role.LINKAGE and agrees and recurs:
            return _Standing.LIKELY
        if personal and column.kind is not Kind.NAME:
            return _Standing.POSSIBLE if recurs else _Standing.LAST_RESORT
        if column.role is Role.LINKAGE and self._traits and mentions(name, "^({number})$"):
            return None if recurs else _Standing.DOUBTFUL
        # A name or an address that recurs with the same attributes is one person.
        names = column.kind is Kind.NAME and not fits
        return _Standing.POSSIBLE if recurs and (agrees or names) else None


def infer_subject(table: pl.DataFrame, columns: Mapping[str, Column]) -> str | None:
    return Candidates(table, columns).subject()

"""Which column tells people apart."""

from collections.abc import Mapping
from enum import IntEnum, auto
from functools import cache, cached_property
from statistics import mean
from typing import NamedTuple

import polars as pl

from sitr.anonymization.people import subjects
from sitr.classification.column.headers import mentions
from sitr.classification.relations.dependence import (
    Codes,
    ages_together,
    agreement,
    codes,
    is_stated_once,
)
from sitr.techniques import Column
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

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
_LIFELONG = (Kind.BIRTH_DATE, Kind.YEAR, Kind.AGE, Kind.SEX, Kind.NATIONALITY)
PERSONAL = (*_LIFELONG, Kind.MARITAL_STATUS, Kind.EDUCATION, Kind.OCCUPATION, Kind.POSTAL_CODE)
_EVENT = (
    "transaction|transfer|order|invoice|payment|visit|encounter|admission|claim|session|event|row|"
    "unnamed|index|ticket|receipt|عمليه|معامله|فاتوره|طلب|زياره|مطالبه|حركه"
)
_BYSTANDER = "{other_person}|{thing}|branch|فرع|counterparty|emergency|to|dest\\w*"
_STAFF = "employee|emp|staff|user|موظف|مستخدم"
# Such a key stands for a whole record, as in a form or a case list, and a record for a person.
_RECORD = "^((record|case|study|unique|entry|form|submission|سجل|{number}) ?)+$"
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
        present = {n: column.as_contracted for n, column in columns.items() if n in table.columns}
        traits = [n for n, c in present.items() if c.kind in PERSONAL]
        self._has_personal_traits = bool(traits)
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
        other, merged = self.coarser(chosen, self._whole)
        return other if merged > _MANY_MERGED * self._people(chosen) else chosen

    def overrules(self, name: str, chosen: str) -> bool:
        """Whether the column shows that many of the chosen one's people are the same."""
        among = [name] if name in self._whole else []
        return self.coarser(chosen, among)[1] > _MANY_MERGED * self._people(chosen)

    def coarser(
        self, subject: str | None, among: list[str] | None = None
    ) -> tuple[str | None, int]:
        """The column that shows most of the subject's people to be the same person, and how many.

        Counting too few people only costs detail, whereas counting too many overstates k.
        """
        others = [
            name
            for name in (self.names if among is None else among)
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

    @cached_property
    def _whole(self) -> list[str]:
        """Many people share a first name, or a surname."""
        names = (name for name in self.names if self._columns[name].kind is Kind.NAME)
        parts = [name for name in names if is_name_part(self._table.get_column(name))]
        return [name for name in self.names if name not in parts]

    def _fits(self, name: str) -> list[float]:
        """For each kind of trait, how well it keeps to the key, by the column that does best.

        Another column of that kind may be about someone else. What is lifelong speaks for the rest.
        """
        who, best = self._who(name), dict[Kind | None, float]()
        for other, trait in self._traits.items():
            kind = self._columns[other].kind
            share, repeats = agreement(who, trait)
            if kind is Kind.AGE and repeats:
                share = max(share, ages_together(who, self._table.get_column(other)))
            elif not repeats and is_stated_once(who, trait):
                share, repeats = 1, 1
            if repeats and other != name:
                best[kind] = max(share, best.get(kind, 0))
        lifelong = [share for kind, share in best.items() if kind in _LIFELONG]
        return lifelong if len(lifelong) > 1 else list(best.values())

    def _people(self, name: str) -> int:
        who = self._who(name)
        return int(who.max()) + 1 + int((who < 0).sum())

    def _standing(self, name: str) -> _Standing | None:
        """None for a column that does not identify the people of the table."""
        who, column = self._who(name), self._columns[name]
        filled, distinct = int((who >= 0).sum()), int(who.max()) + 1
        if distinct <= (column.kind is not Kind.PERSON_KEY):
            return None
        personal = column.kind in SUBJECT_KINDS or mentions(name, "{person}|{holding}")
        if mentions(name, _EVENT) and not personal:
            return None
        if name not in self._whole:
            return None
        fits = self._fits(name)
        agrees = bool(fits) and mean(fits) >= _AGREEING
        # A person may visit several branches, but has one birth date.
        disagrees = bool(fits) and not agrees and self._has_personal_traits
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
        if column.role is Role.LINKAGE and mentions(name, _RECORD):
            if recurs:
                return None if disagrees else _Standing.POSSIBLE
            return _Standing.DOUBTFUL if self._traits else None
        # A name or an address that recurs with the same attributes is one person.
        if column.kind is Kind.NAME and not disagrees and distinct < filled:
            return _Standing.POSSIBLE if recurs else _Standing.LAST_RESORT
        if not (recurs and agrees):
            return None
        return _Standing.LAST_RESORT if column.kind is Kind.COORDINATES else _Standing.POSSIBLE


def is_name_part(cells: pl.Series) -> bool:
    filled = cells.filter(cells != "").head(1000).str.strip_chars()
    # عبد الله and Al Harbi are one name each.
    single = filled.str.contains(r"^(?i:(عبد|ابو|أبو|آل|بن|al|el|abdul|abu|bin|de|van) )?\S+$")
    return single.sum() > 0.7 * len(filled)


def infer_subject(table: pl.DataFrame, columns: Mapping[str, Column]) -> str | None:
    return Candidates(table, columns).subject()

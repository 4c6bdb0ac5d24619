"""What a column holds, whatever is done to it. The table is kinds.toml."""

import tomllib
from enum import StrEnum, auto
from importlib.resources import files

from sitr.fields import Frozen
from sitr.language import Text
from sitr.vocabulary.roles import Role


class Shape(Frozen):
    looks_like: Text
    pattern: str = "(?s).*"
    compact: str | None = None
    check: str | None = None
    distinctive: bool = False


class HeaderRule(Frozen):
    rank: int
    patterns: tuple[str, ...]
    unless: str | None = None


class LabelRule(Frozen):
    share: float
    patterns: tuple[str, ...]


class KindFacts(Frozen):
    role: Role
    holds: Text
    is_code: bool = False
    has_none: bool = False
    hierarchy: tuple[str, ...] = ("numbers", "bands")
    provisions: tuple[str, ...] = ()
    shapes: tuple[Shape, ...] = ()
    headers: tuple[HeaderRule, ...] = ()
    labels: LabelRule | None = None


_TABLE = tomllib.loads(files(__package__).joinpath("kinds.toml").read_text("utf-8"))


class Kind(StrEnum):
    """Every kind of the table. Only one that code refers to need be named here."""

    NATIONAL_ID = auto()
    IQAMA = auto()
    GOVERNMENT_ID = auto()
    NAME = auto()
    PHONE = auto()
    EMAIL = auto()
    IBAN = auto()
    ACCOUNT_NUMBER = auto()
    CARD = auto()
    CARD_SECRET = auto()
    ADDRESS = auto()
    COORDINATES = auto()
    ONLINE_ID = auto()
    PLATE = auto()
    IDENTIFIER = auto()
    PERSON_KEY = auto()
    RECORD_KEY = auto()
    BUSINESS_NUMBER = auto()
    AGE = auto()
    YEAR = auto()
    SEX = auto()
    PLACE = auto()
    POSTAL_CODE = auto()
    NATIONALITY = auto()
    MARITAL_STATUS = auto()
    EDUCATION = auto()
    OCCUPATION = auto()
    TRAIT = auto()
    DATE = auto()
    BIRTH_DATE = auto()
    AMOUNT = auto()
    HEALTH = auto()
    CREDIT = auto()
    SPECIAL = auto()
    NUMBER = auto()
    CATEGORY = auto()
    TEXT = auto()

    vars().update({name.upper(): name for name in _TABLE.keys() - {*map(str.lower, vars())}})

    @property
    def facts(self) -> KindFacts:
        return KINDS[self]


KINDS = {Kind(name): KindFacts(**entry) for name, entry in _TABLE.items()}
CODE_KINDS = tuple(kind for kind, facts in KINDS.items() if facts.is_code)

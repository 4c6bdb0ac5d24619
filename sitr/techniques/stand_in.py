"""Stand-in: a realistic fake, for test environments. The same key and value give the same one."""

import string
from typing import TYPE_CHECKING

import polars as pl

from sitr.language import Text, language_of
from sitr.saudi.identifiers import canonical
from sitr.tables.blanks import is_blank
from sitr.tables.cells import per_value
from sitr.techniques.column import About, Column, Output, Rows
from sitr.techniques.pseudonymize import Pseudonymize
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

if TYPE_CHECKING:
    from faker import Faker

_ABOUT = About(
    name="STAND_IN",
    role=Role.DIRECT,
    output=Output.INVENTED,
    done=Text("replaced by stand-ins", "يُستبدل بقيم وهمية"),
    why=Text(
        "Invented values of the same form replace the real ones.",
        "تحل محل قيمه الحقيقية قيم وهمية بالصيغة نفسها.",
    ),
    cited_as="STAND_IN",
    strength=7,
    chosen_by={"stand_in": True},
    limit=Text(
        "A stand-in is valid in form, so it can happen to equal a real person's number.",
        "القيمة الوهمية صحيحة الصيغة، فقد توافق مصادفةً رقم شخص حقيقي.",
    ),
    risk=Pseudonymize.about().risk,
)
_ARABIC_LETTERS = "ابحدرسصطعقكلمنهو"


class StandIn(Column):
    stand_in: bool

    @staticmethod
    def about() -> About:
        return _ABOUT

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        from sitr.saudi.fake import saudi_faker

        faker = saudi_faker(0)

        def stand_in(cell: str) -> str:
            if is_blank(cell):
                return ""
            value = canonical(cell)
            faker.seed_instance(rows.key.stand_in_seed(value))
            while True:
                made = _invented(faker, self.kind, value)
                if canonical(made) != value or not any(map(str.isalnum, value)):
                    return made

        return per_value(cells, stand_in)


def _invented(faker: "Faker", kind: Kind | None, value: str) -> str:
    language = language_of(value)
    match kind:
        # The column, not the cell, sets the first digit, which tells a citizen from a resident.
        case Kind.NATIONAL_ID:
            return str(faker.national_id())
        case Kind.IQAMA:
            return str(faker.iqama_number())
        case Kind.NAME:
            make = faker.saudi_name if " " in value else faker.saudi_given_name
            return str(make(language))
        case Kind.PHONE:
            return str(faker.saudi_mobile(international=not value.startswith("05")))
        case Kind.EMAIL:
            return str(faker.saudi_email())
        case Kind.IBAN:
            return str(faker.saudi_iban())
        case Kind.CARD:
            return str(faker.card_number())
        case Kind.ADDRESS:
            return str(faker.saudi_address(language))
    return "".join(_like(faker, character) for character in value)


def _like(faker: "Faker", character: str) -> str:
    if not character.isalnum():
        return character
    letters = string.ascii_uppercase if character.isascii() else _ARABIC_LETTERS
    return str(faker.random.choice(string.digits if character.isnumeric() else letters))

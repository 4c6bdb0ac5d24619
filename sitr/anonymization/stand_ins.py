"""Realistic replacements for test environments. The same key and value give the same one."""

import string
from collections.abc import Callable

from faker import Faker

from sitr.anonymization.keys import ScopedKey
from sitr.language import language_of
from sitr.plan.vocabulary import Kind
from sitr.saudi.fake import saudi_faker
from sitr.saudi.identifiers import canonical

_ARABIC_LETTERS = "ابحدرسصطعقكلمنهو"


def stand_in_maker(kind: Kind | None, key: ScopedKey) -> Callable[[str], str]:
    faker = saudi_faker(0)

    def stand_in(cell: str) -> str:
        value = canonical(cell)
        if not value:
            return ""
        faker.seed_instance(key.stand_in_seed(value))
        while True:
            made = _invented(faker, kind, value)
            if canonical(made) != value or not any(map(str.isalnum, value)):
                return made

    return stand_in


def _invented(faker: Faker, kind: Kind | None, value: str) -> str:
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


def _like(faker: Faker, character: str) -> str:
    if not character.isalnum():
        return character
    letters = string.ascii_uppercase if character.isascii() else _ARABIC_LETTERS
    return str(faker.random.choice(string.digits if character.isnumeric() else letters))

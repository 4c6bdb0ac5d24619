"""Made-up Saudi identifiers, names and addresses, as a Faker provider.

The numbers pass their checks, so one can coincide with a number that was really issued.
"""

import string
from functools import cache
from random import Random
from typing import cast

from faker import Faker
from faker.providers import BaseProvider

from sitr.language import Language, Text
from sitr.saudi.checksums import iban_check_digits, luhn_digit
from sitr.saudi.data import read_rows
from sitr.saudi.names import Sex
from sitr.saudi.places import cities

_SEXES: tuple[Sex, ...] = ("male", "female")
_BANK_CODES = ("05", "10", "15", "20", "30", "45", "55", "60", "65", "80")
_MOBILE_PREFIXES = ("50", "53", "54", "55", "56", "57", "58", "59")
_CARD_PREFIXES = ("4", "51", "52", "53", "54", "55", "588848", "968201")  # the last two are mada
_REGISTRY_OFFICES = ("1010", "2050", "4030")  # Riyadh, Dammam, Jeddah
# Roughly in proportion to population. Every other city weighs 1.
_CITY_WEIGHTS = {
    "Riyadh": 700,
    "Jeddah": 380,
    "Makkah": 240,
    "Madinah": 140,
    "Dammam": 140,
    "Hofuf": 70,
    "Tabuk": 60,
    "Buraydah": 60,
    "Taif": 60,
    "Khamis Mushait": 50,
    "Al Khobar": 50,
    "Hail": 45,
    "Najran": 40,
    "Abha": 35,
    "Jazan": 20,
}
_STREETS = (
    Text("King Fahd Road", "طريق الملك فهد"),
    Text("King Abdulaziz Road", "طريق الملك عبدالعزيز"),
    Text("King Khalid Road", "طريق الملك خالد"),
    Text("Prince Sultan Street", "شارع الأمير سلطان"),
    Text("Prince Majed Street", "شارع الأمير ماجد"),
    Text("Airport Road", "طريق المطار"),
    Text("Tahlia Street", "شارع التحلية"),
    Text("Ibn Sina Street", "شارع ابن سينا"),
)
_DISTRICTS = (
    Text("Al Rawdah", "حي الروضة"),
    Text("Al Aziziyah", "حي العزيزية"),
    Text("Al Faisaliyah", "حي الفيصلية"),
    Text("Al Nakheel", "حي النخيل"),
    Text("Al Salam", "حي السلام"),
    Text("Al Naseem", "حي النسيم"),
    Text("Al Muruj", "حي المروج"),
    Text("Al Khalidiyah", "حي الخالدية"),
)
_ADDRESS = Text("{number} {street}, {district}, {city}", "{number} {street}، {district}، {city}")


class SaudiProvider(BaseProvider):
    """Uses none of Faker's own data or helpers, so a seed's output outlasts Faker's versions."""

    def national_id(self) -> str:
        return self._luhn_number("1", length=10)

    def iqama_number(self) -> str:
        return self._luhn_number("2", length=10)

    def saudi_iban(self) -> str:
        account = self._random.choice(_BANK_CODES) + "0000" + self._digits(14)
        return f"SA{iban_check_digits('SA', account)}{account}"

    def saudi_mobile(self, international: bool = False) -> str:
        number = self._random.choice(_MOBILE_PREFIXES) + self._digits(7)
        return f"+966{number}" if international else f"0{number}"

    def card_number(self) -> str:
        return self._luhn_number(self._random.choice(_CARD_PREFIXES), length=16)

    def commercial_registration(self) -> str:
        return self._random.choice(_REGISTRY_OFFICES) + self._digits(6)

    def passport_number(self) -> str:
        return self._random.choice(string.ascii_uppercase) + self._digits(8)

    def saudi_given_name(self, language: Language, sex: Sex | None = None) -> str:
        names = _names("given_names.csv", "arab", sex or self._random.choice(_SEXES))
        return self._random.choice(names).say(language)

    def saudi_family_name(self, language: Language, origin: str = "saudi") -> str:
        """`origin` is a value of that column in family_names.csv."""
        return self._random.choice(_names("family_names.csv", origin)).say(language)

    def saudi_name(self, language: Language, sex: Sex | None = None, origin: str = "saudi") -> str:
        """A given name, the father's name and the family name."""
        given = self.saudi_given_name(language, sex)
        father = self.saudi_given_name(language, "male")
        return f"{given} {father} {self.saudi_family_name(language, origin)}"

    def saudi_city(self, language: Language) -> str:
        return self._random.choice(_weighted_cities()).say(language)

    def saudi_address(self, language: Language, city: str | None = None) -> str:
        return _ADDRESS.fill(
            number=self._random.randrange(2000, 10_000),
            street=self._random.choice(_STREETS),
            district=self._random.choice(_DISTRICTS),
            city=city or self.saudi_city(language),
        ).say(language)

    def saudi_email(self, name: str | None = None) -> str:
        """At a domain reserved for examples, so that it reaches nobody. `name` is romanized."""
        parts = (name or self.saudi_name("en")).lower().replace("-", "").split()
        domain = self._random.choice(("example.com", "example.org"))
        return f"{parts[0]}.{parts[-1]}{self._digits(3)}@{domain}"

    @property
    def _random(self) -> Random:
        # Looked up on each use, because seed_instance can replace it.
        return cast(Random, self.generator.random)

    def _digits(self, count: int) -> str:
        return f"{self._random.randrange(10**count):0{count}d}"

    def _luhn_number(self, prefix: str, length: int) -> str:
        body = prefix + self._digits(length - len(prefix) - 1)
        return body + luhn_digit(body)


def saudi_faker(seed: int) -> Faker:
    faker = Faker()
    faker.add_provider(SaudiProvider)
    faker.seed_instance(seed)
    return faker


@cache
def _names(file_name: str, origin: str, sex: Sex | None = None) -> tuple[Text, ...]:
    return tuple(
        Text(row["english"], row["arabic"])
        for row in read_rows(file_name)
        if row["origin"] == origin and row.get("sex") == sex
    )


@cache
def _weighted_cities() -> tuple[Text, ...]:
    return tuple(city.name for city in cities() for _ in range(_CITY_WEIGHTS.get(city.name.en, 1)))

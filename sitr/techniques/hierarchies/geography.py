"""Saudi places, countries and postal codes."""

import re
from collections.abc import Collection
from typing import Literal

from sitr.language import Language
from sitr.saudi.countries import find_country
from sitr.saudi.places import find_place
from sitr.techniques.hierarchies.ladder import STAR, Ladder, Rungs
from sitr.text.words import plain

PLACE_LEVELS = ("province", "region", "country")
_POSTAL_CODE = re.compile(r"(?=.*\d)[A-Z0-9][A-Z0-9 -]{1,10}")
_LONGEST_PREFIX = 5


def place_ladder(values: Collection[str], language: Language) -> Ladder:
    prefer = _level_of_column(values)

    def climb(value: str) -> Rungs | None:
        found = find_place(value, prefer)
        if found is None:
            return None
        names: dict[str, str] = {}
        place = found
        while True:
            names[place.level] = place.name.say(language)
            if place.parent is None:
                break
            place = place.parent
        # A province is already as wide as the province level, so it stays itself there.
        own = found.name.say(language)
        return Rungs(found, tuple(names.get(level, own) for level in PLACE_LEVELS), found.name)

    return Ladder(PLACE_LEVELS, climb)


def country_ladder(language: Language, codes: bool = True) -> Ladder:
    """Without `codes`, CA is not Canada: among places it may as well be California."""

    def climb(value: str) -> Rungs | None:
        country = find_country(value)
        if country is None or (not codes and len(value.strip()) <= 2):
            return None
        above = (country.region.say(language), country.continent.say(language))
        return Rungs(country, above, country.name)

    return Ladder(("region", "continent"), climb)


def postal_ladder(values: Collection[str]) -> Ladder:
    longest = max((len(code) for value in values if (code := _postal_code(value))), default=0)
    lengths = range(min(longest - 1, _LONGEST_PREFIX), 0, -1)

    def climb(value: str) -> Rungs | None:
        code = _postal_code(value)
        if code is None:
            return None
        return Rungs(code, tuple(code[:length].ljust(len(code), STAR) for length in lengths))

    return Ladder(tuple(f"prefix {length}" for length in lengths), climb)


def _postal_code(value: str) -> str | None:
    code = plain(value).upper().removesuffix(".0")
    return code if _POSTAL_CODE.fullmatch(code) else None


def _level_of_column(values: Collection[str]) -> Literal["city", "province", "region"]:
    """Riyadh is a city beside Jeddah and a province beside Asir."""
    levels: tuple[Literal["city", "province", "region"], ...] = ("city", "province", "region")
    return max(
        levels,
        key=lambda level: sum(
            place.level == level for value in values if (place := find_place(value, level))
        ),
    )

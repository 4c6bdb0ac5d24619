"""Countries and nationalities, with the world region and continent of each."""

from dataclasses import dataclass
from functools import cache

from sitr.language import Text
from sitr.saudi.data import read_rows, spellings
from sitr.text.words import plain, words

_FILLERS = frozenset({"the", "and", "of", "دوله", "الجنسيه"})
# Namibia's code, but in a table it nearly always means "not available".
_MISSING_VALUE_CODE = "NA"


@dataclass(frozen=True)
class Country:
    name: Text
    region: Text
    continent: Text


def find_country(text: str) -> Country | None:
    """The country that the whole text names, by name, nationality or ISO 3166 code.

    A code counts only in capitals, because "no", "Mar" and "can" are words.
    """
    return _by_code().get(plain(text)) or _by_name().get(_key(text))


def _key(text: str) -> str:
    return "".join(word.removeprefix("ال") for word in words(text) if word not in _FILLERS)


@cache
def _rows_by_country() -> dict[Country, dict[str, str]]:
    regions = {
        row["english"]: (
            Text(row["english"], row["arabic"]),
            Text(row["continent_english"], row["continent_arabic"]),
        )
        for row in read_rows("world_regions.csv")
    }
    return {
        Country(Text(row["english"], row["arabic"]), *regions[row["region"]]): row
        for row in read_rows("countries.csv")
    }


@cache
def _by_code() -> dict[str, Country]:
    return {
        code: country
        for country, row in _rows_by_country().items()
        for code in (row["alpha2"], row["alpha3"])
        if code != _MISSING_VALUE_CODE
    }


@cache
def _by_name() -> dict[str, Country]:
    return {
        _key(name): country
        for country, row in _rows_by_country().items()
        for name in (*spellings(row), row["nationality"], row["masculine"], row["feminine"])
        if name
    }

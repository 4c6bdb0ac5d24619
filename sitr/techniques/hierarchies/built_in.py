"""The ladders that the table of kinds can name."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sitr.language import Language
from sitr.saudi.dates import PERIODS
from sitr.techniques.column import Column
from sitr.techniques.hierarchies.ages import age_ladder
from sitr.techniques.hierarchies.dates import date_ladder
from sitr.techniques.hierarchies.geography import (
    PLACE_LEVELS,
    country_ladder,
    place_ladder,
    postal_ladder,
)
from sitr.techniques.hierarchies.ladder import Ladder
from sitr.techniques.hierarchies.numbers import (
    YEAR_WIDTHS,
    band_level,
    band_width,
    number_ladder,
    ready_made_band_ladder,
)
from sitr.techniques.hierarchies.personal import education_ladder, marital_ladder, sex_ladder
from sitr.text.numbers import DecimalMark, NumberStyle


class Values(NamedTuple):
    """A column's filled values, with the rows that hold each."""

    name: str
    column: Column
    counts: Mapping[str, int]
    language: Language

    @property
    def mark(self) -> DecimalMark:
        return self.column.mark_for(self.name, NumberStyle.of(self.counts))

    @property
    def width(self) -> float | None:
        return band_width(self.column.level)


class BuiltIn(NamedTuple):
    build: Callable[[Values], Ladder]
    usual_levels: tuple[str, ...] = ()


_YEARS = tuple(map(band_level, YEAR_WIDTHS))
_AMOUNTS = tuple(map(band_level, (5, 10, 50, 100, 500, 1000, 5000, 10000)))
_GROUPS = ("group", "broad group")
_PREFIXES = ("prefix 4", "prefix 3", "prefix 2", "prefix 1")

LADDERS = {
    "numbers": BuiltIn(lambda v: number_ladder(v.counts, v.mark, False, v.width)),
    "amounts": BuiltIn(lambda v: number_ladder(v.counts, v.mark, False, v.width), _AMOUNTS),
    "years": BuiltIn(lambda v: number_ladder(v.counts, v.mark, True, v.width), _YEARS),
    "age": BuiltIn(lambda v: age_ladder(v.counts, v.mark, v.width), _YEARS),
    "bands": BuiltIn(lambda v: ready_made_band_ladder(v.counts)),
    "date": BuiltIn(
        lambda v: date_ladder(v.counts, v.column.date_order or "dmy", v.width), PERIODS
    ),
    "sex": BuiltIn(lambda _: sex_ladder()),
    "marital_status": BuiltIn(lambda v: marital_ladder(v.language), _GROUPS),
    "education": BuiltIn(lambda v: education_ladder(v.language), _GROUPS),
    "postal_code": BuiltIn(lambda v: postal_ladder(v.counts), _PREFIXES),
    "place": BuiltIn(lambda v: place_ladder(v.counts, v.language), PLACE_LEVELS),
    "country": BuiltIn(lambda v: country_ladder(v.language), ("region", "continent")),
    "country_name": BuiltIn(lambda v: country_ladder(v.language, codes=False)),
}

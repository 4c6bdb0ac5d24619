"""When a cell and a condition's value are two spellings of one thing."""

import re
from collections.abc import Callable

from sitr.saudi.countries import find_country
from sitr.saudi.places import Place, find_place
from sitr.techniques import Column
from sitr.techniques.hierarchies.personal import sex_ladder
from sitr.text.words import fold
from sitr.vocabulary.kinds import Kind

# The table of countries has these as spellings of the United Kingdom, which takes them in.
_PARTS = re.compile(r"england|scotland|scottish|wales|welsh|northern ireland|ان[جك]لترا|اسكتلندا")


def spelling_of(value: str, column: Column) -> Callable[[str], bool]:
    """Whether a cell spells the value. A province or a region takes in its cities."""

    def country(text: str) -> object:
        # Elsewhere CA may as well be California.
        is_code = len(text.strip()) <= 2 and column.kind is not Kind.NATIONALITY
        return None if is_code else find_country(text)

    readings: list[Callable[[str], object]] = [fold, lambda text: find_place(text, "province")]
    if not _PARTS.fullmatch(fold(value)):
        readings.append(country)
    if column.kind is Kind.SEX:
        readings.append(sex_ladder().climb)
    meanings = [(read, meant) for read in readings if (meant := read(value))]
    place = find_place(value)

    def spells(cell: str) -> bool:
        same = any(read(cell) == meant for read, meant in meanings)
        return same or (place is not None and _lies_in(find_place(cell), place))

    return spells


def _lies_in(place: Place | None, wider: Place) -> bool:
    return place is not None and (place == wider or _lies_in(place.parent, wider))

"""Ages, in years, months, weeks or days, with their units or without."""

import re
from collections.abc import Collection
from statistics import median

from sitr.language import Text
from sitr.techniques.hierarchies.ladder import Ladder, Rungs
from sitr.techniques.hierarchies.numbers import YEAR_WIDTHS, band, band_level, round_widths
from sitr.text.numbers import DecimalMark, as_number, number_text
from sitr.text.words import fold

# Each unit's words, and how many of it make a year.
_UNITS = {
    r"years?(?: old)?|yrs?\.?|y/?o|y|سنه|سنوات|سنين|عاما|عام|اعوام": 1.0,
    r"months?(?: old)?|mos?\.?|mths?|m|شهرا|شهر|اشهر|شهور": 12.0,
    r"weeks?(?: old)?|wks?\.?|w|اسبوعا|اسبوع|اسابيع": 52.18,
    r"days?(?: old)?|d|يوما|يوم|ايام": 365.25,
}
_PART = re.compile(rf"(?:,|and|و)? ?([\d.,]+) ?({'|'.join(_UNITS)})(?![^\W\d]) ?")
_OLDEST = 125

# Numbers, each with its unit as written, or "" for a bare one.
_Parts = list[tuple[float, str]]


def age_ladder(values: Collection[str], mark: DecimalMark, pinned_width: float | None) -> Ladder:
    """Bands are in the column's own unit, and in years where it mixes several."""
    parts = {value: found for value in values if (found := _parts(value, mark))}
    units = [unit for found in parts.values() for _, unit in found]
    is_mixed = len(set(map(_in_a_year, units))) > 1
    ages = {
        value: sum(number / (_in_a_year(unit) if is_mixed else 1) for number, unit in found)
        for value, found in parts.items()
    }
    suffix = "" if is_mixed or not units or _in_a_year(units[0]) == 1 else f" {max(units, key=len)}"
    numbers = sorted(set(ages.values()))
    whole = is_mixed or all(number % 1 == 0 for number in numbers)
    are_years = not numbers or (median(numbers) <= _OLDEST and (whole or numbers[-1] > 5))
    widths = [pinned_width] if pinned_width else YEAR_WIDTHS if are_years else round_widths(numbers)

    def climb(value: str) -> Rungs | None:
        if (age := ages.get(value)) is None:
            return None
        in_years = [_in_a_year(unit) for _, unit in parts[value]] == [1]
        name = Text(number_text(age), number_text(age)) if in_years else None
        return Rungs(age, tuple(band(age, width, whole) + suffix for width in widths), name)

    return Ladder(tuple(map(band_level, widths)), climb)


def in_years(value: str, mark: DecimalMark) -> float | None:
    parts = _parts(value, mark)
    return sum(number / _in_a_year(unit) for number, unit in parts) if parts else None


def _parts(value: str, mark: DecimalMark) -> _Parts:
    text = fold(value)
    if (bare := as_number(text, mark)) is not None:
        return [(bare, "")]
    found = [(as_number(digits, mark), unit) for digits, unit in _PART.findall(text)]
    parts = [(number, unit) for number, unit in found if number is not None]
    return parts if len(parts) == len(found) and not _PART.sub("", text) else []


def _in_a_year(unit: str) -> float:
    return next((count for words, count in _UNITS.items() if re.fullmatch(words, unit)), 1.0)

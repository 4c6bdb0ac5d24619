"""For each value of a column, the ever wider labels that may stand for it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from sitr.anonymization.attributes import decimal_mark
from sitr.anonymization.hierarchies.ages import age_ladder
from sitr.anonymization.hierarchies.custom import custom_ladder
from sitr.anonymization.hierarchies.dates import date_ladder
from sitr.anonymization.hierarchies.geography import country_ladder, place_ladder, postal_ladder
from sitr.anonymization.hierarchies.ladder import STAR, Ladder, Rungs
from sitr.anonymization.hierarchies.numbers import (
    band_width,
    number_ladder,
    ready_made_band_ladder,
)
from sitr.anonymization.hierarchies.personal import education_ladder, marital_ladder, sex_ladder
from sitr.errors import InputError
from sitr.language import Language, Text, language_of
from sitr.plan.plan import Column
from sitr.plan.vocabulary import ANSWERED_WITH_NONE, Kind
from sitr.tables.blanks import is_blank
from sitr.text.numbers import NumberStyle
from sitr.text.words import fold, plain

__all__ = ["EXACT", "STAR", "Hierarchy", "build_hierarchy"]

EXACT = "exact"
_FLAT = Ladder((), lambda value: Rungs(fold(value)))
# Below this share of rows, matches are chance: Medina in a list of American towns.
_LEAST_KNOWN_SHARE = 1 / 3


@dataclass(frozen=True)
class Hierarchy:
    # From "exact" to "*".
    levels: tuple[str, ...]
    # Each cell's label at every level.
    paths: Mapping[str, tuple[str, ...]]
    # Cells that the hierarchy lacks, which are leaves directly under "*".
    unknown: frozenset[str]
    pinned: int | None


def build_hierarchy(name: str, column: Column, counts: Mapping[str, int]) -> Hierarchy:
    """`counts` gives the rows that hold each distinct cell, commonest first."""
    answered = column.kind in ANSWERED_WITH_NONE
    blanks = {cell for cell in counts if is_blank(cell, answered)}
    filled = {c: rows for c, rows in counts.items() if c not in blanks and plain(c) != STAR}
    language = _language_of_most(filled)
    ladder, rungs = _climbed(name, column, filled, language)
    levels = (EXACT, *ladder.levels, STAR)
    unknown = frozenset(filled) - rungs.keys()
    for cell in filled:
        rungs.setdefault(cell, Rungs(("unknown", fold(cell)), (STAR,) * len(ladder.levels)))

    spellings: dict[Hashable, list[str]] = defaultdict(list)
    for cell in filled:
        spellings[rungs[cell].identity].append(cell.strip())
    paths = {c: ("" if c in blanks else STAR,) * (len(levels) - 1) + (STAR,) for c in counts}
    for cell, (identity, above, proper_name) in rungs.items():
        paths[cell] = (_label(spellings[identity], proper_name, language), *above, STAR)
    return Hierarchy(levels, paths, unknown, _pinned(name, column.level, levels))


def _climbed(
    name: str, column: Column, counts: Mapping[str, int], language: Language
) -> tuple[Ladder, dict[str, Rungs]]:
    """The first ladder that knows enough of the column, and the rungs of the cells it knows."""
    for ladder in _ladders(name, column, counts, language):
        rungs = {cell: found for cell in counts if (found := ladder.climb(cell))}
        known = sum(counts[cell] for cell in rungs)
        if column.hierarchy or known >= _LEAST_KNOWN_SHARE * sum(counts.values()):
            break
    return ladder, rungs


def _ladders(
    name: str, column: Column, counts: Mapping[str, int], language: Language
) -> Iterator[Ladder]:
    if column.hierarchy:
        yield custom_ladder(Path(column.hierarchy))
    width = band_width(column.level)
    match column.kind:
        case Kind.DATE:
            yield date_ladder(counts, column.date_order or "dmy", width)
        case Kind.SEX:
            yield sex_ladder()
        case Kind.MARITAL_STATUS:
            yield marital_ladder(language)
        case Kind.EDUCATION:
            yield education_ladder(language)
        case Kind.POSTAL_CODE:
            yield postal_ladder(counts)
        case Kind.NATIONALITY:
            yield country_ladder(language)
        case Kind.PLACE:
            yield place_ladder(counts, language)
            yield country_ladder(language, codes=False)
    # Numbers in these columns are codes, and a band of codes means nothing.
    if column.kind not in (Kind.SEX, Kind.MARITAL_STATUS, Kind.NATIONALITY, Kind.PLACE):
        mark = decimal_mark(name, column, NumberStyle.of(counts))
        if column.kind is Kind.AGE:
            yield age_ladder(counts, mark, width)
        yield number_ladder(counts, mark, column.kind in (Kind.YEAR, Kind.BIRTH_DATE), width)
        yield ready_made_band_ladder(counts)
    yield _FLAT


def _label(spellings: list[str], name: Text | None, language: Language) -> str:
    """The column's own spelling of a value, in its own language where there is a choice."""
    if name is None:
        return spellings[0]
    if name.say(language) in spellings or name.en == name.ar:
        return name.say(language)
    own = [spelling for spelling in spellings if language_of(spelling, language) == language]
    return own[0] if own else name.say(language)


def _language_of_most(counts: Mapping[str, int]) -> Language:
    arabic = sum(rows for cell, rows in counts.items() if language_of(cell) == "ar")
    return "ar" if 2 * arabic > sum(counts.values()) else "en"


def _pinned(name: str, level: int | str | None, levels: tuple[str, ...]) -> int | None:
    if level is None:
        return None
    if isinstance(level, int) and level < len(levels):
        return level
    if level in levels:
        return levels.index(level)
    # The exact value of a place is its city, and that of a birth date its year.
    if (level == "city" and "province" in levels) or (level == "year" and "bands of 40" in levels):
        return 0
    raise InputError(f"{name} has no level {level!r}. Its levels are: {', '.join(levels)}.")

"""For each value of a column, the ever wider labels that may stand for it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sitr.errors import InputError
from sitr.language import Language, Text, language_of, listed
from sitr.tables.blanks import is_blank
from sitr.tables.cells import value_counts
from sitr.techniques.column import Column
from sitr.techniques.hierarchies.built_in import LADDERS, Values
from sitr.techniques.hierarchies.custom import custom_ladder
from sitr.techniques.hierarchies.ladder import STAR, Ladder, Rungs
from sitr.text.words import fold, plain
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.levels import level_name

__all__ = ["EXACT", "STAR", "Hierarchy", "build_hierarchy", "require_hierarchy", "usual_levels"]

EXACT = "exact"
_FLAT = Ladder((), lambda value: Rungs(fold(value)))
# Below this share of rows, matches are chance: Medina in a list of American towns.
_LEAST_KNOWN_SHARE = 1 / 3
_NO_LEVEL = Text(
    "{name} has no level '{level}'. Its levels are: {levels}.",
    "ليس للعمود {name} مستوى «{level}». مستوياته هي: {levels}.",
)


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
    answered = (column.kind or Kind.CATEGORY).facts.has_none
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


def require_hierarchy(column: Column, cells: pl.Series) -> None:
    """A ragged file or an unknown level is better refused now than after approval."""
    if column.hierarchy or column.has("level"):
        counts = {} if column.kind is Kind.BIRTH_DATE else value_counts(cells)
        build_hierarchy(cells.name, column, counts)


def usual_levels(kind: Kind) -> tuple[str, ...]:
    """Finest first. The data may lack some."""
    return LADDERS[kind.facts.hierarchy[0]].usual_levels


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
    values = Values(name, column, counts, language)
    for ladder in (column.kind or Kind.CATEGORY).facts.hierarchy:
        yield LADDERS[ladder].build(values)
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
    own = listed(map(level_name, levels))
    raise InputError(_NO_LEVEL.fill(name=name, level=level_name(level), levels=own))

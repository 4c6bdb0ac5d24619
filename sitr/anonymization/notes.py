"""Scrubbing a table's free text with what the rest of the table knows."""

from collections import defaultdict
from collections.abc import Callable

import polars as pl

from sitr.anonymization.people import subjects
from sitr.anonymization.plan import Plan
from sitr.anonymization.vocabulary import CODE_KINDS, Kind, Role
from sitr.scrubbing.found import EntityFinder

_WORDED_KINDS = (Kind.NAME, Kind.ADDRESS, Kind.IDENTIFIER)


def hidden_columns(plan: Plan, kinds: tuple[Kind, ...]) -> list[str]:
    """The columns of those kinds whose values the release withholds."""
    return [
        name
        for name, column in plan.columns.items()
        if column.role in (Role.DIRECT, Role.LINKAGE) and column.kind in kinds
    ]


def note_scrubber(
    table: pl.DataFrame, plan: Plan, ner: EntityFinder | None
) -> Callable[[pl.Series], pl.Series]:
    from sitr.scrubbing.scrubber import Scrubber

    coded = [table.get_column(name) for name in hidden_columns(plan, CODE_KINDS)]
    scrubber = Scrubber({key for cells in coded for key in cells.unique()}, ner)
    who = subjects(table, plan.subject).to_list()
    # A name on any of a person's rows may turn up in a note on another.
    worded: defaultdict[str | int, dict[str, None]] = defaultdict(dict)
    for name in hidden_columns(plan, _WORDED_KINDS):
        for row, cell in enumerate(table.get_column(name)):
            worded[who[row] or row][cell] = None
    codes = [cells.to_list() for cells in coded]
    own = [
        (*worded[person or row], *(cells[row] for cells in codes)) for row, person in enumerate(who)
    ]
    return lambda cells: pl.Series(scrubber.scrub(cells.to_list(), own), dtype=pl.String)

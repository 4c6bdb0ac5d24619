"""Scrubbing a table's free text with what the rest of the table knows."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, filterfalse

import polars as pl

from sitr.anonymization.engines.cores import on_all_cores
from sitr.plan.plan import Plan
from sitr.plan.vocabulary import CODE_KINDS, Kind, Role
from sitr.scrubbing.found import EntityFinder
from sitr.scrubbing.key_set import KeySet
from sitr.tables.blanks import is_blank

_WORDED_KINDS = (Kind.NAME, Kind.ADDRESS, Kind.IDENTIFIER)
_NOTES_A_TASK = 2_500
# About four seconds of one core, against two to start the others.
_CHARACTERS_WORTH_SHARING = 250_000

# Loads the model, where it is needed.
NerLoader = Callable[[], EntityFinder | None]
_Task = tuple[list[str], list[Sequence[str]]]


def hidden_columns(plan: Plan, kinds: tuple[Kind, ...]) -> list[str]:
    """The columns of those kinds whose values the release withholds."""
    return [
        name
        for name, column in plan.columns.items()
        if column.role in (Role.DIRECT, Role.LINKAGE) and column.kind in kinds
    ]


def keys_of(table: pl.DataFrame, plan: Plan) -> KeySet:
    """What must go from every note, whoever it is about."""
    coded = (table[name].drop_nulls().unique() for name in hidden_columns(plan, CODE_KINDS))
    return KeySet.of(chain.from_iterable(coded))


def scrubbed(
    cells: pl.Series,
    people: tuple[pl.Series, pl.DataFrame],
    plan: Plan,
    keys: KeySet,
    ner: EntityFinder | None,
) -> pl.Series:
    """`people` holds the subject and the cells of each row, and all the rows of each person."""
    rows = (cells != "").arg_true()
    texts, own = cells[rows].to_list(), _own_cells(*people, plan, rows)
    tasks = [
        (texts[start : start + _NOTES_A_TASK], own[start : start + _NOTES_A_TASK])
        for start in range(0, len(texts), _NOTES_A_TASK)
    ]
    # A model already uses every core.
    shared = ner is None and sum(map(len, texts)) >= _CHARACTERS_WORTH_SHARING
    results = on_all_cores(partial(_scrub, keys, ner), tasks, shared)
    return cells.clone().scatter(rows, pl.Series(list(chain(*results)), dtype=pl.String))


def _own_cells(
    who: pl.Series, table: pl.DataFrame, plan: Plan, rows: pl.Series
) -> list[Sequence[str]]:
    # A name on any of a person's rows may turn up in a note on another.
    people = [person or row for row, person in enumerate(who)]
    worded: defaultdict[str | int, set[str]] = defaultdict(set)
    for name in hidden_columns(plan, _WORDED_KINDS):
        for person, cell in zip(people, table[name], strict=True):
            worded[person].add(cell)
    words = {person: sorted(filterfalse(is_blank, cells)) for person, cells in worded.items()}
    codes = (table[name][rows] for name in hidden_columns(plan, CODE_KINDS))
    return [(*words.get(people[row], ()), *own) for row, *own in zip(rows, *codes, strict=True)]


def _scrub(keys: KeySet, ner: EntityFinder | None, task: _Task) -> list[str]:
    from sitr.scrubbing.scrubber import Scrubber

    return Scrubber(keys, ner).scrub(*task)

"""A pinned column that varies within most people describes the event, and is written outside k.

Under k all of a person's rows would share one label, so that months would come out as years.
"""

from collections.abc import Iterable
from typing import cast

import polars as pl

from sitr.anonymization.people import subjects
from sitr.classification.relations.dependence import codes
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.techniques import Column
from sitr.techniques.coarsen import Coarsen
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

# Age and the like may change between visits, but they still describe the person.
MAY_DESCRIBE_EVENTS = (Kind.PLACE, Kind.POSTAL_CODE, Kind.NATIONALITY, Kind.TRAIT)
PINNED_EVENT = Text(
    "It changes from row to row for most people, so it describes the event. It is written at the "
    "pinned level in every row, outside k, and the attacks count it.",
    "يتغير من صف لآخر لدى معظم الأشخاص، فهو يصف الحدث. ولذلك يُكتب بالمستوى المثبَّت في كل صف، "
    "خارج k، ويدخل في حساب الهجمات.",
)


def may_be_events(plan: Plan, present: Iterable[str]) -> list[str]:
    """In a public file each row has labels of its own, so there they stay under k."""
    return [
        name
        for name in present
        if not plan.is_public and (column := plan.columns[name]).role is Role.QUASI
        if column.kind in (*MAY_DESCRIBE_EVENTS, Kind.DATE) or column.usual_role is Role.KEPT
        if plan.is_pinned(name)
    ]


def pinned_events(plan: Plan, key: str | None, table: pl.DataFrame) -> dict[str, Column]:
    """Where so few people differ that they can be dropped instead, it stays under k."""
    names = may_be_events(plan, table.columns) if key else []
    events: dict[str, Column] = {}
    for name in names:
        column, cells = plan.columns[name], table[name]
        changed = column.changed(name, role=Role.KEPT, level=column.level, reason=PINNED_EVENT.en)
        event = cast("Coarsen", changed)
        labels = event.labels(cells, event.survey(cells))
        rows = pl.DataFrame(
            {"who": codes(subjects(table, key)), "value": codes(cells), "label": codes(labels)}
        ).filter(pl.col("who") >= 0, pl.col("value") >= 0)
        people = rows.group_by("who").agg(pl.len(), pl.col("value", "label").n_unique())
        people = people.filter(pl.col("len") > 1)
        varies = 2 * people.filter(pl.col("value") > 1).height > people.height
        at_stake = people.filter(pl.col("label") > 1)["len"].sum()
        if varies and at_stake > plan.thresholds.max_suppression * table.height:
            events[name] = event
    return events

"""The rows that a plan's `rows` and `sample` keep. Every later step sees only those.

What decides how cells are read and scrubbed is still learnt from all the rows.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np
import polars as pl

from sitr.anonymization.engines import ALSO_NAMED, FILE, ROW, WHO, Pieces, Stage, Table, dealt
from sitr.anonymization.key_formats import respelled
from sitr.anonymization.people import by_person, subjects
from sitr.anonymization.selection.comparing import Comparison
from sitr.anonymization.selection.linked import Repeats, across_files, parents_of, repeats_in
from sitr.anonymization.selection.outcome import LeftOut
from sitr.anonymization.selection.sample import drawn_by, in_sample
from sitr.anonymization.selection.sealing import sealed_plan
from sitr.anonymization.survey import Survey, added_by_name, checksum_of
from sitr.errors import InputError
from sitr.keys import Key
from sitr.language import Text, listed
from sitr.plan.conditions import Seal
from sitr.plan.plan import ResolvedPlan
from sitr.techniques.round import number_style
from sitr.techniques.scrub import WORDED_KINDS, hidden_columns
from sitr.text.numbers import NumberStyle
from sitr.vocabulary.roles import Role

_SELECTING = Stage(Text("Selecting the rows", "اختيار الصفوف"), 0.08, 0.08)
_NONE_MEETS = Text(
    "No row meets the conditions on {names}, so there is nothing to release. Check their values.",
    "لا يحقق أي صف الشروط الموضوعة على {names}، فلا يبقى ما يُصدر. راجع قيمها.",
)
_NONE_SAMPLED = Text(
    "A sample of {share:g}% holds no one, so there is nothing to release. Take a larger share.",
    "لا تضم عينة بنسبة {share:g}% أحدًا، فلا يبقى ما يُصدر. اختر نسبة أكبر.",
)

_Styles = dict[str, NumberStyle]


class Selected(NamedTuple):
    table: Table
    # With the decimal marks that the whole table shows.
    plan: ResolvedPlan
    # Given where rows were selected. The table is then in shards of whole people already.
    survey: Survey | None = None
    left_out: LeftOut = LeftOut()


def select(table: Table, plan: ResolvedPlan, key: Key, files: Sequence[str] = ()) -> Selected:
    """`files` are the names of the files, where the table is several joined."""
    if not plan.selects:
        return Selected(table, plan)
    plan.require_columns(table.columns)
    gather = partial(_gathered, plan=plan, shards=table.shards)
    (survey, styles), people = table.batches.regrouped(gather, _learnt, table.shards, _SELECTING)
    parents = []
    if files and plan.rows:
        repeats = people.total(partial(repeats_in, plan=plan), _summed, _SELECTING)
        parents = parents_of(repeats, plan, files)
    comparisons = [
        Comparison(each, plan.columns[each.column], styles[each.column], Seal(key))
        for each in sealed_plan(plan, key).rows
    ]
    selector = _Selector(plan, key, comparisons, parents, table.shards)
    (left_out, first, checksum), kept = people.for_the_last_time().regrouped(
        selector.kept, _added, table.shards, _SELECTING
    )
    _require_rows(left_out, comparisons, plan, table.rows)
    rows = table.rows - left_out.filtered - left_out.sampled_out
    smaller = replace(
        table, batches=kept, rows=rows, span=range(first or 0, table.rows), spread=None, by_value={}
    )
    return Selected(
        smaller, _with_marks(plan, styles), replace(survey, checksum=checksum), left_out
    )


def _gathered(
    batch: pl.DataFrame, plan: ResolvedPlan, shards: int
) -> tuple[tuple[Survey, _Styles], Pieces]:
    read = {*plan.quasi_identifiers, *(each.column for each in plan.rows)}
    styles = {name: number_style(batch[name].drop_nulls()) for name in read}
    learnt = Survey.of(batch, plan.changed(keep_order=True)), styles
    if shards == 1:
        return learnt, [(0, batch)]
    return learnt, dealt(batch, drawn_by(batch, _who(batch, plan)).hash() % shards)


def _who(rows: pl.DataFrame, plan: ResolvedPlan) -> pl.Series:
    if plan.subject is None:
        return pl.repeat("", rows.height, eager=True)
    return subjects(respelled(rows, plan), plan.subject)


# What was left out, the first ROW that was kept, and the checksum of all that were.
_Tally = tuple[LeftOut, int | None, int]


@dataclass(frozen=True)
class _Selector:
    plan: ResolvedPlan
    key: Key
    comparisons: Sequence[Comparison]
    parents: Sequence[tuple[str, int]]
    shards: int

    def kept(self, rows: pl.DataFrame) -> tuple[_Tally, Pieces]:
        """Of a shard of whole people."""
        plan, rows = self.plan, rows.sort(ROW)
        who, is_linked = _who(rows, plan), FILE in rows.columns
        meets, left_out = self._judged(rows)
        if is_linked and plan.rows:
            meets = across_files(rows, who, meets, self.comparisons, self.parents)
        kept = meets & (who != "") if is_linked else meets
        if plan.sample is not None:
            kept &= in_sample(rows, who, plan.sample, self.key)
        left_out += LeftOut(
            int((~meets).sum()), int((meets & ~kept).sum()), is_linked * int((who == "").sum())
        )
        if not kept.any():
            return (left_out, None, 0), []
        rows = _with_other_names(respelled(rows, plan), who, kept, plan).filter(kept)
        tally = left_out, rows[ROW][0], checksum_of(rows, plan)
        return tally, by_person(rows, plan.subject, self.shards)

    def _judged(self, rows: pl.DataFrame) -> tuple[pl.Series, LeftOut]:
        meets, left_out = np.ones(rows.height, bool), LeftOut()
        for place, comparison in enumerate(self.comparisons):
            # A null is a column that the row's file lacks.
            cells = rows[comparison.condition.column]
            if cells.null_count() == len(cells):
                continue
            found = comparison.of(cells.drop_nulls())
            meets[cells.is_not_null().to_numpy()] &= found.meets
            sorts = {"blank": found.blank, "filled": ~found.blank}
            sorts |= {"doubtful": found.doubtful, "readable": found.readable}
            left_out += LeftOut(
                cells=Counter({(place, sort): int(flags.sum()) for sort, flags in sorts.items()}),
                matched=frozenset((place, value) for value in found.matched),
            )
        return pl.Series(meets), left_out


def _with_other_names(
    rows: pl.DataFrame, who: pl.Series, kept: pl.Series, plan: ResolvedPlan
) -> pl.DataFrame:
    """A note may name someone whom only another of the person's rows names."""
    worded = hidden_columns(plan.columns, WORDED_KINDS)
    if not (worded and plan.with_role(Role.FREE_TEXT)):
        return rows
    gone = rows.select(*worded, who.alias(WHO)).filter(~kept & (who != ""))
    cells = pl.concat(gone.select(WHO, pl.col(name).alias(ALSO_NAMED)) for name in worded)
    names = cells.drop_nulls().unique().group_by(WHO).agg(ALSO_NAMED)
    # On one of the person's rows, which is enough.
    first = pl.when(kept).then(who).pipe(lambda own: pl.when(own.is_first_distinct()).then(own))
    marked = rows.with_columns(first.alias(WHO))
    return marked.join(names, on=WHO, how="left", maintain_order="left").drop(WHO)


def _require_rows(
    left_out: LeftOut, comparisons: Sequence[Comparison], plan: ResolvedPlan, rows: int
) -> None:
    for place, each in enumerate(comparisons):
        readable, filled = (left_out.cells[place, sort] for sort in ("readable", "filled"))
        each.require_comparable(left_out.unmatched(place, each.condition.values), readable, filled)
    if left_out.filtered == rows:
        names = dict.fromkeys(each.column for each in plan.rows)
        raise InputError(_NONE_MEETS.fill(names=listed(names)))
    if left_out.filtered + left_out.sampled_out == rows:
        raise InputError(_NONE_SAMPLED.fill(share=100 * (plan.sample or 1)))


def _with_marks(plan: ResolvedPlan, styles: _Styles) -> ResolvedPlan:
    """The cells that showed 1,250 to be a fraction may be among those left out."""
    return plan.with_columns(
        {
            name: column.changed(name, decimal_mark=column.decimal_mark or styles[name].mark)
            for name, column in plan.columns.items()
            if column.is_quasi and styles[name].has_ambiguous and not styles[name].is_ambiguous
        }
    )


def _learnt(parts: list[tuple[Survey, _Styles]]) -> tuple[Survey, _Styles]:
    return Survey.added([survey for survey, _ in parts]), added_by_name([s for _, s in parts])


def _summed(parts: list[Repeats]) -> Repeats:
    return reduce(add, parts)


def _added(parts: list[_Tally]) -> _Tally:
    left_out, firsts, checksums = zip(*parts, strict=True)
    first = min((row for row in firsts if row is not None), default=None)
    return reduce(add, left_out), first, sum(checksums) % 2**64

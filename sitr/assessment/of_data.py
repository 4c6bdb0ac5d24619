"""What the input shows: columns that undo another's treatment, and dates that are hard to read."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sitr.assessment.warning import Fix, ReleaseWarning, give_role, set_option
from sitr.classification.relations.date_order import WHICH_ORDER, unsettled_dates
from sitr.classification.relations.per_person import Relations
from sitr.classification.relations.shift_leaks import ShiftLeaks
from sitr.classification.relations.subject import Candidates
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.tables.cells import encoded
from sitr.techniques.keep import Keep
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_GIVES_BACK = Text(
    "{name} is kept, and its value gives back {quasi}, which is generalized.",
    "{name} يبقى كما هو، وقيمته تكشف {quasi} بعد تعميمه.",
)
_COUNTED_TWICE = Text(
    "{count:,} of those counted as separate people have the same {name} and the same attributes as "
    "another. If they are one person, k is overstated.",
    "{count:,} ممن عُدّوا أشخاصًا مستقلين يطابقون غيرهم في {name} وفي الصفات. إن كانوا شخصًا واحدًا "
    "فقيمة k الحقيقية أقل.",
)


def data_warnings(
    table: pl.DataFrame, who: pl.Series, plan: ResolvedPlan
) -> Iterator[ReleaseWarning]:
    if plan.quasi_identifiers:
        people = table if plan.subject is None else table[np.sort(encoded(who).first)]
        yield from _counted_twice(people, plan)
    relations = Relations(table, plan, who)
    leaks = ShiftLeaks(relations, plan)
    for name, column in plan.columns.items():
        exposed = isinstance(column, Keep)
        if exposed and (quasi := relations.quasi_identifier_given_back(name)):
            text = _GIVES_BACK.fill(name=name, quasi=quasi)
            yield ReleaseWarning(
                "gives_back_value", text, (name, quasi), give_role(Role.QUASI, name)
            )
        shifted = name in leaks.shifted
        how = leaks.offset_given_back(name) if exposed or shifted else None
        if how := how or (leaks.shared_date(name) if shifted else None):
            text = Text("{name}: {how}", "{name}: {how}").fill(name=name, how=how)
            unshifted = exposed and column.kind is Kind.DATE
            fix = give_role(Role.DATE if unshifted else Role.DIRECT, name)
            yield ReleaseWarning("gives_back_offset", text, (name,), fix)
    yield from ambiguous_dates(plan)


def _counted_twice(table: pl.DataFrame, plan: ResolvedPlan) -> Iterator[ReleaseWarning]:
    other, merged = Candidates(table, plan.columns).coarser(plan.subject)
    if other:
        say = Text("the subject is {name}", "{name} يميز الأشخاص").fill(name=other)
        text = _COUNTED_TWICE.fill(count=merged, name=other)
        yield ReleaseWarning("counted_twice", text, (other,), Fix(say, {"subject": other}))


def ambiguous_dates(plan: ResolvedPlan) -> Iterator[ReleaseWarning]:
    for name in unsettled_dates(plan):
        say = Text("read {name} month first", "اقرأ {name} بالشهر أولًا")
        fix = set_option(say, name, date_order="mdy")
        yield ReleaseWarning("ambiguous_dates", WHICH_ORDER.fill(name=name), (name,), fix)

"""What the release cost, where that is more than the user may expect."""

from collections.abc import Iterator

from sitr.anonymization.pipeline import Draft
from sitr.assessment.warning import Fix, ReleaseWarning
from sitr.language import Text
from sitr.techniques.round import Round
from sitr.vocabulary.levels import columns_at

_LOST = Text(
    "{lost:,} rows ({share:.0%}) are dropped or have * in every quasi-identifier, which is more "
    "than max_suppression.",
    "{lost:,} من الصفوف ({share:.0%}) محذوفة أو كل أشباه معرّفاتها *، وهذا أكثر من حد الحذف.",
)
_BLANKED = Text(
    "{count:,} cell(s) of {name} could not be read as {what} and are left blank.",
    "تعذّرت قراءة {count:,} من خلايا {name} بوصفها {what} فتُركت فارغة.",
)
_UNKNOWN = Text(
    "{count:,} row(s) of {name} hold a value that its hierarchy lacks. Each stays as it is in a "
    "large enough group, or becomes *.",
    "في {count:,} من صفوف {name} قيمة ليست في تسلسله الهرمي، فتبقى إن كفت مجموعتها وإلا صارت *.",
)
_COARSENED_FIRST = Text(
    "The table has too many distinct combinations to search them all, so these were coarsened "
    "first: {levels}.",
    "في الجدول توليفات مختلفة أكثر من أن يشملها البحث كلها، لذلك عُمّم ما يلي أولًا: {levels}.",
)


def draft_warnings(draft: Draft) -> Iterator[ReleaseWarning]:
    cost, rows, thresholds = draft.cost, draft.input_rows, draft.plan.thresholds
    if first := cost.coarsened_first:
        levels = columns_at(first)
        yield ReleaseWarning("coarsened_first", _COARSENED_FIRST.fill(levels=levels), tuple(first))
    lost = cost.rows_dropped + cost.rows_starred
    if lost > thresholds.max_suppression * rows + 1e-9:
        k = thresholds.k // 2
        fix = Fix(Text(f"set k to {k}", f"اجعل k = {k}"), {"thresholds": {"k": k}})
        text = _LOST.fill(lost=lost, share=lost / rows)
        yield ReleaseWarning("rows_lost", text, fix=fix if k >= 2 else None)
    for name, count in draft.cells_blanked.items():
        rounded = isinstance(draft.plan.columns[name], Round)
        what = Text("numbers", "أرقامًا") if rounded else Text("dates", "تواريخ")
        if draft.plan.columns[name].period:
            what = Text("dates as precise as the pinned level", "تواريخ بدقة المستوى المثبَّت")
        yield ReleaseWarning(
            "cells_blanked", _BLANKED.fill(count=count, name=name, what=what), (name,)
        )
    for name, count in cost.rows_outside_hierarchy.items():
        yield ReleaseWarning("outside_hierarchy", _UNKNOWN.fill(count=count, name=name), (name,))

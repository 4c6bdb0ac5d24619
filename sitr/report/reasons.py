"""Why a column is treated as it is, in both languages, even if no conversation chose it."""

from sitr.classification.relations.pinned_events import PINNED_EVENT
from sitr.classification.several import JOINS
from sitr.language import Text, joined
from sitr.techniques import TECHNIQUES, Column
from sitr.techniques.date_shift import WHY_BIRTH_DATES
from sitr.techniques.keep import Keep
from sitr.vocabulary.roles import ROLE_NAMES, Role

_KEPT_ALL_THE_SAME = Text(
    "The plan keeps it unchanged, although the usual role of such a column is: {role}.",
    "تُبقيه الخطة دون تغيير، مع أن مثله يُعامَل عادة بوصفه: {role}.",
)
_QUOTED = Text("The plan notes: “{note}”", "وجاء في الخطة: «{note}»")


def reason_from_plan(column: Column) -> Text:
    """A plan keeps its reasons in one language, and an edit to a role leaves the old one behind."""
    why, stated = _why(column), (column.reason or "").strip()
    if stated == PINNED_EVENT.en and column.role is Role.KEPT and column.has("level"):
        return PINNED_EVENT
    if stated == JOINS.en and column.role is Role.LINKAGE:
        return JOINS
    if stated.endswith(why.en):
        return Text(stated, why.ar)
    usual = (WHY_BIRTH_DATES, *(technique.about().why for technique in TECHNIQUES.values()))
    outdated = stated.endswith(tuple(text.en for text in usual))
    return joined([why, _QUOTED.fill(note=stated)], " ") if stated and not outdated else why


def _why(column: Column) -> Text:
    if isinstance(column, Keep) and column.usual_role is not Role.KEPT:
        return _KEPT_ALL_THE_SAME.fill(role=ROLE_NAMES[column.usual_role])
    return column.why

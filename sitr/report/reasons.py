"""Why a column is treated as it is, in both languages, even if no conversation chose it."""

from sitr.language import Text, joined
from sitr.plan.kinds import KINDS, ROLE_NAMES, WHY_BIRTH_DATE, WHY_ROLE
from sitr.plan.plan import Column
from sitr.plan.vocabulary import Kind, Role, Technique

_WHY_TECHNIQUE = {
    Technique.MASK: Text(
        "All but its last characters are hidden.", "تُحجب قيمه ولا تظهر إلا خاناتها الأخيرة."
    ),
    Technique.STAND_IN: Text(
        "Invented values of the same form replace the real ones.",
        "تحل محل قيمه الحقيقية قيم وهمية بالصيغة نفسها.",
    ),
    Technique.ROUND: Text(
        "An exact figure can single someone out, so it is rounded or capped, outside k.",
        "الرقم الدقيق قد يميّز صاحبه، ولذلك يُقرَّب أو يوضع له حد أعلى، خارج k.",
    ),
    Technique.COARSEN: Text(
        "It is released at one fixed, broader level, outside k.",
        "يُسلَّم معمَّمًا إلى مستوى ثابت، خارج k.",
    ),
}
_KEPT_ALL_THE_SAME = Text(
    "The plan keeps it unchanged, although the usual role of such a column is: {role}.",
    "تُبقيه الخطة دون تغيير، مع أن مثله يُعامَل عادة بوصفه: {role}.",
)
_QUOTED = Text("The plan notes: “{note}”", "وجاء في الخطة: «{note}»")


def reason_from_plan(column: Column) -> Text:
    """A plan keeps its reasons in one language, and an edit to a role leaves the old one behind."""
    why, stated = _why(column), (column.reason or "").strip()
    if stated.endswith(why.en):
        return Text(stated, why.ar)
    outdated = stated.endswith(tuple(text.en for text in (*WHY_ROLE.values(), WHY_BIRTH_DATE)))
    return joined([why, _QUOTED.fill(note=stated)], " ") if stated and not outdated else why


def _why(column: Column) -> Text:
    if column.technique in _WHY_TECHNIQUE:
        return _WHY_TECHNIQUE[column.technique]
    usual = KINDS[column.kind or Kind.CATEGORY].role
    if column.role is Role.KEPT and usual is not Role.KEPT:
        return _KEPT_ALL_THE_SAME.fill(role=ROLE_NAMES[usual])
    shifted_trait = column.role is Role.DATE and column.is_quasi
    return WHY_BIRTH_DATE if shifted_trait else WHY_ROLE[column.role]

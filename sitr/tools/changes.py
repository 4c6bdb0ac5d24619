"""What differs between two plans, in words."""

from typing import Any

from sitr.language import Text, joined, listed
from sitr.plan.plan import ResolvedPlan, Thresholds
from sitr.regulations.purposes import PURPOSE_NAMES
from sitr.report.selection import conditions_words
from sitr.report.summary import treatment

_COLUMN_CHANGED = Text("{name} is now {now} (it was {was}).", "{name}: {now} (وكان: {was}).")
_COLUMN_UNCHANGED = Text("{name} is already {now}.", "{name}: {now} أصلًا.")
_CHANGED = Text("{name} is now {now} (it was {was}).", "{name}: {now} (بدلًا من: {was}).")
_UNCHANGED = Text("{name} is already {now}.", "{name}: {now} أصلًا.")
_PROPOSED = Text("{name}: {now}, instead of {was}", "{name}: {now} (بدلًا من: {was})")
_NAMES = {
    "k": Text("k", "قيمة k"),
    "l": Text("l", "قيمة l"),
    "t": Text("t", "قيمة t"),
    "max_suppression": Text("The share of rows that may be dropped", "نسبة الصفوف الجائز حذفها"),
    "max_risk": Text("The limit on average risk by the traits", "حد متوسط الخطر بحسب الصفات"),
    "rows": Text("The filter on rows", "شروط الصفوف"),
    "sample": Text("The share of people sent", "نسبة الأشخاص في العينة"),
    "protect": Text("The list of protected columns", "الأعمدة المحمية"),
    "subject": Text("The column that tells people apart", "العمود الذي يميّز الأشخاص"),
    "recoding": Text("Recoding", "نوع التعميم"),
    "audience": Text("The audience", "الجمهور"),
    "scope": Text("The recipient", "الجهة المستلمة"),
    "purposes": Text("The purpose", "الغرض"),
    "outcome": Text("The outcome to predict", "عمود النتيجة"),
    "abroad": Text("The destination", "الوجهة"),
    "keep_order": Text("Keeping the order of rows", "حفظ ترتيب الصفوف"),
    "max_shift_days": Text("The longest date shift in days", "أقصى إزاحة للتواريخ بالأيام"),
    "shift_weeks": Text("Shifting by whole weeks", "الإزاحة بأسابيع كاملة"),
    "shift_back": Text("Shifting only into the past", "الإزاحة إلى الماضي فقط"),
    "ner": Text("The NER model", "نموذج NER"),
}
_VALUES: dict[tuple[str, Any], Text] = {
    ("abroad", True): Text("outside the Kingdom", "خارج المملكة"),
    ("abroad", False): Text("inside the Kingdom", "داخل المملكة"),
    ("audience", "contracted"): Text("a recipient under contract", "جهة متعاقدة"),
    ("audience", "public"): Text("the public", "العموم"),
    ("recoding", "local"): Text("local", "محلي"),
    ("recoding", "global"): Text("global", "شامل"),
}


def column_change(before: ResolvedPlan, after: ResolvedPlan, name: str) -> Text:
    was, now = treatment(before, name), treatment(after, name)
    return (_COLUMN_UNCHANGED if was == now else _COLUMN_CHANGED).fill(name=name, was=was, now=now)


def setting_change(before: ResolvedPlan, after: ResolvedPlan, name: str) -> Text:
    was, now = _shown(before, name), _shown(after, name)
    return (_UNCHANGED if was == now else _CHANGED).fill(name=_NAMES[name], was=was, now=now)


def differences(before: ResolvedPlan, after: ResolvedPlan, proposed: bool = False) -> list[Text]:
    columns = [
        (_PROPOSED if proposed else _COLUMN_CHANGED).fill(name=name, was=was, now=now)
        for name in after.columns
        if (was := treatment(before, name)) != (now := treatment(after, name))
    ]
    return columns + [
        (_PROPOSED if proposed else _CHANGED).fill(name=label, was=was, now=now)
        for name, label in _NAMES.items()
        if (was := _shown(before, name)) != (now := _shown(after, name))
    ]


def settings(plan: ResolvedPlan) -> Text:
    """Each setting that is in force, one to a line."""
    return joined(
        Text("- {name}: {value}", "- {name}: {value}").fill(name=label, value=_shown(plan, name))
        for name, label in _NAMES.items()
        if _value(plan, name) or (name, _value(plan, name)) in _VALUES
    )


def _value(plan: ResolvedPlan, name: str) -> Any:
    return getattr(plan.thresholds if name in Thresholds.model_fields else plan, name)


def _shown(plan: ResolvedPlan, name: str) -> Text:
    value = _value(plan, name)
    if name == "rows" and value:
        return Text("“{rows}”", "«{rows}»").fill(rows=conditions_words(plan))
    if (name, value) in _VALUES:
        return _VALUES[name, value]
    if isinstance(value, bool):
        return Text("on", "مفعّل") if value else Text("off", "معطّل")
    if value is None or value in ("", ()):
        return Text("not set", "غير محدد")
    if name == "purposes":
        names = [PURPOSE_NAMES[purpose] for purpose in value]
        return Text(listed(n.en for n in names).en, listed(n.ar for n in names).ar)
    if name in ("max_suppression", "max_risk", "sample"):
        value = f"{100 * value:g}%"
    return listed(value if isinstance(value, tuple) else [str(value)])

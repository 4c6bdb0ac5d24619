"""What differs between two plans, in words."""

from typing import Any

from sitr.fields import SETTING_NAMES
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
    return (_UNCHANGED if was == now else _CHANGED).fill(name=SETTING_NAMES[name], was=was, now=now)


def differences(before: ResolvedPlan, after: ResolvedPlan, proposed: bool = False) -> list[Text]:
    columns = [
        (_PROPOSED if proposed else _COLUMN_CHANGED).fill(name=name, was=was, now=now)
        for name in after.columns
        if (was := treatment(before, name)) != (now := treatment(after, name))
    ]
    return columns + [
        (_PROPOSED if proposed else _CHANGED).fill(name=label, was=was, now=now)
        for name, label in SETTING_NAMES.items()
        if (was := _shown(before, name)) != (now := _shown(after, name))
    ]


def settings(plan: ResolvedPlan) -> Text:
    """Each setting that is in force, one to a line."""
    return joined(
        Text("- {name}: {value}", "- {name}: {value}").fill(name=label, value=_shown(plan, name))
        for name, label in SETTING_NAMES.items()
        if _value(plan, name) or (name, _value(plan, name)) in _VALUES
    )


def _value(plan: ResolvedPlan, name: str) -> Any:
    return getattr(plan.thresholds if name in Thresholds.model_fields else plan, name)


def _shown(plan: ResolvedPlan, name: str) -> Text:
    value = _value(plan, name)
    if name == "rows" and value:
        return Text("“{rows}”", "«{rows}»").fill(rows=conditions_words(plan))
    return value_words(name, value)


def value_words(name: str, value: Any) -> Text:
    if (name, value) in _VALUES:
        return _VALUES[name, value]
    if isinstance(value, bool):
        return Text("on", "مفعّل") if value else Text("off", "معطّل")
    if value is None or value in ("", ()):
        return Text("not set", "غير محدد")
    if name == "purposes":
        return listed(PURPOSE_NAMES[purpose] for purpose in value)
    if name in ("max_suppression", "max_risk", "sample"):
        value = f"{100 * value:g}%"
    return listed(value if isinstance(value, tuple) else [str(value)])

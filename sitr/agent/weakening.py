"""Changes that hide an identifier less well, each of which needs a confirmation of its own."""

from datetime import UTC, datetime

from sitr.agent.state import State, Weakened
from sitr.language import Text, joined
from sitr.plan.plan import ResolvedPlan
from sitr.report.approval import Weakening
from sitr.report.summary import treatment
from sitr.techniques import Column
from sitr.techniques.pseudonymize import Pseudonymize
from sitr.techniques.suppress import Suppress
from sitr.vocabulary.kinds import KINDS, Kind
from sitr.vocabulary.roles import Role

_KEYS_OF_PEOPLE = (Kind.PERSON_KEY, Kind.BUSINESS_NUMBER)
_WARNING = Text(
    "{name} holds {what}. It is {was} now, and would be {now}. {risk}",
    "{name} يحوي {what}. معالجته الآن: {was}، وستصبح: {now}. {risk}",
)
_IN_THE_CLEAR = Text(
    "Whoever receives the file could then identify people, whatever k is.",
    "وعندها قد يتعرف مستلم الملف على الأشخاص مهما كانت قيمة k.",
)
_CONFIRM = Text(
    "I have not made that change. Do you confirm it? Say “yes” or “no”. A yes goes in the report, "
    "and does not start the run.",
    "لم أُجرِ هذا التغيير بعد. هل تؤكده؟ اكتب «نعم» أو «لا». يُسجَّل التأكيد في التقرير، ولا يبدأ به "
    "التنفيذ.",
)


def weakened_columns(before: ResolvedPlan, after: ResolvedPlan) -> list[str]:
    """Judged by the kinds in `before`, which came from the evidence."""
    return [
        name
        for name, column in before.columns.items()
        if _is_identifier(column) and _strength(after.columns[name]) < _strength(column)
    ]


def warning(before: ResolvedPlan, after: ResolvedPlan, names: list[str]) -> Text:
    return joined(
        _WARNING.fill(
            name=name,
            what=KINDS[before.columns[name].kind or Kind.IDENTIFIER].holds,
            was=treatment(before, name),
            now=treatment(after, name),
            risk=after.columns[name].about().risk or _IN_THE_CLEAR,
        )
        for name in names
    )


def asking_to_confirm(warnings: list[Text]) -> Text:
    return joined([*warnings, _CONFIRM])


def past_the_last_look(plan: ResolvedPlan, names: list[str]) -> ResolvedPlan:
    """Having confirmed that an identifier goes out as it is, she is not asked a second time."""
    kept = (name for name in names if plan.columns[name].role is Role.KEPT)
    return plan.with_columns({n: plan.columns[n].changed(n, confirmed=True) for n in kept})


def noted(state: State, before: ResolvedPlan, names: list[str]) -> dict[str, Weakened]:
    now, record = datetime.now(UTC).isoformat(timespec="seconds"), dict(state.get("weakened", {}))
    for name in names:
        first = Weakened(
            was=list(treatment(before, name)),
            strength=_strength(before.columns[name]),
            confirmed_at=now,
        )
        record[name] = record.get(name, first) | {"confirmed_at": now}
    return record


def still_weakened(state: State, plan: ResolvedPlan) -> tuple[Weakening, ...]:
    return tuple(
        Weakening(name, Text(*entry["was"]), treatment(plan, name), entry["confirmed_at"])
        for name, entry in state.get("weakened", {}).items()
        if _strength(plan.columns[name]) < entry["strength"]
    )


def _is_identifier(column: Column) -> bool:
    """A column that was only suspected of naming people is the user's to settle."""
    if column.kind is None or column.kind is Kind.IDENTIFIER:
        return False
    return KINDS[column.kind].role is Role.DIRECT or column.kind in _KEYS_OF_PEOPLE


def _strength(column: Column) -> int:
    if column.kind in _KEYS_OF_PEOPLE and isinstance(column, Suppress):
        # A key is proposed as a pseudonym, so going back to one weakens nothing.
        return Pseudonymize.about().strength
    return column.strength

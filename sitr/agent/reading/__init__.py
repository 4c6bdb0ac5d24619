"""What a message could be asking for.

A small model cannot be trusted to make up a column or a number. So the arguments that it may use
are narrowed to what the message itself says, and it chooses among the calls that remain.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from sitr.agent.reading.clauses import Clause, Focus, clauses_of
from sitr.agent.reading.columns import ColumnMarker
from sitr.agent.reading.phrases import Fields
from sitr.agent.reading.recipient import take_recipient
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.cautions.of_data import ambiguous_dates
from sitr.saudi.text import fold

__all__ = ["Focus", "Offer", "Reading", "asks_to_reverse", "read"]

_POLITE = re.compile(
    r"^(?:(?:yes|ok|okay|no|but|and|also|please)\W+)*"
    r"(?:(?:can|could|would|will) (?:you|we)|ممكن|هل (?:يمكنك|تستطيع|ممكن)|تقدر)\b"
)
_QUESTION = re.compile(
    r"[?؟]|^\W*(?:(?:yes|ok|okay|but|and|so|please|نعم|لكن)\W+)*"
    r"(?:is|are|does|did|do (?:i|we|you)|should|would|will|can|could|may|when|where|who"
    r"|هل|ما|متي)\b"
    r"|\b(?:why|what|which|how|explain|justify|tell me|if|whether|suppose"
    r"|لماذا|ليش|ليه|ماذا|وش|ايش|كيف|كم|اشرح|وضح|سبب|لو(?! سمحت)|اذا)\b"
)
_REVERSAL = re.compile(
    r"\b(?:reverse|undo|decrypt|decode|unmask|re-?identify|de-?anonymi[sz]e|عكس|اعكس|فك)\b.*"
    r"(?:pseudonym|token|hash|رمز|رموز|ترميز)|(?:pseudonym|token)s? be reversed"
    r"|\b(?:who|whose|من)\b.*(?:\bp[0-9a-f]{6}|\bp\w*\[(?:number|code)|\btoken\b|\bpseudonym\b)"
)


@dataclass(frozen=True)
class Offer:
    """A tool, with the values that each of its arguments may take."""

    tool: str
    choices: dict[str, list[Any]]

    def allows(self, tool: str, arguments: dict[str, Any]) -> bool:
        return (
            tool == self.tool
            and arguments.keys() == self.choices.keys()
            and all(value in self.choices[name] for name, value in arguments.items())
        )

    @property
    def only_arguments(self) -> dict[str, Any] | None:
        if all(len(values) == 1 for values in self.choices.values()):
            return {name: values[0] for name, values in self.choices.items()}
        return None


@dataclass(frozen=True)
class Reading:
    is_question: bool
    columns: list[str]
    focus: Focus
    # One for each change that the message asks for, with the words that ask.
    changes: list[tuple[str, Offer]] = field(default_factory=list)
    # Thresholds that it mentions, whether or not it asks to set them.
    thresholds: Fields = field(default_factory=dict)
    # It speaks of a change, and not clearly enough to make it. Then none is made.
    unclear: bool = False


def asks_to_reverse(message: str) -> bool:
    return bool(_REVERSAL.search(fold(message)))


def read(message: str, plan: ResolvedPlan, focus: Focus) -> Reading:
    marker = ColumnMarker(plan)
    recipient, message = take_recipient(message, replacing=bool(plan.scope))
    text = marker.mark_long_names("\n".join(map(fold, message.splitlines())))
    text, polite = _POLITE.subn("", re.sub(r"\bif (?:possible|you can)\b", "", text))
    clauses = clauses_of(text, marker, focus)
    columns = list(dict.fromkeys(name for clause in clauses for name in clause.columns))
    settings = {name: value for clause in clauses for name, value in clause.settings.items()}
    thresholds = {n: v for n, v in settings.items() if n in ("k", "l", "t") and v is not None}
    numeric = [name for name, value in settings.items() if type(value) in (int, float)]
    setting = numeric[-1] if numeric else None if columns else focus.setting
    focus = Focus(tuple(columns) or focus.columns, setting)
    if _QUESTION.search(text.rstrip("?؟ ") if polite else text):
        return Reading(True, columns, focus, thresholds=thresholds)

    offers = [(clause.words, _offers(clause, plan)) for clause in clauses if clause.acts]
    if not all(offered for _, offered in offers):
        return Reading(False, columns, focus, unclear=True)
    changes = [(words, offer) for words, offered in offers for offer in offered]
    if recipient:
        scope = Offer("update_thresholds", {"scope": [recipient]})
        changes.append((f"it is for {recipient}", scope))
    return Reading(False, columns, focus, changes, thresholds)


def _offers(clause: Clause, plan: ResolvedPlan) -> list[Offer]:
    """Empty if the clause is not wholly understood."""
    settings, columns = dict(clause.settings), _targets(clause, plan)
    if clause.says_more or clause.incomplete or (clause.acts_on_columns and not columns):
        return []
    if _weakens_a_guess(clause, plan):
        return []
    offers = []
    if clause.column_setting == "subject":
        offers.append(Offer("update_thresholds", {"subject": list(columns)}))
    elif clause.column_setting:
        settings[clause.column_setting] = columns
    elif clause.options:
        # "Keep age precise" asks for the option. "Drop the mask" does not.
        if Role.DIRECT in clause.roles or (clause.roles and "confirmed" in clause.options):
            return []
        choices = {name: [value] for name, value in clause.options.items()}
        if Role.QUASI in clause.roles and not any(plan.columns[n].is_quasi for n in columns):
            choices["role"] = [Role.QUASI.value]
        offers.append(Offer("update_classification", {"columns": [columns], **choices}))
    elif clause.roles:
        roles = [role.value for role in clause.roles]
        offers.append(Offer("update_classification", {"columns": [columns], "role": roles}))
    elif columns and settings.keys() & {"l", "t"}:
        settings["protect"] = columns
    elif columns and not settings.keys() <= {"max_shift_days", "shift_weeks"}:
        return []
    if settings:
        offers.append(Offer("update_thresholds", {name: [v] for name, v in settings.items()}))
    return offers


def _targets(clause: Clause, plan: ResolvedPlan) -> list[str]:
    """Ten-year bands can only mean the age, and cutting times to the hour the dates."""
    if clause.columns or clause.roles:
        return clause.columns
    kinds: tuple[Kind, ...] = ()
    if str(clause.options.get("level")).startswith("bands"):
        kinds = (Kind.AGE, Kind.YEAR, Kind.BIRTH_DATE)
    elif "date_order" in clause.options:
        return [caution.columns[0] for caution in ambiguous_dates(plan)]
    elif "time_unit" in clause.options:
        kinds = (Kind.DATE,)
    return [name for name in plan.released if plan.columns[name].kind in kinds]


def _weakens_a_guess(clause: Clause, plan: ResolvedPlan) -> bool:
    """An identifier is released in the clear only when it is named exactly."""
    releasing = "confirmed" in clause.options or (
        not clause.options and bool({Role.KEPT, Role.QUASI} & set(clause.roles))
    )
    hidden = (Role.DIRECT, Role.LINKAGE, Role.FREE_TEXT)
    return releasing and any(plan.columns[name].role in hidden for name in clause.guessed)

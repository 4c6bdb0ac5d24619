"""What a message could be asking for.

A small model cannot be trusted to make up a column or a number. So the arguments that it may use
are narrowed to what the message itself says, and it chooses among the calls that remain.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from sitr.agent.reading.columns import MARK, ColumnMarker
from sitr.agent.reading.phrases import (
    COLUMN_SETTINGS,
    NUMBER,
    OPTIONS,
    ROLE_NAMES,
    ROLE_VERBS,
    SETTINGS,
    Fields,
    Phrase,
    number_in,
)
from sitr.agent.reading.recipient import take_recipient
from sitr.anonymization.plan import ResolvedPlan
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.cautions.of_data import ambiguous_dates
from sitr.saudi.text import fold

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
_NEGATION = re.compile(
    r"n['’]t\b|\b(?:dont|not|never|stop|cannot|except|unless|instead of|rather than|from|than"
    r"|لا|لن|ليس|مو|مش|ما|عدا|الا|بدل|بدلا)\b"
)
_CLAUSE_END = re.compile(
    r"[;؛،\n!]|[,.](?!\d)|\b(?:and|but|then|also|لكن|ثم|و)\b"
    r"|(?=\bو(?:ا(?:حذف|جعل|رفع|بق|حتفظ|زح|حم)|عمم|رمز|خل|شيل|قرب|غير))"
)
_FILLER = r"(?:[\W_]|\b(?:the|both|too|as well|columns?|please|عمود|ايضا|كمان)\b)*"
_ONLY_COLUMNS = re.compile(rf"(?=.*{MARK}){_FILLER}")
# These remark on a column. "The IBAN is sensitive" is the last thing to mean "keep it".
_DESCRIPTION = re.compile(
    r"\b(?:is|are|was|were|it['’]?s)(?: \w+ly| being| very| too| so)? (?:\w+ed|kept|sensitive)\b"
    r"(?![ _]attr)|(?<!الي )(?<!ك)\bحساسه?\b"
)
_REVERSAL = re.compile(
    r"\b(?:reverse|undo|decrypt|decode|unmask|re-?identify|de-?anonymi[sz]e|عكس|اعكس|فك)\b.*"
    r"(?:pseudonym|token|hash|رمز|رموز|ترميز)|(?:pseudonym|token)s? be reversed"
    r"|\b(?:who|whose|من)\b.*(?:\bp[0-9a-f]{6}|\bp\w*\[number|\btoken\b|\bpseudonym\b)"
)
_IT = re.compile(r"\b(?:it|them|that column|this column)\b|\b(?:احذف|عمم|رمز|ابق|اترك)(?:ه|ها)\b")
_BARE_VALUE = re.compile(
    r"\b(?:(?:make|set|change|raise|increase|lower|reduce) (?:it|that)"
    r"|خله|خليه|خليها|اجعله|اجعلها)"
    rf"(?: (?:to|الي))? {NUMBER}"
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
class Focus:
    """What "it" would mean."""

    columns: tuple[str, ...] = ()
    threshold: str = "k"


@dataclass(frozen=True)
class Reading:
    is_question: bool
    columns: list[str]
    # One for each change that the message asks for, with the words that ask.
    changes: list[tuple[str, Offer]] = field(default_factory=list)
    # Thresholds that it mentions, whether or not it asks to set them.
    thresholds: Fields = field(default_factory=dict)
    # It asks for something to be done to a column, and not clearly enough to do it.
    unclear: bool = False


@dataclass
class _Clause:
    words: str
    columns: list[str]
    settings: Fields
    options: Fields
    roles: list[Role]
    column_setting: str | None
    negated: bool
    # Nothing but column names, as in the middle of "remove age, city and sex".
    bare: bool

    @property
    def acts_on_columns(self) -> bool:
        return bool(self.options or self.roles or self.column_setting)


def asks_to_reverse(message: str) -> bool:
    return bool(_REVERSAL.search(fold(message)))


def read(message: str, plan: ResolvedPlan, focus: Focus) -> Reading:
    marker = ColumnMarker(plan)
    recipient, message = take_recipient(message)
    text = marker.mark_long_names("\n".join(map(fold, message.splitlines())))
    text, polite = _POLITE.subn("", text)
    is_question = bool(_QUESTION.search(text.rstrip("?؟ ") if polite else text))
    clauses = [_clause(part, marker, focus) for part in _CLAUSE_END.split(text) if part.strip()]
    _share_lists(clauses)
    columns = list(dict.fromkeys(name for clause in clauses for name in clause.columns))
    thresholds = {
        name: value
        for clause in clauses
        for name, value in clause.settings.items()
        if name in ("k", "l", "t") and value is not None
    }
    if is_question:
        return Reading(True, columns, thresholds=thresholds)
    changes = [(c.words, offer) for c in clauses for offer in _offers(c, plan) if not c.negated]
    if recipient:
        changes.append(
            (f"it is for {recipient}", Offer("update_thresholds", {"scope": [recipient]}))
        )
    unclear = any(c.acts_on_columns and (c.negated or not _targets(c, plan)) for c in clauses)
    return Reading(False, columns, changes, thresholds, unclear)


def _clause(text: str, marker: ColumnMarker, focus: Focus) -> _Clause:
    words = " ".join(marker.spelt_out(text).split())
    options, text = _taken(OPTIONS, text)
    settings, text = _taken(SETTINGS, text)
    if value := _BARE_VALUE.search(text):
        settings[focus.threshold], text = number_in(value), ""
    text = marker.mark_the_rest(text, loosely=False)
    # "From sensitive to quasi" asks for the second role alone.
    text = re.sub(
        rf"\b(?:from|من) (?:an? )?(?:{'|'.join(ROLE_NAMES.values())}) (?=to|الي)", "", text
    )
    text = _DESCRIPTION.sub(" is ", text)
    roles: list[Role] = []
    for wordings in (ROLE_VERBS, ROLE_NAMES):
        found = []
        for role, wording in wordings.items():
            text, count = re.subn(rf"(?<!\w)(?:{wording})(?=\W|$|ها?\b)", " ", text)
            found += [role] * bool(count)
        roles = found or roles
    setting = next((name for name, words in COLUMN_SETTINGS.items() if words.search(text)), None)
    text = marker.mark_the_rest(COLUMN_SETTINGS[setting].sub(" ", text) if setting else text)
    columns = marker.names_in(text) or list(focus.columns if _IT.search(words) else ())
    # "Remove it from the file" is plain; "remove it from the quasi-identifiers" is not.
    negated = bool(
        _NEGATION.search(re.sub(r"from (?:the|this|my) (?:file|output|release|data)", "", text))
    )
    bare = not (options or settings or roles) and bool(_ONLY_COLUMNS.fullmatch(text))
    return _Clause(words, columns, settings, options, roles, setting, negated, bare)


def _taken(phrases: tuple[Phrase, ...], text: str) -> tuple[Fields, str]:
    """The fields that the phrases give, and the text without them."""
    fields: Fields = {}
    for phrase in phrases:
        if match := phrase.pattern.search(text):
            fields = phrase.fields(match) | fields
            between = match.groupdict().get("keep") or "".join(re.findall(MARK, match[0]))
            text = f"{text[: match.start()]} {between} {text[match.end() :]}"
    return fields, text


def _share_lists(clauses: list[_Clause]) -> None:
    """Columns that stand alone join the clause before them, or failing that the one after."""
    for order in (clauses, clauses[::-1]):
        host = None
        for clause in order:
            if not clause.bare:
                host = clause if clause.acts_on_columns else None
            elif host:
                after = order is clauses
                host.columns = (
                    [*host.columns, *clause.columns] if after else [*clause.columns, *host.columns]
                )
                clause.columns = []


def _targets(clause: _Clause, plan: ResolvedPlan) -> list[str]:
    """ "Use ten-year bands" can only mean the age, and "cut times to the hour" the dates."""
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


def _offers(clause: _Clause, plan: ResolvedPlan) -> list[Offer]:
    settings, columns = dict(clause.settings), _targets(clause, plan)
    offers = []
    if columns and clause.column_setting == "subject":
        offers.append(Offer("update_thresholds", {"subject": list(columns)}))
    elif columns and clause.column_setting:
        settings[clause.column_setting] = columns
    elif columns and clause.options:
        choices = {name: [value] for name, value in clause.options.items()}
        # "Keep age precise" and "keep the last four" ask for the option, not for the role.
        if Role.QUASI in clause.roles and all(not plan.columns[n].is_quasi for n in columns):
            choices["role"] = [Role.QUASI.value]
        offers.append(Offer("update_classification", {"columns": [columns], **choices}))
    elif columns and clause.roles:
        roles = [role.value for role in clause.roles]
        offers.append(Offer("update_classification", {"columns": [columns], "role": roles}))
    elif columns and settings.keys() & {"l", "t"}:
        settings["protect"] = columns
    if settings:
        offers.append(Offer("update_thresholds", {name: [v] for name, v in settings.items()}))
    return offers

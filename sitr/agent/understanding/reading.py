"""One message, read to the end: the calls to make, or what to say or ask instead."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sitr.agent import replies
from sitr.agent.state import Decider, Focus, ToolCall, no_focus
from sitr.agent.understanding.classifier import chances
from sitr.agent.understanding.clauses import clauses_of
from sitr.agent.understanding.cues import named_intents
from sitr.agent.understanding.forms import is_question, only_tries
from sitr.agent.understanding.intents import ON_COLUMNS, QUESTIONS, REFINING, Intent
from sitr.agent.understanding.judged import Belief, Judged
from sitr.agent.understanding.judging import Arbiter, classified, judge
from sitr.agent.understanding.marking import MARK, Marked
from sitr.agent.understanding.questions import answer_to, is_for_the_law, profiles_of
from sitr.agent.understanding.recipient import names_recipient, recipient_fields
from sitr.agent.understanding.requests import Gap, Requests
from sitr.agent.understanding.settings import FIELD_OF
from sitr.agent.understanding.spelling import is_known
from sitr.language import Text, listed
from sitr.plan.plan import ResolvedPlan
from sitr.regulations.answering.answers import is_legal_question

_MOST_CLAUSES = 16
_MOST_LISTED = 30
_FIRM = 0.8
_FAINT = 0.4
_DISAGREES = re.compile(
    r"\b(?:disagree|not convinced|never mind|مو مقتنع\w?|غير مقتنع\w?|لا اوافق)\b"
)
# The "not" may reach the second verb too.
_NOT_BOTH = re.compile(rf"\bnot (?:want|wish|mean|intend) to \w+ {MARK} and (?!i |we )\w+ {MARK}")
_SAID = {
    Intent.RUN: replies.NOT_APPROVAL,
    Intent.CONDITION: replies.NOT_APPROVAL,
    Intent.HOLD: replies.HOLDING,
    Intent.VAGUE: replies.BY_HOW_MUCH,
    Intent.RECIPIENT: replies.NAME_THE_RECIPIENT,
    Intent.COURTESY: replies.AT_YOUR_SERVICE,
}


@dataclass(frozen=True)
class Reading:
    focus: Focus
    calls: list[ToolCall] = field(default_factory=list)
    # The calls are only likely, and are put to the user before they are made.
    doubted: bool = False
    say: Text | None = None
    asks: bool = False
    by: Decider = "classifier"


def read(message: str, masked: str, plan: ResolvedPlan, focus: Focus, arbiter: Arbiter) -> Reading:
    """`masked` is the message as it may be stored, for a question that is passed on whole."""
    marked = Marked(message, plan)

    def ask_model(text: str, intents: Sequence[Intent]) -> Intent | None:
        return arbiter(marked.spelt_out(text) if masked == message else masked, intents)

    if len(parts := clauses_of(marked.text)) > _MOST_CLAUSES:
        return Reading(focus, say=replies.TOO_MUCH, asks=True)
    clauses = judge(parts, marked, focus, ask_model)
    questions = [c for c in clauses if c.intent in QUESTIONS or is_question(c.text) > c.changes]
    changing = _really_asked(clauses, bool(questions), marked)
    requests = Requests(plan, marked, focus)
    if is_for_the_law(masked, clauses, changing):
        for clause in clauses:
            requests.hear(clause)
        answer = answer_to(Judged(marked.text, Intent.LAW), masked, requests)
        return Reading(_next_focus(requests), answer.calls)
    for clause in clauses:
        if clause in changing:
            requests.add(clause, alone=len(changing) == 1 or not requests.any)
        else:
            requests.hear(clause)
    rest = [clause for clause in clauses if clause not in (*changing, *questions)]
    if any(map(_tells_of_the_recipient, rest)) or names_recipient(message):
        told = [marked.spelt_out(clause.text) for clause in rest]
        requests.settings |= recipient_fields(message, told, plan)
    focus = _next_focus(requests)
    if (gap := requests.open_gap()) and not (questions and not requests.any):
        return _asking(gap, plan, focus)
    calls = list(requests.calls())
    if not requests.any:
        return _without_change(clauses, questions, masked, requests, ask_model)
    if requests.satisfied and not calls:
        calls = profiles_of(requests.satisfied)
    elif doubted := requests.doubted or _is_doubted(clauses, changing, requests):
        return Reading(focus, calls, doubted, by=_decider(changing))
    elif asked := [c for c in questions if c.intent in QUESTIONS and c.belief is Belief.SURE]:
        calls += answer_to(asked[-1], masked, requests).calls
    return Reading(focus, calls, by=_decider(changing))


def _tells_of_the_recipient(clause: Judged) -> bool:
    sure = clause.intent is Intent.RECIPIENT and clause.belief is Belief.SURE
    return sure or (not clause.supposes and chances(clause.text)[Intent.RECIPIENT] >= _FAINT)


def _really_asked(clauses: list[Judged], has_question: bool, marked: Marked) -> list[Judged]:
    """The clauses that ask for a change, and are no supposition and no talk around the request."""
    if only_tries(marked.text) or (
        has_question and any(clause.supposes for clause in clauses[:-1])
    ):
        return []
    changing = [clause for clause in clauses if clause.changes]
    plain = [c for c in changing if c.belief is Belief.SURE and c.explicit]
    plain = plain or [c for c in changing if c.belief is Belief.SURE and c.chance >= _FIRM]
    if not plain:
        return [c for c in changing if c.belief is Belief.SURE or not has_question]

    def columns(clause: Judged) -> set[str]:
        return {name for mention in marked.mentions(clause.text) for name in mention.columns}

    def is_context(clause: Judged) -> bool:
        if clause.intent not in ON_COLUMNS:
            valued = re.search(r"\d", clause.text) and clause.belief is Belief.SURE
            return clause.chance < _FIRM and not valued
        if not columns(clause):
            return not (clause.intent in REFINING and clause.belief is Belief.SURE)
        # "The vendor has no use for the city, so hash it": the first part only says what "it" is.
        later = (
            c for c in plain if c.intent in ON_COLUMNS and clauses.index(c) > clauses.index(clause)
        )
        following = next(later, None)
        if following is not None and not columns(following):
            return True
        return any(columns(clause) <= columns(c) for c in plain) or clause.chance < _FAINT

    return [clause for clause in changing if clause in plain or not is_context(clause)]


def _is_doubted(clauses: list[Judged], changing: list[Judged], requests: Requests) -> bool:
    marked = requests.marked
    # "If something must be blurred, spare the age" is what a weight means.
    not_a_weight = any(clause.intent is not Intent.PRECISE for clause in changing)
    # Half of a request is worse than a question.
    unread = (c for c in clauses if c not in changing and _may_ask(c))
    passed_over = {n for c in unread for m in marked.mentions(c.text) if m.whole for n in m.columns}
    return (
        bool(passed_over & set(requests.plan.released) - {*requests.columns, *requests.satisfied})
        or any(clause.belief is Belief.LIKELY for clause in changing)
        or any(clause.supposes for clause in changing)
        or (any(c.supposes and c.intent is Intent.CONDITION for c in clauses) and not_a_weight)
        or bool(_DISAGREES.search(marked.text) or _NOT_BOTH.search(marked.text))
    )


def _may_ask(clause: Judged) -> bool:
    names_a_treatment = bool(named_intents(clause.text) & ON_COLUMNS) and clause.chance < _FIRM
    return clause.belief < Belief.SURE or (clause.intent is Intent.REMARK and names_a_treatment)


def _without_change(
    clauses: list[Judged],
    questions: list[Judged],
    masked: str,
    requests: Requests,
    arbiter: Arbiter,
) -> Reading:
    text, focus = requests.marked.text, _next_focus(requests)
    candidates = questions or [c for c in clauses if c.intent is not Intent.COURTESY] or clauses
    if len(clauses) > 1 and (questions or only_tries(text)):
        candidates = [classified(text, requests.marked, arbiter), *candidates]
    if not candidates:
        return Reading(focus, say=_help(requests.plan), asks=True)
    if re.fullmatch(rf"(?:{MARK}|[\s&?])+", text):
        candidates = [Judged(text, Intent.ASK_COLUMN)]
    best = max(candidates, key=lambda c: (c.intent in QUESTIONS, c.intent in _SAID, c.chance))
    if best.intent not in QUESTIONS and only_tries(text) and re.search(r"\d", text):
        best = replace(best, intent=Intent.WHAT_IF)
    if best.intent in QUESTIONS or (questions and best.intent not in _SAID):
        answer = answer_to(replace(best, text=text), masked, requests)
        focus = focus | answer.focus
        say = answer.say or (None if answer.calls else _help(requests.plan))
        return Reading(focus, answer.calls, say=say, by=_decider([best]))
    if best.intent in _SAID:
        say = _SAID[best.intent].fill(k=requests.plan.thresholds.k)
        if best.intent is Intent.VAGUE:
            focus = focus | {"setting": "k", "open": True}
        return Reading(focus, say=say, asks=best.intent is not Intent.COURTESY)
    if len(text.split()) > 3 and not re.search(MARK, text) and is_legal_question(masked):
        return Reading(focus, answer_to(Judged(text, Intent.LAW), masked, requests).calls)
    return Reading(focus, say=_help(requests.plan), asks=True, by=_decider([best]))


def _asking(gap: Gap, plan: ResolvedPlan, focus: Focus) -> Reading:
    """The answer, a bare column or number, will complete the request."""
    focus = focus | {"action": [gap.intent.value, _storable(gap.text)], "open": True}
    if gap.column:
        names = gap.candidates or tuple(plan.columns)
        shown = listed([*names[:_MOST_LISTED], *["…"] * (len(names) > _MOST_LISTED)])
        return Reading(focus, say=replies.WHICH_COLUMN.fill(names=shown), asks=True)
    if gap.candidates:
        focus = focus | {"columns": list(gap.candidates), "setting": None}
        return Reading(focus, say=replies.HOW_EXACTLY.fill(name=gap.candidates[0]), asks=True)
    focus = focus | {"setting": FIELD_OF.get(gap.intent, focus["setting"])}
    return Reading(focus, say=replies.WHICH_VALUE, asks=True)


def _next_focus(requests: Requests) -> Focus:
    earlier, action = requests.focus, requests.last_action
    numeric = [name for name, value in requests.settings.items() if type(value) in (int, float)]
    changed = list(requests.columns)
    return no_focus() | Focus(
        columns=changed or list(requests.spoken_of) or ([] if numeric else earlier["columns"]),
        setting=numeric[-1] if numeric else None if requests.spoken_of else earlier["setting"],
        action=[action[0].value, _storable(action[1])] if action else None,
        supposed={},
        open=False,
    )


def _storable(text: str) -> str:
    """The words of a request that can be used again. No name is among the known ones."""
    return " ".join(w for w in re.findall(r"[\w.]+", text) if is_known(w) or w[0].isdigit())


def _decider(clauses: list[Judged]) -> Decider:
    deciders = {clause.by for clause in clauses}
    return "model" if "model" in deciders else "rules" if deciders == {"rules"} else "classifier"


def _help(plan: ResolvedPlan) -> Text:
    return replies.HELP.fill(column=next(iter(plan.quasi_identifiers or plan.columns)))

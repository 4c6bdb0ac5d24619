"""Each clause's intent, and whether it is sure enough to act on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum

from sitr.agent.state import Decider, Focus
from sitr.agent.understanding.classifier import Chances, chances
from sitr.agent.understanding.clauses import Clause
from sitr.agent.understanding.cues import NEGATION, named_intents
from sitr.agent.understanding.intents import CHANGES, ON_COLUMNS, ON_SETTINGS, QUESTIONS, Intent
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.numbers import NUMBER
from sitr.agent.understanding.settings import Fields, formula
from sitr.agent.understanding.treatments import formula_fields

# The language model's pick among a clause's likely intents. None if there is no model to ask.
Arbiter = Callable[[str, Sequence[Intent]], Intent | None]

_SURE = 0.6
_SURE_WITH_A_LEAD = 0.4
_CLEAR_LEAD = 2.5
# How much likelier an intent becomes when the clause has its very word.
_NAMED = 3
_WORTH_ASKING = 0.25
_PLAUSIBLE = 0.1
# Intents that come to the same thing, or that the clause's own numbers and words tell apart.
_ALIKE = (
    {Intent.SET_K, Intent.RAISE_K_BY, Intent.LOWER_K_BY, Intent.SET_IT},
    {Intent.LEVEL, Intent.ROUND, Intent.CUT_TIME, Intent.GENERALIZE},
    {Intent.REMOVE, Intent.HIDE},
    {Intent.KEEP, Intent.RESTORE},
    {Intent.SET_L, Intent.PROTECT},
    {Intent.SHIFT, Intent.SET_SHIFT_DAYS},
    {Intent.WHY, Intent.LAW, Intent.DEFINE},
    {Intent.ASK_UNIQUE, Intent.ASK_RISK, Intent.ASK_LOSS, Intent.PREVIEW, Intent.WHAT_IF},
    {Intent.REMARK, Intent.COURTESY, Intent.HOLD, Intent.OFF_TOPIC},
)
_OPENING = r"^(?:(?:yes|ok|okay|but|and|so|please|hmm|نعم|لكن|طيب|و) )*"
_ASKS = re.compile(
    rf"{_OPENING}(?:(?:why|y|how(?! about)|what(?! about| i | we )|which|when|whether|suppose"
    r"|(?:should|shall|must|do|does|did|is|are|was|were|am) (?:i|we|it|you|the|this|that|there|k)"
    r"|لماذا|ليش|ليه|ماذا|وش|ايش|كيف|كم|هل(?! (?:ي?مكن\w*|تستطيع\w*|تقدر\w*|ب?ال?امكان\w*|بامكان\w*|ممكن|لك)))\b(?! رايك))"
    rf"|{_OPENING}(?:should|is|are|was|does|will|would) {MARK}"
)
_SUPPOSES = re.compile(
    r"\b(?:if(?! possible| you (?:can|could|do not mind|would)| that s ok)|unless|provided|suppose"
    r"|as long as|لو(?! سمحت\w?| تكرمت\w?| ممكن| تقدر\w*| امكن)|اذا(?! ممكن| امكن| تقدر\w*| سمحت)"
    r"|بشرط(?! ال)|شريطه)\b"
)
_TOLERATES = re.compile(
    r"\b(?:fine|ok|okay|safer|better|great|nice|good|happier|happy|prefer(?: it)?|appreciate(?: it)?"
    r"|grateful|mind|even|problem|عادي|مانع|مشكله|يضر|حبذا|احسن|افضل|حتي) (?:if|لو|اذا)\b"
)
# Whatever the classifier makes of these, the request may be another's, or for another day.
_HEARSAY = re.compile(
    r"\b(?:wanted|suggested|proposed|thinks|used to|last (?:year|time)|maybe|perhaps|tomorrow"
    r"|next (?:time|year)|اقترح(?:ت|وا)|زميل\w*|ربما|لاحقا|بكره|يمكن(?= ن))\b|[\"“«]\W*\w"
)
_ALL_BUT = re.compile(
    rf"\b(?:except|apart from|other than|everything|عدا|باستثناء|كل شي\w?)\b|\b(?:only|فقط|الا) {MARK}"
)
_OF_THE_WHOLE = frozenset("rid out values all both تخلص نتخلص اتخلص التخلص قيم كل كلا فكنا".split())
_TREATMENTS = {Intent.CAP, Intent.ROUND, Intent.MASK, Intent.STAND_IN, Intent.PSEUDONYMIZE}
_TREATMENTS |= {Intent.SCRUB, Intent.SHIFT, Intent.GENERALIZE}
_INSIDE = re.compile(rf"(\w+) (?:in|of|from|within|inside|من|في|داخل) {MARK}")
_HANDS_OFF = re.compile(r"(?:do not|لا) (?:touch|تلمس\w*|تقرب من\w*|تجي\w*)\b")
_LET_BE = re.compile(rf"leave {MARK} (?:alone|be)$|^same as\b")
_ECHO = frozenset(
    """and also too as well same the for with do thing likewise ditto please plus that goes to oh ok
    و بعد كمان برضه برضو ايضا كذلك وكذلك نفس ونفس الشي الشيء الكلام مع علي في ل سو سوي طيب""".split()
)
_VALUE_WORDS = frozenset("to at by the nearest الي ل عند لاقرب اقرب".split())
_CORRECTION = frozenset("no wait sorry i mean actually rather لا قصدي اقصد عفوا".split())


class Belief(IntEnum):
    UNSURE = 0
    # Likely enough to put to the user.
    LIKELY = 1
    SURE = 2


@dataclass(frozen=True)
class Judged:
    text: str
    intent: Intent
    belief: Belief = Belief.SURE
    by: Decider = "rules"
    chance: float = 1.0
    # The fields of a formula, which needs no classifier.
    settings: Fields = field(default_factory=dict)
    options: Fields = field(default_factory=dict)
    supposes: bool = False
    # It holds the intent's very word, such as "delete".
    explicit: bool = True

    @property
    def changes(self) -> bool:
        return self.intent in CHANGES and self.belief > Belief.UNSURE


def judge(clauses: list[Clause], focus: Focus, arbiter: Arbiter) -> list[Judged]:
    judged: list[Judged] = []
    for clause in clauses:
        if clause.is_reason or (len(clauses) > 1 and _LET_BE.search(clause.text)):
            judged.append(Judged(clause.text, Intent.REMARK))
        else:
            judged.append(_by_rule(clause.text, judged, focus) or classified(clause.text, arbiter))
    return judged


def is_question(text: str) -> bool:
    return text.endswith("?") or bool(_ASKS.search(text))


def classified(text: str, arbiter: Arbiter) -> Judged:
    named = named_intents(text)
    likely = _possible(text, chances(text), named)
    intent = next(iter(likely))
    chance = sum(likely.get(other, 0) for other in _family(intent))
    rival = max(each for other, each in likely.items() if other not in _family(intent))
    clause = Judged(text, intent, Belief.SURE, "classifier", chance, explicit=intent in named)
    stands_out = chance >= _CLEAR_LEAD * rival and chance >= _SURE_WITH_A_LEAD
    if not (chance >= _SURE or stands_out):
        clause = _arbitrated(clause, likely, arbiter)
    clause = replace(clause, supposes=bool(_SUPPOSES.search(_TOLERATES.sub("", text))))
    return (
        replace(clause, belief=Belief.LIKELY) if clause.changes and _needs_a_yes(clause) else clause
    )


def _needs_a_yes(clause: Judged) -> bool:
    text, intent = clause.text, clause.intent
    if intent is Intent.HIDE or _HEARSAY.search(text):
        return True
    if intent not in (Intent.REMOVE, Intent.KEEP):
        return False
    # "No need to cap it" is not "no need for it".
    others = named_intents(NEGATION.sub("", text)) & _TREATMENTS
    if intent is Intent.REMOVE and others and not clause.explicit:
        return True
    # Less than a column, or all but one: "remove the outliers in the amount".
    inside = _INSIDE.search(text)
    return bool(_ALL_BUT.search(text) or (inside and inside[1] not in _OF_THE_WHOLE))


def _arbitrated(clause: Judged, likely: Chances, arbiter: Arbiter) -> Judged:
    """A change is made only if classifier and model agree. Among answers, the model's pick stands."""
    rivals = [
        i
        for i, chance in likely.items()
        if chance >= _PLAUSIBLE and i not in _family(clause.intent)
    ]
    if clause.intent in CHANGES and all(rival in CHANGES for rival in rivals):
        rivals.append(Intent.REMARK)
    at_stake = re.search(rf"{MARK}|\d", clause.text) or clause.intent in QUESTIONS | CHANGES
    pick = arbiter(clause.text, [clause.intent, *rivals]) if rivals and at_stake else None
    if pick is clause.intent and clause.chance >= 2 * _WORTH_ASKING:
        return replace(clause, by="model")
    if pick in QUESTIONS and clause.intent not in CHANGES and pick is not None:
        return replace(clause, intent=pick, by="model")
    change = next((i for i, chance in likely.items() if i in CHANGES), Intent.REMARK)
    if (
        clause.intent not in QUESTIONS
        and sum(likely.get(i, 0) for i in _family(change)) >= _WORTH_ASKING
    ):
        explicit = change in named_intents(clause.text)
        return replace(clause, intent=change, belief=Belief.LIKELY, explicit=explicit)
    return replace(clause, belief=Belief.UNSURE)


def _family(intent: Intent) -> set[Intent]:
    return next((family for family in _ALIKE if intent in family), {intent})


def _possible(text: str, likely: Chances, named: set[Intent]) -> Chances:
    """Without the intents that the clause's form rules out, and with those it names favoured."""
    ruled_out: set[Intent] = set()
    if _ASKS.search(text):
        ruled_out |= CHANGES | {Intent.RECIPIENT}
    if re.search(rf"(?<!\w)[klt] ?=? ?{NUMBER}", text) and not re.search(MARK, text):
        ruled_out |= ON_COLUMNS
    if not re.search(NUMBER, text):
        ruled_out |= {Intent.RAISE_K_BY, Intent.LOWER_K_BY}
    left = {i: chance for i, chance in likely.items() if i not in ruled_out}
    changing = sum(chance for intent, chance in left.items() if intent in CHANGES)
    favoured = {i: chance * (_NAMED if i in named else 1) for i, chance in left.items()}
    # A word says which change is meant, and nothing of whether one is.
    scale = changing / (sum(chance for i, chance in favoured.items() if i in CHANGES) or 1)
    final = {
        i: chance * (scale if i in CHANGES else 1) / sum(left.values())
        for i, chance in favoured.items()
    }
    return dict(sorted(final.items(), key=lambda item: -item[1]))


def _by_rule(text: str, before: list[Judged], focus: Focus) -> Judged | None:
    if settings := formula(text):
        return Judged(text, Intent.SET_IT, settings=settings)
    if not is_question(text) and (options := formula_fields(text)):
        return Judged(text, Intent.SHIFT, options=options)
    if _HANDS_OFF.search(text):
        return Judged(text, Intent.HOLD)
    return _elliptical(text, [clause for clause in before if clause.changes], focus)


def _elliptical(text: str, before: list[Judged], focus: Focus) -> Judged | None:
    """ "Same for the city", "and the bonus to 100" and "no, 15" borrow their verb."""
    words = set(re.findall(r"[^\W\d_]+", text))
    has_column, has_number = re.search(MARK, text), re.search(NUMBER, text)
    if has_number and not has_column and words <= _CORRECTION | _VALUE_WORDS:
        if before and before[-1].intent in ON_COLUMNS:
            return replace(before[-1], text=text)
        return Judged(text, Intent.SET_IT) if before or words or focus["open"] else None
    if not has_column or not words <= _ECHO | _CORRECTION | _VALUE_WORDS:
        return None
    if before and before[-1].intent not in ON_SETTINGS:
        intent, said, belief = before[-1].intent, before[-1].text, before[-1].belief
    elif focus["action"] and (words or focus["open"]):
        intent, said, belief = Intent(focus["action"][0]), focus["action"][1], Belief.SURE
    else:
        return Judged(text, Intent.REMARK)
    if words & _CORRECTION:
        belief = Belief.LIKELY
    borrowed = "" if has_number else re.sub(MARK, "", said)
    return Judged(f"{borrowed} {text}".strip(), intent, belief)

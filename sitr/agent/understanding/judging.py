"""Each clause's intent, and whether it is sure enough to act on."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from sitr.agent.state import Focus
from sitr.agent.understanding import forms
from sitr.agent.understanding.classifier import Chances, chances
from sitr.agent.understanding.clauses import Clause
from sitr.agent.understanding.cues import NEGATION, named_intents
from sitr.agent.understanding.intents import CHANGES, ON_COLUMNS, ON_SETTINGS, QUESTIONS, Intent
from sitr.agent.understanding.judged import Belief, Judged
from sitr.agent.understanding.marking import MARK, Marked
from sitr.agent.understanding.numbers import NUMBER
from sitr.agent.understanding.recipient import crosses_the_border
from sitr.agent.understanding.rules import by_rule
from sitr.agent.understanding.settings import setting_named
from sitr.agent.understanding.treatments import unfitting

# The language model's pick among a clause's likely intents. None if there is no model to ask.
Arbiter = Callable[[str, Sequence[Intent]], Intent | None]

_SURE = 0.6
_SURE_WITH_A_LEAD = 0.4
_CLEAR_LEAD = 2.5
_SURE_WITH_ITS_WORD, _SOME_LEAD = 0.3, 1.3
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
_TREATMENTS = {Intent.CAP, Intent.ROUND, Intent.MASK, Intent.STAND_IN, Intent.PSEUDONYMIZE}
_TREATMENTS |= {Intent.SCRUB, Intent.SHIFT, Intent.GENERALIZE}
_TAKE_A_NUMBER = {Intent.MASK, Intent.ROUND, Intent.CAP, Intent.LEVEL, Intent.GENERALIZE}
_TAKE_A_NUMBER |= {Intent.SET_K, Intent.SET_L, Intent.SET_T, Intent.L_OFF, Intent.T_OFF}
_TAKE_A_NUMBER |= {Intent.PROTECT}
_GROUPED_COLUMN = re.compile(rf"{MARK} (?:in |into )?groups of {NUMBER}(?: years?)?(?: please)?$")
_LET_BE = re.compile(rf"leave {MARK} (?:alone|be)$|^same as\b")


def judge(clauses: list[Clause], marked: Marked, focus: Focus, arbiter: Arbiter) -> list[Judged]:
    judged: list[Judged] = []
    for clause in clauses:
        if judged and _completes(judged[-1], clause):
            judged[-1] = replace(judged[-1], text=f"{judged[-1].text} {clause.text.rstrip('?')}")
        elif clause.is_reason or (len(clauses) > 1 and _LET_BE.search(clause.text)):
            judged.append(Judged(clause.text, Intent.REMARK))
        else:
            ruled = by_rule(clause.text, judged, focus)
            judged.append(ruled or classified(clause.text, marked, arbiter))
    return judged


def _completes(request: Judged, clause: Clause) -> bool:
    """ "Mask the IBAN" and "so that only the last 3 show"."""
    if request.intent not in _TAKE_A_NUMBER or request.by == "rules":
        return False
    if re.search(NUMBER, request.text) or not re.search(NUMBER, clause.text):
        return False
    if re.search(rf"{MARK}|%", clause.text) or setting_named(clause.text):
        return False
    if clause.is_reason:
        return request.intent is Intent.MASK
    return request.intent in ON_SETTINGS or named_intents(clause.text).isdisjoint(ON_SETTINGS)


def classified(text: str, marked: Marked, arbiter: Arbiter) -> Judged:
    named = named_intents(text)
    ruled_out = _ruled_out(text) | (unfitting(marked.columns(text)) - named)
    likely = _weighed(chances(text), ruled_out, named)
    intent = next(iter(likely))
    chance = sum(likely.get(other, 0) for other in _family(intent))
    rival = max(each for other, each in likely.items() if other not in _family(intent))
    clause = Judged(text, intent, Belief.SURE, "classifier", chance, explicit=intent in named)
    stands_out = chance >= _CLEAR_LEAD * rival and chance >= _SURE_WITH_A_LEAD
    backed = intent in named and chance >= _SURE_WITH_ITS_WORD and chance >= _SOME_LEAD * rival
    if not (chance >= _SURE or stands_out or backed):
        clause = _arbitrated(clause, likely, arbiter)
    clause = replace(clause, supposes=forms.supposes(text))
    return (
        replace(clause, belief=Belief.LIKELY) if clause.changes and _needs_a_yes(clause) else clause
    )


def _needs_a_yes(clause: Judged) -> bool:
    text, intent = clause.text, clause.intent
    if intent is Intent.HIDE or forms.is_hearsay(text) or forms.stops_short(text):
        return True
    if intent not in (Intent.REMOVE, Intent.KEEP):
        return False
    # "No need to cap it" is not "no need for it".
    others = named_intents(NEGATION.sub("", text)) & _TREATMENTS
    declines = intent is Intent.REMOVE and bool(others) and not clause.explicit
    return declines or forms.is_about_a_part(text)


def _arbitrated(clause: Judged, likely: Chances, arbiter: Arbiter) -> Judged:
    """A change needs classifier and model to agree. Among answers, the model's pick stands."""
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


def _ruled_out(text: str) -> set[Intent]:
    ruled_out: set[Intent] = set()
    if forms.opens_a_question(text):
        ruled_out |= CHANGES | {Intent.RECIPIENT}
    if re.search(rf"(?<!\w)[klt] ?=? ?{NUMBER}", text) and not re.search(MARK, text):
        ruled_out |= ON_COLUMNS
    if forms.bids(text):
        ruled_out |= QUESTIONS
    if _GROUPED_COLUMN.search(text):
        ruled_out |= _family(Intent.SET_K)
    if not re.search(NUMBER, text):
        ruled_out |= {Intent.RAISE_K_BY, Intent.LOWER_K_BY}
    if crosses_the_border(text) and not re.search(MARK, text):
        ruled_out |= CHANGES
    return ruled_out


def _weighed(likely: Chances, ruled_out: set[Intent], named: set[Intent]) -> Chances:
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

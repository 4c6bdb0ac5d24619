"""Clauses that need no classifier: fixed formulas, and those that lean on what went before."""

import re
from dataclasses import replace

from sitr.agent.state import Focus
from sitr.agent.understanding.cues import NEGATION
from sitr.agent.understanding.forms import is_question, supposes
from sitr.agent.understanding.intents import ON_COLUMNS, ON_SETTINGS, Intent
from sitr.agent.understanding.judged import Belief, Judged
from sitr.agent.understanding.marking import MARK
from sitr.agent.understanding.numbers import NUMBER
from sitr.agent.understanding.settings import formula, setting_named, without_a_value
from sitr.agent.understanding.treatments import formula_fields

_FIXED = {
    Intent.REMOVE: re.compile(
        rf"^(?:no|without|و?بدون|و?بلا|و?بلاش) {MARK}(?: ?[&و] ?{MARK})*(?: please| pls| plz)?$"
    ),
    Intent.UNDO: re.compile(r"^(?:\w+ )?(?:scrap|scratch|cancel|nix|forget) that(?: please)?$"),
    Intent.HOLD: re.compile(
        r"(?:do not|لا) (?:touch|تلمس\w*|تقرب من\w*|تجي\w*)\b"
        r"|\bas (?:you )?(?:proposed|planned|suggested|it is in the plan)"
        r"|(?:كما|زي ما|علي) (?:(?:هي|هو|وضع\w+|حال\w+) (?:ب|في )الخطه|اقترحت\w*)"
    ),
}
# What goes is a role or a treatment, and not the column. The user is asked before either.
_TAKE_OFF = r"^(?:\w+ )?(?:remove|drop|take|lift|exclude|احذف|شيل|ازل|الغ|الغي|اخرج)"
_LIFTED = {
    Intent.KEEP: re.compile(
        rf"{_TAKE_OFF} {MARK} (?:from|out of|off|من) (?:the |list of )*"
        r"(?:quasi|qis?\b|k\b|(?:شبه|اشباه) (?:ال)?معرف|(?:ال)?معرفات (?:شبه|غير))"
    ),
    Intent.UNDO: re.compile(
        rf"{_TAKE_OFF} (?:off )?(?:the )?(?:mask|masking|cap|rounding|(?:ال)?(?:قناع|تقريب|سقف))"
        rf" (?:(?:on|from|off|of|for|عن|من|علي) )?{MARK}$"
    ),
}
_SCALED = re.compile(r"(?:\w+ )?(?:halve|double|triple) (?:it|that)(?: \w+)?|(?:ضاعف|دبل)(?:ه|ها)")
# A verdict on a value is no request for it.
_COMPLAINS = re.compile(
    r"\d.* (?:is|seems|feels|looks|was) (?:a bit |a little |way |far |just )?"
    r"(?:too? \w+|not enough|thin|weak|low|high|overkill|excessive)$"
    r"|\d+ (?:مره )?(?:قليل|كثير|واجد|ضعيف|عالي|شوي|مبالغ في|(?:ما|لا) [يت]كفي)"
    r"\w{0,2}(?: جدا| مره)?$"
)
_ADOPTS = re.compile(
    r"\b(?:apply|use|adopt|go with|take|do|set|make|switch to|lock) (?:it|that|this)\b"
    r"|\b[وف]?(?:طبق|اعتمد|حط|خل|سو|غير|ثبت|استخدم|اجعل)ي?(?:ه|ها| \w*(?:ذلك|كذا|هذ\w|قيمه|رقم))\b"
)
_SWITCHES = re.compile(r"\b(?:off|disable)\b|default|افتراضي|^و?(?:طف|عطل)")
_ECHO = frozenset(
    """and also too as well same the for with do thing likewise ditto apply treatment please plus
    that goes to oh ok و بعد كمان برضه برضو ايضا كذلك وكذلك نفس ونفس الشي الشيء الكلام زيه زيها
    مثله مثلها نفسه نفسها طبق افعل الامر الاجراء بالمثل مع علي في ل سو سوي طيب""".split()
)
_VALUE_WORDS = frozenset("to at by the nearest الي ل عند لاقرب اقرب".split())
_CORRECTION = frozenset("no wait sorry i mean actually rather لا قصدي اقصد عفوا".split())


def by_rule(text: str, before: list[Judged], focus: Focus) -> Judged | None:
    if settings := formula(text):
        return Judged(text, Intent.SET_IT, settings=settings)
    if not is_question(text):
        if options := formula_fields(text):
            return Judged(text, Intent.SHIFT, options=options)
        if not re.search(MARK, text) and (ruled := _of_a_setting(text, before, focus)):
            return ruled
        if lifted := next((intent for intent, form in _LIFTED.items() if form.search(text)), None):
            return Judged(text, lifted, Belief.LIKELY)
    if fixed := next((intent for intent, form in _FIXED.items() if form.search(text)), None):
        return Judged(text, fixed)
    return _elliptical(text, [clause for clause in before if clause.changes], focus)


def _of_a_setting(text: str, before: list[Judged], focus: Focus) -> Judged | None:
    setting = setting_named(text)
    if setting is None and _SWITCHES.search(text):
        earlier = filter(None, (setting_named(clause.text) for clause in reversed(before)))
        setting = next(earlier, None if before or focus["columns"] else focus["setting"])
    if supposes(text):
        return None
    if settings := without_a_value(text, setting):
        return Judged(text, Intent.SET_IT, settings=settings)
    if _SCALED.fullmatch(text) and focus["setting"] == "k":
        return Judged(text, Intent.DOUBLE_K)
    if _COMPLAINS.search(text):
        return Judged(text, Intent.VAGUE)
    adopts = _ADOPTS.search(text) and not (NEGATION.search(text) or re.search(NUMBER, text))
    if adopts and focus["supposed"] and len(text.split()) <= 6:
        return Judged(text, Intent.SET_IT, settings=focus["supposed"])
    return None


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
        return None if has_number else Judged(text, Intent.REMARK)
    if words & _CORRECTION:
        belief = Belief.LIKELY
    borrowed = "" if has_number else re.sub(MARK, "", said)
    return Judged(f"{borrowed} {text}".strip(), intent, belief)

"""From a clause about the whole release to the arguments of update_thresholds."""

import re
from typing import Any

from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.numbers import NUMBER, number_in
from sitr.models.ner import DEFAULT_NER
from sitr.plan.plan import Plan, Thresholds

Fields = dict[str, Any]

# What may stand between a setting and its value: "k to 10", "k should be at least 10", "k = 10".
_TO = (
    r"(?:\s*(?:[=:≥]|>=|\b(?:value|threshold|level|limit|to|of|at|be|is|should|must|were|was|up|down"
    r"|least|most|below|under|equal|equals|as|الي|يساوي|تساوي|يكون|تكون|يصير|تصير|علي|عند|قيمه|ل|ب"
    r"|goes|went|becomes|كان|كانت|صار|صارت|بقت|اصبحت)"
    r"\b))*\s*"
)
_NAMES = {
    "k": r"k(?:[- ]?anonymity)?|(?:min(?:imum)? )?group size|حجم المجموع(?:ه|ات)",
    "l": r"l(?:[- ]?diversity)?|diversity|التنوع",
    "t": r"t(?:[- ]?closeness)?|closeness|التقارب",
    "max_suppression": r"(?:max(?:imum)?[ _])?suppression(?: rate)?|(?:نسبه|حد) الحذف",
    "max_risk": r"(?:(?:max(?:imum)?|average)[ _])+risk|(?:حد|متوسط) (?:الخطر|المخاطر)",
    "max_shift_days": r"max_shift_days",
}
_CALLED = _NAMES | {
    "max_risk": r"risk|\w{0,3}(?:خطر|مخاطر)",
    "max_shift_days": r"max_shift_days|shift|\w{0,3}ازاحه",
}
_SWITCHED_OFF = {"k": 1, "l": None, "t": None, "max_risk": None}
_ALTERING = re.compile(
    r"\b(?:not|no|لا|ما)\b.*(?:chang|touch|rais|lower|increas|غير|غيير|رفع"
    r"|نزل|زياد)"
)
_DEFAULT = re.compile(r"default|افتراضي|الاصليه?$")
_NONE = re.compile(
    r"(?<!not )(?<!لا )\b(?:off|disable|scrap|drop|remove|lift|no need|not need|do without|no more"
    r"|الغ|الغي|الغاء|عطل|تعطيل|طف|طفي|شيل|احذف|ازل|اوقف|وقف|بدون|بلا"
    r"|(?:ما|لا) (?:ن|ا)(?:حتاج|بي|بغي|ريد))\b"
)
_NAMED_VALUES = [
    *((field, re.compile(rf"(?<!\w)(?:{name}){_TO}{NUMBER}")) for field, name in _NAMES.items()),
    ("k", re.compile(rf"{NUMBER}[- ]anonym\w+")),
    ("l", re.compile(rf"{NUMBER}[- ]divers\w+")),
]
_OFF = (
    r"(?:(?:turn|switch) off|disable|remove|drop|lift|no|without|الغ|الغي|الغاء|عطل|بدون|طفي"
    r"|شيل|وقف)"
    r"(?: the| شرط| قيد)?"
)
_RISK_LIMIT = rf"{_NAMES['max_risk']}|risk (?:limit|ceiling|cap|threshold)|سقف (?:الخطر|المخاطر)"
_FORMULAS: dict[str, Fields] = {
    r"(?:(?:it|this|the (?:file|release|audience)|audience)(?: is| to| for|:| =)*(?: the)? )public"
    r"|(?:اجعله|اجعل الملف|خله|الملف) (?:للنشر العام|للعموم|عاما)": {"audience": "public"},
    r"(?:(?:it|this|the (?:file|release|audience)|audience)(?: is| to|:| =)* )contracted"
    r"|(?:اجعله|اجعل الملف|خله|الملف) لجهه متعاقده": {"audience": "contracted"},
    rf"{_OFF} ner": {"ner": None},
    r"(?:use|turn on|enable|استخدم|فعل) ner": {"ner": DEFAULT_NER},
    rf"{_OFF} (?:{_RISK_LIMIT})": {"max_risk": None},
    rf"{_OFF} (?:{_NAMES['k']})|(?:turn|switch) (?:{_NAMES['k']}) off": {"k": 1},
    r"(?:treat )?(?:each|every|one) row (?:is|as|per) (?:a |one )?(?:\w+ )?person"
    r"|no subject(?: column)?"
    r"|(?:اعتبر |عامل )?كل (?:صف|سطر) ك?شخصا?(?: \w+)?": {"subject": None},
}
_FILLER = frozenset(
    """please pls yes ok okay now just i we d will want need let s us use set change make put update
    altogether entirely completely تماما نهاييا كليا
    increase raise bump lower reduce decrease the to with نعم طيب اجعل اجعلي خل خلي غير عدل ارفع نزل
    خفض حط اضبط قيمه""".split()
)
_FIXED: dict[Intent, Fields] = {
    Intent.L_OFF: {"l": None},
    Intent.T_OFF: {"t": None},
    Intent.DROP_NO_ROWS: {"max_suppression": 0},
    Intent.WHOLE_WEEKS: {"shift_weeks": True},
    Intent.GLOBAL: {"recoding": "global"},
    Intent.LOCAL: {"recoding": "local"},
    Intent.KEEP_ORDER: {"keep_order": True},
    Intent.SHUFFLE: {"keep_order": False},
}
FIELD_OF = {
    Intent.SET_K: "k",
    Intent.RAISE_K_BY: "k",
    Intent.LOWER_K_BY: "k",
    Intent.SET_L: "l",
    Intent.SET_T: "t",
    Intent.SET_SUPPRESSION: "max_suppression",
    Intent.SET_RISK: "max_risk",
    Intent.SET_SHIFT_DAYS: "max_shift_days",
}
_DAYS = {
    r"days?|يوم\w*|ايام": 1,
    r"weeks?|اسبوع\w*|اسابيع": 7,
    r"fortnight": 14,
    r"months?|شهر\w*|اشهر|شهور": 30,
    r"years?|سنه|سنوات|سنين": 365,
}
_BY = re.compile(r"\bby (?:another )?\d|\d more\b|\badd \d|\bبمقدار")
_BY_AR = re.compile(r"\bب \d|\d (?:زياده|درجات)")
_DOWN = re.compile(r"down|lower|reduc|decreas|نزل|خفض|نقص|قلل")
_KEEPING = re.compile(r"keep|retain|remain|surviv|stay|بق|حتفظ|حتفاظ|حافظ")
_OTHERS = re.compile(r"\d (?:others?|اخرين|غيره)|\d \w+ (?:اخرين|غيره|ثانيين)")
_GROUPS = re.compile(r"\b(?:k|groups?|people|مجموع\w+|اشخاص)\b")


def setting_named(text: str) -> str | None:
    named = (field for field, name in _CALLED.items() if re.search(rf"\b(?:{name})\b", text))
    return next(named, None)


def without_a_value(text: str, field: str | None) -> Fields:
    """ "Back to the default" and "we need no k", said of `field`."""
    if field is None or re.search(NUMBER, text) or _ALTERING.search(text):
        return {}
    if _DEFAULT.search(text):
        return {field: (Thresholds.model_fields | Plan.model_fields)[field].default}
    return {field: _SWITCHED_OFF[field]} if field in _SWITCHED_OFF and _NONE.search(text) else {}


def formula(text: str) -> Fields:
    """The fields of a clause that is a plain command and nothing else, such as "k=10 l=2"."""
    fields, rest = _named_values(text)
    for pattern, fixed in _FORMULAS.items():
        rest, count = re.subn(rf"\b(?:{pattern})\b", " ", rest)
        fields |= fixed if count else {}
    return fields if _FILLER.issuperset(re.findall(r"[^\s=]+", rest)) else {}


def setting_fields(intent: Intent, text: str, plan: Plan, last_spoken_of: str | None) -> Fields:
    """Empty if the clause lacks the value, or has more numbers than it has uses for."""
    named, rest = _named_values(text)
    numbers = list(re.finditer(NUMBER, rest))
    if intent is Intent.DOUBLE_K and not named:
        return {"k": _scaled(text, plan.thresholds.k)}
    if intent in (Intent.L_OFF, Intent.T_OFF) and numbers:
        intent = Intent.SET_L if intent is Intent.L_OFF else Intent.SET_T
    if intent in _FIXED:
        days = shift_days(text) if intent is Intent.WHOLE_WEEKS and numbers else {}
        return named | days | _FIXED[intent]
    if intent is Intent.SET_SHIFT_DAYS:
        return shift_days(text)
    field = last_spoken_of if intent is Intent.SET_IT else FIELD_OF.get(intent)
    if named or field is None:
        return named
    if odds := re.search(r"\b1 (?:\w+ )?(?:in|out of|من(?: كل)?) (?:every )?([1-9]\d*)", text):
        return {field: int(odds[1]) if field == "k" else 1 / int(odds[1])}
    if len(numbers) != 1:
        return {}
    value = _in_its_unit(field, numbers[0])
    if field in ("k", "l") and value % 1:
        return {}
    if field == "k" and (_BY.search(text) or (intent is not Intent.SET_K and _BY_AR.search(text))):
        lower = intent is Intent.LOWER_K_BY or _DOWN.search(text)
        return {"k": plan.thresholds.k + (-value if lower else value)}
    return {field: value + bool(field == "k" and _OTHERS.search(text))}


def supposed_thresholds(text: str) -> Fields:
    """The values that a question asks to try."""
    named, rest = _named_values(text)
    numbers = list(re.finditer(NUMBER, rest))
    if not named and numbers and not numbers[-1]["percent"]:
        alone = len(text.split()) <= 4
        named = {"k": number_in(numbers[-1])} if alone or _GROUPS.search(text) else {}
    return {name: named[name] for name in ("k", "l", "t", "max_suppression") if name in named}


def shift_days(text: str) -> Fields:
    if re.search(r"(?:multiples|steps) of 7\b|مضاعفات (?:ال ?)?7\b", text):
        return {"shift_weeks": True}
    count = re.search(NUMBER, text)
    after = text[count.end() :] if count else text
    days = next((days for unit, days in _DAYS.items() if re.search(rf"\b(?:{unit})\b", after)), 0)
    if not (count or days):
        return {}
    return {"max_shift_days": (abs(number_in(count)) if count else 1) * (days or 1)}


def _named_values(text: str) -> tuple[Fields, str]:
    fields: Fields = {}
    for field, pattern in _NAMED_VALUES:
        for match in pattern.finditer(text):
            fields[field] = _in_its_unit(field, match)
        text = pattern.sub(" ", text)
    return fields, text


def _in_its_unit(field: str, number: re.Match[str]) -> float:
    value = number_in(number)
    is_percent = field in ("max_suppression", "max_risk") and not number["percent"] and value >= 1
    value = value / 100 if is_percent else value
    # "Keep at least 97% of the rows"
    kept = field == "max_suppression" and 0.5 < value <= 1 and _KEEPING.search(number.string)
    return round(1 - value, 6) if kept else value


def _scaled(text: str, k: int) -> int:
    if re.search(r"\b(?:hal[fv]e?|نص|نصف|لنصف|للنصف|النصف)\b", text):
        return max(k // 2, 1)
    return k * (3 if re.search(r"\b(?:triple|3)\b", text) else 2)

"""Phrases that carry a tool's arguments, in folded English and Arabic."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from sitr.agent.reading.columns import MARK
from sitr.anonymization.vocabulary import Role
from sitr.models.ner import DEFAULT_NER
from sitr.tools.update_classification import UNPINNED

_NUMBER_WORDS = {
    word: number
    for number, spellings in {
        0: "zero صفر",
        2: "two اثنين",
        3: "three ثلاثه ثلاث",
        4: "four اربعه اربع",
        5: "five خمسه خمس",
        6: "six سته",
        7: "seven سبعه",
        8: "eight ثمانيه",
        9: "nine تسعه",
        10: "ten عشره عشر",
        12: "twelve",
        15: "fifteen",
        20: "twenty عشرين",
        30: "thirty ثلاثين",
        50: "fifty خمسين",
        100: "hundred ميه مايه",
        1000: "thousand الف",
    }.items()
    for word in spellings.split()
}
NUMBER = (
    rf"(?P<n>(?<![\d.])-?(?:\d{{1,3}}(?:,\d{{3}})+|\d*\.\d+|\d+)(?![\d]|\.\d)"
    rf"|\b(?:{'|'.join(_NUMBER_WORDS)})\b)(?P<percent> ?(?:%|٪|percent|بالميه))?"
)
# What may stand between a setting and its value: "k to 10", "k from 5 up to 10", "k = 10".
_TO = (
    r"(?:\s*(?:[=:≥]|>=|\b(?:from|من) \S+|\b(?:value|threshold|level|limit|to|of|at|be|is|should"
    r"|must|were|was|up|down|least|most|below|under|equal|equals|as|الي|يساوي|تساوي|يكون|تكون|يصير|علي|عند|قيمه)"
    r"\b|\b[لب]))*\s*"
)
_OFF = r"(?:turn off|switch off|disable|remove|drop|no|without|الغ|الغي|عطل|بدون)"
_THRESHOLDS = {
    "k": r"k(?:[- ]?anonymity)?|(?:min(?:imum)? )?group size|groups|كي|حجم المجموع(?:ه|ات)",
    "l": r"l(?:[- ]?diversity)?|diversity|التنوع",
    "t": r"(?<!['’])t(?:[- ]?closeness)?|closeness|التقارب",
    "max_suppression": r"(?:max(?:imum)?[ _])?suppression(?: rate)?|(?:نسبه|حد) الحذف",
    "max_risk": r"(?:(?:max(?:imum)?|average)[ _])+risk|(?:keep the )?risk"
    r"(?= below| under| at most)"
    r"|(?:حد|متوسط) (?:الخطر|المخاطر)",
    "max_shift_days": r"max_shift_days|(?:max(?:imum)? |date )+shift|اقصي ازاحه",
}
_DAYS = {"day": 1, "week": 7, "month": 30, "يوم": 1, "ايام": 1, "اسابيع": 7, "اشهر": 30}
_PLACE_LEVELS = {
    "province": r"provinces?|(?:ال)?(?:منطقه|مناطق)(?: (?:ال)?اداريه)?",
    "region": r"regions?|(?:ال)?(?:اقليم|اقاليم)",
    "country": r"country|countries|(?:ال)?دوله",
    "continent": r"continents?|(?:ال)?قاره",
    "month": r"months?|(?:ال)?(?:شهر|اشهر)",
    "quarter": r"quarters?|(?:ال)?(?:ربع|ارباع)",
    "year": r"years?|(?:ال)?(?:سنه|سنوات)",
    "exact": r"exact",
}

Fields = dict[str, Any]


class Phrase(NamedTuple):
    pattern: re.Pattern[str]
    fields: Callable[[re.Match[str]], Fields]


def number_in(match: re.Match[str]) -> float:
    text = match["n"]
    value = float(_NUMBER_WORDS[text] if text in _NUMBER_WORDS else text.replace(",", ""))
    value /= 100 if match["percent"] else 1
    return int(value) if value.is_integer() else value


def _valued(pattern: str, field: str) -> Phrase:
    return Phrase(re.compile(pattern), lambda match: {field: number_in(match)})


def _fixed(pattern: str, **fields: Any) -> Phrase:
    return Phrase(re.compile(rf"(?<!\w)(?:{pattern})(?!\w)"), lambda match: fields)


def _bands(pattern: str) -> Phrase:
    return Phrase(re.compile(pattern), lambda match: {"level": f"bands of {number_in(match)}"})


# Arguments of update_classification. They come first: "age groups of 10" is no value of k.
OPTIONS = (
    _bands(rf"{NUMBER}[- ]years? (?:age )?(?:bands?|groups?|ranges?|buckets?|bins?|intervals?)"),
    _bands(rf"\b(?:bands?|ranges?|buckets?|bins?|intervals?) of {NUMBER}(?: years)?"),
    _bands(rf"\bgroups of {NUMBER} years"),
    _bands(rf"\b(?P<keep>ages?) (?:in )?groups of {NUMBER}"),
    _bands(rf"(?:فيات|نطاقات|شرايح)(?: عمريه)?(?: من| كل)? {NUMBER}"),
    _fixed(r"decades?", level="bands of 10"),
    Phrase(re.compile(r"\b(?:prefix|level) \d+\b"), lambda match: {"level": match[0]}),
    _fixed(r"unpin|فك تثبيت", level=UNPINNED),
    _fixed(r"to the hour|الي الساعه", time_unit="hour"),
    _fixed(r"to the day|without (?:the )?times?|الي اليوم", time_unit="day"),
    _fixed(r"confirm|اكد", confirmed=True),
    _fixed(r"month first|بالشهر اولا", date_order="mdy"),
    _fixed(r"day first|باليوم اولا", date_order="dmy"),
    *(
        _fixed(rf"(?:as|to|at|by|into|الي|مستوي)(?: the)? (?:{spellings})(?: level)?", level=level)
        for level, spellings in _PLACE_LEVELS.items()
    ),
    _fixed(r"مناطق", level="province"),
    _valued(rf"\b(?:last|اخر) {NUMBER}(?: (?:digits|characters|ارقام|خانات))?", "show_last"),
    _fixed(r"partial(?:ly)? mask|mask|احجب", show_last=4),
    _fixed(
        r"(?:(?:realistic|faker?) )*stand[- ]?ins?"
        r"|(?:realistic )?(?:fakes?|synthetic|dummy)(?: (?:ones|values|data))?"
        r"|(?:ب?قيم )?وهميه",
        stand_in=True,
    ),
    _valued(rf"\b(?:round(?:ed)?|قرب)\b(?P<keep>\D*?)(?:nearest |اقرب )?{NUMBER}", "round_to"),
    _valued(rf"\b(?:cap(?:ped)?|top[- ]?coded?|سقف)\b(?P<keep>\D*?){NUMBER}", "top_code"),
    _valued(rf"\b(?:weight|وزن)\b(?P<keep>[^\d,]*?){NUMBER}", "weight"),
    _fixed(
        r"(?:more )?(?:precise(?:ly)?|accurate|detailed)|prioriti[sz]e|matters most"
        r"|دقيقا?|دقيقه|بدقه",
        weight=5,
    ),
)

# Arguments of update_thresholds.
SETTINGS = (
    *(
        _valued(rf"(?<!\w)(?:{spellings})(?![^\W\d]){_TO}{NUMBER}", field)
        for field, spellings in _THRESHOLDS.items()
    ),
    _valued(rf"{NUMBER}[- ]anonym\w+", "k"),
    _valued(rf"{NUMBER}[- ]divers\w+", "l"),
    _valued(rf"{NUMBER} (?:people|persons) (?:in each|in every|per|a) group", "k"),
    _valued(rf"\b(?:drop|suppress|lose)\D{{0,14}}{NUMBER} of (?:the )?rows", "max_suppression"),
    Phrase(
        re.compile(
            rf"\b(?:shift|ازح|ازاحه)\b(?P<keep>[^\d,]*?){NUMBER} (?P<unit>{'|'.join(_DAYS)})s?ا?\b"
            r"(?: كحد اقصي)?"
        ),
        lambda match: {"max_shift_days": number_in(match) * _DAYS[match["unit"]]},
    ),
    _fixed(r"(?:don['’]?t|do not|never) (?:drop|suppress) any rows", max_suppression=0),
    *(
        _fixed(rf"{_OFF} (?:{_THRESHOLDS[field]})", **{field: None})
        for field in ("l", "t", "max_risk")
    ),
    _fixed(r"(?:shift )?(?:\w+ )?(?:by|in) whole weeks|باسابيع كامله", shift_weeks=True),
    _fixed(r"global(?:ly)?|(?:ال)?شامل", recoding="global"),
    _fixed(
        r"local(?:ly)? recod\w+|recoding (?:to )?local|(?:ال)?تعميم (?:ال)?محلي", recoding="local"
    ),
    _fixed(
        r"(?:every|each) (?:day|week|month|quarter|year)|recurs?|recurring|will repeat"
        r"|(?:is|be|this|it|file|release) (?:a )?(?:daily|weekly|monthly|quarterly)"
        r"|(?:weekly|monthly|quarterly) (?:release|file|export|extract|feed)"
        r"|كل (?:يوم|اسبوع|شهر|سنه)|شهريا|اسبوعيا|دوريا|متكرر",
        recoding="global",
    ),
    _fixed(
        r"(?:keep|preserve)[ _](?:the )?(?:original |row )*order|(?:don['’]?t|do not) shuffle"
        r"|حافظ علي (?:ال)?ترتيب",
        keep_order=True,
    ),
    _fixed(rf"{_OFF} ner", ner=None),
    _fixed(r"(?:use|turn on|enable|استخدم|فعل) ner", ner=DEFAULT_NER),
    _fixed(r"shuffle|اخلط", keep_order=False),
    _fixed(r"(?:each|every|one) row is (?:a|one) person|no subject|كل صف شخص", subject=None),
)

# Settings whose value is a column.
COLUMN_SETTINGS = {
    "unprotect": re.compile(r"\b(?:unprotect|stop protecting|الغ حمايه)\b"),
    "protect": re.compile(r"\b(?:protect|و?احمي?)\b"),
    "subject": re.compile(rf"\b(?:subject|(?:is|identifies) the person|يميز الاشخاص)\b(?!{MARK})"),
}

# A role by its name, then by what is done to it. "Keep age as a quasi-identifier" names a role.
ROLE_NAMES = {
    Role.QUASI: r"quasi(?:[- _]?identifiers?)?|qi|indirect identifiers?"
    r"|(?:شبه|اشباه) (?:ال)?معرف\w*",
    Role.DIRECT: r"direct(?:[ _]identifiers?)?|ك?معرف\w* مباشر\w*",
    Role.LINKAGE: r"linkage(?:[ _]identifiers?)?|ك?معرف\w* ربط",
    Role.DATE: r"date[ _]columns?|(?:as|to|is) a date|كتاريخ",
    Role.KEPT: r"sensitive(?:[ _]attributes?)?|حساسا?|حساسه",
    Role.FREE_TEXT: r"free[- _]text|ك?نص حر",
}
ROLE_VERBS = {
    Role.DIRECT: r"removed?|drop(?:ped)?|deleted?|suppress(?:ed)?|excluded?|get rid of"
    r"|و?(?:احذف|حذف|ازل|شيل|امسح|استبعد)ي?",
    Role.QUASI: r"generali[sz]ed?|و?(?:عمم|تعميم)ي?",
    Role.LINKAGE: r"pseudonymi[sz]ed?|hash(?:ed)?|tokeni[sz]ed?|و?(?:رمز|رمزي|ترميز|شفر)",
    Role.DATE: r"(?:date[- _]?)?shift(?:ed)?|و?(?:ازح|ازيحي|ازاحه)",
    Role.FREE_TEXT: r"scrub(?:bed)?|redact(?:ed)?|و?(?:نق|نقي|تنقيه|نظف)",
    Role.KEPT: r"keep|kept|retain|preserve|unchanged|as is|as it is|leave"
    r"|و?(?:ابق|ابقي|احتفظ|احتفظي|اترك|اتركي)|كما هو|كما هي",
}

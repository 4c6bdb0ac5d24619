"""Sex, marital status and education, however they are spelt."""

import re
from collections.abc import Sequence

from sitr.language import Language, Text
from sitr.techniques.hierarchies.ladder import Ladder, Rungs
from sitr.text.words import fold, without_article, words

_SEXES = {
    Text("Male", "ذكر"): "m male man men boy masculine ذكر ذكور رجل ذ",
    Text("Female", "أنثى"): "f female woman women girl feminine انثي اناث امراه سيده ا ث",
}

# The first pattern found in a value decides, so "never married" stands before "married".
# A value with no class is a leaf under `*`, which is never untrue.
Classes = Sequence[tuple[str, tuple[Text, Text] | None]]

_NEGATED = r"\b(not|no|non|without|غير|بدون|ليس|ليست|لا)\b"

_MARRIED = Text("Currently married", "في زواج قائم")
_UNMARRIED = Text("Not currently married", "بلا زواج قائم")
_MARITAL: Classes = (
    (r"^(not (currently )?married|un ?married|غير متزوج( ?ه)?)$", (_UNMARRIED, _UNMARRIED)),
    (_NEGATED, None),
    (
        r"\b(never|single|اعزب|عزباء|عازبه?|انسه|لم يسبق|لم [يت]تزوج)\b|^s$",
        (Text("Never married", "لم يسبق الزواج"), _UNMARRIED),
    ),
    (
        r"\b(divorc\w+|widow\w*|previously|formerly|ex|was|مطلقه?|ارمله?|سابقا|سبق)\b|^[dw]$",
        (Text("Previously married", "سبق الزواج"), _UNMARRIED),
    ),
    (r"\b(married|separated|متزوجه?|منفصله?)\b|^m$", (_MARRIED, _MARRIED)),
)

_HIGHER = Text("Higher education", "تعليم عالٍ")
_SCHOOL = Text("School education or none", "تعليم عام أو دونه")
_BASIC = (Text("Below secondary", "دون الثانوي"), _SCHOOL)
_EDUCATION: Classes = (
    (r"\b(less than|below|no|اقل من|دون) (high|secondary|ثانوي)|\bno (formal|school\w*)", _BASIC),
    (rf"{_NEGATED}|\b(less|below|under|above|post secondary|pre|اقل|دون|فوق|بعد|قبل)\b", None),
    (
        r"\b(masters?|m ?sc|mba|ph ?d|doctora\w+|post ?grad\w*|prof school|higher diploma"
        r"|ماجستير|دكتوراه?|عليا|دبلوم عالي?)\b",
        (Text("Postgraduate", "دراسات عليا"), _HIGHER),
    ),
    (
        r"\b(high ?school|secondary|hs|ged|1[012] th|ثانويه?)\b",
        (Text("Secondary level", "المرحلة الثانوية"), _SCHOOL),
    ),
    (
        r"\b(bachelors?|b ?sc|ba|university|college|undergrad\w*|diploma|assoc\w*|vocational"
        r"|بكالوريوس|ليسانس|جامعيه?|دبلوم)\b",
        (Text("Diploma or first degree", "دبلوم أو درجة جامعية"), _HIGHER),
    ),
    (
        r"\b(primary|elementary|intermediate|middle|basic|preschool|illiterate|uneducated"
        r"|[1-9] (st|th)|ابتداييه?|متوسطه?|اميه?|يقرا|تقرا)\b",
        _BASIC,
    ),
)


def sex_ladder() -> Ladder:
    def climb(value: str) -> Rungs | None:
        spelling = fold(value).rstrip(".")
        for sex, spellings in _SEXES.items():
            if spelling in spellings.split():
                return Rungs(sex, name=sex)
        return None

    return Ladder((), climb)


def marital_ladder(language: Language) -> Ladder:
    return _class_ladder(_MARITAL, language)


def education_ladder(language: Language) -> Ladder:
    return _class_ladder(_EDUCATION, language)


def _class_ladder(classes: Classes, language: Language) -> Ladder:
    def climb(value: str) -> Rungs | None:
        text = " ".join(map(without_article, words(value)))
        for pattern, above in classes:
            if re.search(pattern, text):
                return above and Rungs(text, tuple(label.say(language) for label in above))
        return None

    return Ladder(("group", "broad group"), climb)

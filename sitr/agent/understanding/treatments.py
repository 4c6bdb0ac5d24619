"""From a clause about columns to the arguments of update_classification."""

import re
from collections.abc import Sequence

from sitr.agent.understanding.cues import NEGATION, named_intents
from sitr.agent.understanding.intents import Intent
from sitr.agent.understanding.numbers import NUMBER, number_in
from sitr.agent.understanding.settings import Fields
from sitr.techniques import Column
from sitr.techniques.keep import Keep
from sitr.techniques.suppress import Suppress
from sitr.tools.update_classification import UNPINNED
from sitr.vocabulary.kinds import KINDS, Kind
from sitr.vocabulary.roles import Role

ROLE_OF = {
    Intent.REMOVE: Role.DIRECT,
    Intent.HIDE: Role.DIRECT,
    Intent.KEEP: Role.KEPT,
    Intent.GENERALIZE: Role.QUASI,
    Intent.PSEUDONYMIZE: Role.LINKAGE,
    Intent.SHIFT: Role.DATE,
    Intent.SCRUB: Role.FREE_TEXT,
}
PRECISE_WEIGHT = 5

_ROLE_NAMES = {
    Role.QUASI: r"quasi|qi|indirect identifier|غير مباشر|ك?(?:شبه|اشباه) (?:ال)?معرف\w*",
    Role.DIRECT: r"direct[ _]identifiers?|ك?معرف\w* مباشر\w*",
    Role.LINKAGE: r"linkage|ك?معرف\w* ربط",
    Role.FREE_TEXT: r"free[- _]text|ك?نصا? حرا?",
}
_PLACES = (Kind.PLACE, Kind.NATIONALITY)
_YEARS = (Kind.AGE, Kind.YEAR, Kind.BIRTH_DATE)
_DATES = (Kind.DATE, Kind.BIRTH_DATE)
_NUMBERS = (Kind.AMOUNT, Kind.NUMBER, Kind.CREDIT, Kind.HEALTH)
_FITTING = {
    Intent.CAP: _NUMBERS,
    Intent.ROUND: (*_NUMBERS, *_YEARS),
    Intent.CUT_TIME: _DATES,
    Intent.SHIFT: _DATES,
    Intent.SCRUB: (Kind.TEXT,),
    Intent.LEVEL: (*_NUMBERS, *_YEARS, *_DATES, *_PLACES, Kind.POSTAL_CODE),
}
# Each level, with the kinds that have it. The administrative منطقة is a province.
_LEVELS = {
    "province": (r"provinces?|provincial|منطقه|مناطق\w*|منطقت\w+|اماره", (Kind.PLACE,)),
    "region": (r"regions?|regional|اقليم|اقاليم|منطقه|مناطق", _PLACES),
    "country": (r"country|countries|دوله|بلد", _PLACES),
    "continent": (r"continents?|asia|africa|قاره|قارات", _PLACES),
    "quarter": (r"quarters?|quarterly|ربع|ارباع", _DATES),
    "month": (r"months?|monthly|شهر|اشهر|شهور|شهري\w?", _DATES),
    "bands of 10": (r"decades?|عقود|عقد|عشريه", _YEARS),
    "year": (r"years?|yr|yearly|سنه|سنوات|سنين|عام", _DATES),
}
_TIME_UNITS = {
    "hour": r"hours?|hourly|minutes|ساعه|ساعات|دقايق",
    "day": r"days?|daily|times?|date only|يوم|وقت|اوقات",
}
_TO_THE_HOUR = re.compile(
    r"minutes|seconds|دقايق|ثواني|\b(?:to|by|nearest|only|just|keep) (?:the )?hour|hourly"
    r"|(?:الي|بدقه|اقرب|مستوي|خل\w*|بس) (?:ال)?ساعه|\b(?:بال|لل)ساعه"
)
_DATE_ORDERS = {"mdy": r"month first|mm/dd|الشهر اولا?", "dmy": r"day first|dd/mm|اليوم اولا?"}
_FIRST = re.compile(rf"(?:\b(?:first|leading|ب?اول) |(?=\d (?:\w+ )?الاولي?\b)){NUMBER}")
_LAST = re.compile(rf"\b(?:last|final|ب?اخر) {NUMBER}")


def formula_fields(text: str) -> Fields:
    """Answers to the agent's own warnings, in the words that it suggested."""
    orders = [order for order, said in _DATE_ORDERS.items() if re.search(f"(?:{said})\\b", text)]
    if len(orders) == 1 and not NEGATION.search(text):
        return {"date_order": orders[0]}
    return {"confirmed": True} if re.fullmatch(r"(?:confirm|اكد) \W+", text) else {}


def kinds_implied(intent: Intent, text: str) -> tuple[Kind, ...]:
    """Ten-year bands can only mean the age, and cutting times to the hour the dates."""
    if intent is Intent.CUT_TIME:
        return (Kind.DATE,)
    if intent in (Intent.ROUND, Intent.CAP):
        return (Kind.AMOUNT, Kind.NUMBER, Kind.CREDIT, Kind.AGE)
    if intent is not Intent.LEVEL:
        return ()
    if re.search(NUMBER, text):
        return _YEARS if not _says(r"digits?|ارقام|خانات|prefix", text) else (Kind.POSTAL_CODE,)
    return next((kinds for words, kinds in _LEVELS.values() if _says(words, text)), ())


def column_fields(intent: Intent, text: str, column: Column) -> Fields | None:
    """None if the clause does not say enough. Empty if the column is already as it asks."""
    if last := _LAST.search(text):
        return {"show_last": number_in(last)}
    if column.kind is Kind.POSTAL_CODE and (first := _FIRST.search(text)):
        return {"level": f"prefix {number_in(first)}"}
    if column.kind is Kind.POSTAL_CODE and intent is Intent.MASK:
        intent = Intent.LEVEL
    if intent in (Intent.LEVEL, Intent.ROUND, Intent.CUT_TIME):
        return _coarser(intent, text, column)
    numbers = {number_in(match) for match in re.finditer(NUMBER, text)}
    match intent:
        case Intent.MASK:
            return {"show_last": min(numbers, default=4)}
        case Intent.STAND_IN:
            return {"stand_in": True}
        case Intent.CAP:
            return {"top_code": numbers.pop()} if len(numbers) == 1 else None
        case Intent.UNPIN:
            return {"level": UNPINNED}
        case Intent.PRECISE if column.kind is Kind.DATE:
            return _coarser(intent, text, column)
        case Intent.PRECISE if column.is_quasi:
            return {"weight": max(numbers, default=PRECISE_WEIGHT)}
        case Intent.PRECISE:
            return {} if isinstance(column, Keep) else None
        case Intent.RESTORE:
            return _restored(column)
        case Intent.GENERALIZE if level := _level(text, column):
            return level
        case Intent.GENERALIZE if numbers:
            return _coarser(intent, text, column)
        case Intent.UNDO:
            return {"role": KINDS[column.kind or Kind.CATEGORY].role.value}
    # A number that has found no use means that the clause has been misread.
    return None if numbers else {"role": (_role_named(text) or ROLE_OF[intent]).value}


def _restored(column: Column) -> Fields:
    if not isinstance(column, Suppress):
        return {}
    usual = KINDS[column.kind or Kind.CATEGORY].role
    return {"role": (Role.KEPT if usual is Role.DIRECT else usual).value}


def _role_named(text: str) -> Role | None:
    if NEGATION.search(text) or re.search(r"\b(?:from|instead|out of|من|بدل\w*)\b", text):
        return None
    return next((role for role, name in _ROLE_NAMES.items() if _says(name, text)), None)


def _coarser(intent: Intent, text: str, column: Column) -> Fields | None:
    """Rounding an age makes bands of it, and bands of an amount round it."""
    if column.kind is Kind.DATE or column.role is Role.DATE:
        unit = next((unit for unit, words in _TIME_UNITS.items() if _says(words, text)), None)
        unwanted = NEGATION.search(text) or Intent.REMOVE in named_intents(text)
        if unit == "hour" and unwanted and not _TO_THE_HOUR.search(text):
            unit = "day"
        level = _level(text, column)
        return level or (
            {"time_unit": unit or "day"} if unit or intent is Intent.CUT_TIME else None
        )
    numbers = [number_in(match) for match in re.finditer(NUMBER, text)]
    if column.role is not Role.KEPT or column.kind in (*_YEARS, *_PLACES, Kind.POSTAL_CODE):
        return _level(text, column)
    if len(numbers) == 1 and _says(r"decimals?|dp|عشريه", text):
        return {"round_to": 10.0 ** -numbers[0]}
    if not numbers and _says(r"whole|integers?|riyal|صحيح\w*|ريال", text):
        return {"round_to": 1}
    return {"round_to": numbers[0]} if len(numbers) == 1 else None


def _level(text: str, column: Column) -> Fields | None:
    if numbered := re.search(r"\blevel \d+", text):
        return {"level": numbered[0]}
    numbers = [number_in(match) for match in re.finditer(NUMBER, text)]
    if band := re.search(r"(\d+) ?- ?(\d+)", text):
        # "Like 30-39"
        numbers = [int(band[2]) - int(band[1]) + 1]
    if len(numbers) == 1 and column.kind is Kind.POSTAL_CODE:
        return {"level": f"prefix {numbers[0]}"}
    if len(numbers) == 1 and column.kind not in (*_PLACES, Kind.DATE):
        return {"level": f"bands of {numbers[0]}"}
    # "The month, not the day" and "regions instead of provinces"
    wanted = re.split(r"\b(?:not|instead|rather|without|بدل\w*|بدون|من غير|مو)\b", text)[0]
    for said in (wanted, text):
        for level, (words, kinds) in _LEVELS.items():
            if column.kind in kinds and _says(words, said):
                # A period of the true date is asked for, not of the shifted one.
                unshifted = column.role is Role.DATE and not level.startswith("bands")
                return {"level": level} | ({"role": Role.QUASI.value} if unshifted else {})
    return None


def _says(words: str, text: str) -> bool:
    return bool(re.search(rf"\b(?:و?(?:[بك]?ال|لل|[بلك])?)(?:{words})\b", text))


def unfitting(columns: Sequence[Column]) -> set[Intent]:
    """Treatments that nobody would ask for these columns without saying their very word."""
    kinds = {column.kind for column in columns}
    return {intent for intent, fitting in _FITTING.items() if kinds and kinds.isdisjoint(fitting)}

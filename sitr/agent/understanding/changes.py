"""From a command that changes the plan to the arguments of its tool."""

import re
from collections.abc import Sequence
from typing import Any

from sitr.agent.understanding.mentions.numbers import NUMBER, number_in
from sitr.agent.understanding.mentions.topics import DAYS, YEARS
from sitr.models.ner import DEFAULT_NER
from sitr.plan.plan import Plan, Thresholds
from sitr.techniques import Column
from sitr.techniques.suppress import Suppress
from sitr.tools.update_classification import UNPINNED
from sitr.vocabulary.kinds import KINDS, Kind
from sitr.vocabulary.roles import Role

Fields = dict[str, Any]

PRECISE_WEIGHT = 5
DIGITS_SHOWN = 4
FIELD_OF = {
    "k": "k",
    "l": "l",
    "t": "t",
    "suppression": "max_suppression",
    "risk": "max_risk",
    "shift": "max_shift_days",
    "weeks": "shift_weeks",
    "recoding": "recoding",
    "order": "keep_order",
    "audience": "audience",
    "sample": "sample",
    "rows": "rows",
    "ner": "ner",
}
_FIXED: dict[str, Fields] = {
    "remove": {"role": Role.DIRECT.value},
    "keep": {"role": Role.KEPT.value},
    "generalize": {"role": Role.QUASI.value},
    "hash": {"role": Role.LINKAGE.value},
    "shift": {"role": Role.DATE.value},
    "scrub": {"role": Role.FREE_TEXT.value},
    "fake": {"stand_in": True},
    "unpin": {"level": UNPINNED},
    "confirm": {"confirmed": True},
    "dmy": {"date_order": "dmy"},
    "mdy": {"date_order": "mdy"},
}
ON_COLUMNS = {*_FIXED, "restore", "prioritize", "mask", "round", "cap", "coarsen"}
_SWITCHES = {"on": True, "kept": True, "off": False, "shuffled": False}


def number_of(word: str) -> float:
    return number_in(next(re.finditer(NUMBER, word)))


def share_of(word: str) -> float:
    """A bare 5 is 5%."""
    value = number_of(word)
    return value / 100 if value >= 1 and not word.endswith("%") else value


def column_fields(verb: str, value: str, column: Column) -> Fields:
    """Empty if the column is already as the command asks."""
    match verb:
        case "restore" if isinstance(column, Suppress):
            usual = KINDS[column.kind or Kind.CATEGORY].role
            return {"role": (Role.KEPT if usual is Role.DIRECT else usual).value}
        case "prioritize" if column.is_quasi:
            return {"weight": PRECISE_WEIGHT}
        case "mask":
            return {"show_last": number_of(value) if value else DIGITS_SHOWN}
        case "cap":
            return {"top_code": number_of(value)}
        case "round" | "coarsen":
            return _coarser("10" if value == "decade" else value, column)
    return _FIXED.get(verb, {})


def _coarser(value: str, column: Column) -> Fields:
    """Rounding an age makes bands of it, and bands of an amount round it."""
    if value in ("hour", "day"):
        return {"time_unit": value}
    if value.isalpha():
        # A period of the true date is asked for, not of the shifted one.
        return {"level": value} | ({"role": Role.QUASI.value} if column.role is Role.DATE else {})
    if column.kind is Kind.POSTAL_CODE:
        return {"level": f"prefix {value}"}
    if column.role is Role.KEPT and column.kind not in YEARS:
        return {"round_to": number_of(value)}
    return {"level": f"bands of {value}"}


def setting_fields(words: Sequence[str], plan: Plan) -> Fields:
    field, k = FIELD_OF[words[0]], plan.thresholds.k
    match words:
        case ["k", "up" | "down" | "others" as how, step]:
            return {"k": {"up": k + int(step), "down": k - int(step), "others": int(step) + 1}[how]}
        case ["k", "off" | "double" | "half" | "default" as how]:
            usual = Thresholds().k
            return {"k": {"off": 1, "double": 2 * k, "half": max(k // 2, 1), "default": usual}[how]}
        case ["shift", count, unit]:
            days = next(days for words, days in DAYS.items() if re.match(words, unit))
            return {field: number_of(count) * days}
        case ["weeks" | "order", switch]:
            return {field: _SWITCHES[switch]}
        case ["ner", "on"]:
            return {field: DEFAULT_NER}
        case [_, "off"]:
            return {field: None}
        case ["recoding" | "audience", value]:
            return {field: value}
        case ["suppression", value]:
            # "Keep at least 97% of the rows"
            share = share_of(value)
            return {field: round(1 - share, 6) if 0.5 < share <= 1 else share}
    return {field: share_of(words[1]) if field == "max_risk" else number_of(words[1])}

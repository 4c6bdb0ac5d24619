"""Whether the figures of a claim are those of its passage."""

import re
from collections import defaultdict

from sitr.documents.placeholders import PLACEHOLDER
from sitr.documents.scoring.arabic_figures import in_english_figures
from sitr.regulations.figures import numbers
from sitr.text.words import fold

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_ANY = "|".join(sorted([*_VALUES, *_SCALES], key=len, reverse=True))
_SPELT = re.compile(rf"\b(?:{_ANY})(?:(?:[ -]|(?<=dred) and |(?<=sand) and )(?:{_ANY}))*\b")
_SCALED = re.compile(r"(\d+(?:\.\d+)?) (thousand|million|billion)\b")
_REPEATED_IN_DIGITS = re.compile(r"(\d+) \((\d+)\)")
_REFERENCE = re.compile(r"\b(?:clause|section|paragraph|page)s? \d+(?:\.\d+)*")
# Hours and months do not convert into each other.
_UNITS = {"minute": (1, "minutes"), "hour": (60, "minutes"), "day": (1440, "minutes")}
_UNITS |= {"week": (10080, "minutes"), "month": (1, "months")}
_UNITS |= {"quarter": (3, "months"), "year": (12, "months")}
_PERIOD = re.compile(
    rf"\b(\d+|an?|every|each|per)\)?[ -](?:(?:business|working|calendar|full|consecutive) )?"
    rf"({'|'.join(_UNITS)})s?\b"
)
_ADVERB = re.compile(r"\b(?:annual(?:ly)?|(year|quarter|month|week)ly)\b")


def figures_agree(claim: str, passage: str) -> bool:
    """Three days are 72 hours, but 30 days are not 30 months."""
    claimed, held = _in_digits(_REFERENCE.sub(" ", _folded(claim))), _in_digits(_folded(passage))
    claimed_periods, held_periods = _periods(claimed), _periods(held)
    lengths = {length for each in held_periods.values() for length in each}
    how_often = claimed_periods.get("each")
    if how_often and "each" in held_periods and not how_often & lengths:
        return False
    for number in numbers(claimed):
        if (periods := claimed_periods.get(number)) and periods <= lengths:
            continue
        if number not in numbers(held) or (periods and number in held_periods):
            return False
    return True


def figures(text: str) -> set[str]:
    """In digits, without those of placeholders and of references to a clause."""
    return numbers(_in_digits(_REFERENCE.sub(" ", _folded(text))))


def _folded(text: str) -> str:
    return in_english_figures(fold(PLACEHOLDER.sub(" ", text)))


def _in_digits(folded: str) -> str:
    folded = _SCALED.sub(lambda m: f"{float(m[1]) * _SCALES[m[2]]:.0f}", folded)
    return _REPEATED_IN_DIGITS.sub(r"\2", _SPELT.sub(_value, folded))


def _value(spelt: re.Match[str]) -> str:
    # Alone, it is more often a pronoun.
    if spelt[0] == "one" and not _PERIOD.match("1" + spelt.string[spelt.end() :]):
        return "one"
    total = part = 0
    for word in re.findall(_ANY, spelt[0]):
        if word in _VALUES:
            part += _VALUES[word]
        elif word == "hundred":
            part = max(part, 1) * 100
        else:
            total, part = total + max(part, 1) * _SCALES[word], 0
    return str(total + part)


def _periods(text: str) -> dict[str, set[tuple[int, str]]]:
    """The lengths of time that each number stands for. "A year" and "yearly" go under "each"."""
    text = _ADVERB.sub(lambda adverb: f"each {adverb[1] or 'year'}", text)
    periods = defaultdict(set)
    for number, unit in _PERIOD.findall(text):
        size, measure = _UNITS[unit]
        count = int(number) if number.isdigit() else 1
        periods[number if number.isdigit() else "each"].add((size * count, measure))
    return dict(periods)

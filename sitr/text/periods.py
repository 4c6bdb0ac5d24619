"""Lengths of time in running text, so that three days are 72 hours."""

import re
from collections import defaultdict

# Hours and months do not convert into each other.
_UNITS = {
    "minutes?|دقيقه|دقايق": (1, "minutes"),
    "hours?|ساعه|ساعات": (60, "minutes"),
    "days?|يوما?|ايام": (1440, "minutes"),
    "weeks?|اسبوعا?|اسابيع": (10080, "minutes"),
    "months?|شهرا?|اشهر|شهور": (1, "months"),
    "quarters?": (3, "months"),
    "years?|سنه|عاما?|سنوات|سنين|اعوام": (12, "months"),
}
_PERIOD = re.compile(
    r"(?<![\w.,])(\d+|one|an?|every|each|per)\)?[ -]"
    rf"(?:(?:business|working|calendar|full|consecutive) )?({'|'.join(_UNITS)})\b"
)
_ADVERB = re.compile(r"\b(?:annual(?:ly)?|(year|quarter|month|week)ly)\b")
EACH = "each"


def periods(digits: str) -> dict[str, set[tuple[int, str]]]:
    """The lengths that each number stands for, in a text that is `in_digits`.

    "A year" and "yearly" go under EACH.
    """
    text = _ADVERB.sub(lambda adverb: f"each {adverb[1] or 'year'}", digits)
    found = defaultdict(set)
    for written, unit in _PERIOD.findall(text):
        size, measure = next(each for form, each in _UNITS.items() if re.fullmatch(form, unit))
        number = "1" if written == "one" else written if written.isdigit() else EACH
        found[number].add((size * (1 if number == EACH else int(number)), measure))
    return dict(found)

"""Bands of numbers and years, and wider bands made of ready-made ones."""

import math
import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from statistics import median

from sitr.language import Text
from sitr.techniques.hierarchies.ladder import STAR, Ladder, Rungs
from sitr.text.numbers import DecimalMark, as_number, number_text
from sitr.text.words import fold

YEAR_WIDTHS = (5, 10, 20, 40)
_MOST_LEVELS = 6
_YEARS = re.compile(
    r"\s*(years?( old)?|yrs?\.?|y/?o|y|سنه|سنوات|سنين|عاما|عام|اعوام)(?=$|\s(and|or|ف|و))"
)
_BAND_LEVEL = re.compile(r"bands of (\d+(?:\.\d+)?)")
_RANGE = re.compile(r"(?:من |from )?[\[(]?(\d+) ?(?:[-–—,]|to|الي) ?(\d+)(\)|\]?)")
_FROM = re.compile(
    r"(\d+) ?(?:\+|(?:and|or) (?:over|above|older|more)|(?:ف|و|او )اكثر|فما فوق)|(?:>=|≥|\+) ?(\d+)"
)
_ABOVE = re.compile(r"(?:>|over|above|اكثر من|اكبر من|فوق) ?(\d+)")
_BELOW = re.compile(r"(<=|≤|<|under|below|less than|اقل من|اصغر من|دون) ?(\d+)")


def band_level(width: float) -> str:
    return f"bands of {number_text(width)}"


def band_width(level: object) -> float | None:
    """The width that a level such as "bands of 10" names."""
    match = _BAND_LEVEL.fullmatch(str(level))
    return float(match[1]) or None if match else None


def band(number: float, width: float, whole: bool = True) -> str:
    low = math.floor(round(number / width, 9)) * width
    if not whole or width % 1:
        return f"[{number_text(low)}, {number_text(low + width)})"
    return _span(low, low + width - 1)


def number_ladder(
    values: Collection[str], mark: DecimalMark, in_years: bool, pinned_width: float | None
) -> Ladder:
    numbers = sorted({number for value in values if (number := quantity(value, mark)) is not None})
    whole = all(number % 1 == 0 for number in numbers)
    widths = [pinned_width] if pinned_width else YEAR_WIDTHS if in_years else round_widths(numbers)

    def climb(value: str) -> Rungs | None:
        number = quantity(value, mark)
        if number is None:
            return None
        bare = number_text(number)
        name = Text(bare, bare) if in_years or as_number(value) is None else None
        return Rungs(number, tuple(band(number, width, whole) for width in widths), name)

    return Ladder(tuple(map(band_level, widths)), climb)


def ready_made_band_ladder(values: Collection[str]) -> Ladder:
    """Neighbouring bands join in twos, then fours, and so on."""
    bands = sorted({limits for value in values if (limits := band_limits(value))})
    sizes = [size for size in (2, 4, 8, 16) if size < len(bands)]

    def climb(value: str) -> Rungs | None:
        limits = band_limits(value)
        if limits is None:
            return None
        position = bands.index(limits)
        runs = (bands[position - position % size :][:size] for size in sizes)
        return Rungs(limits, tuple(_span(run[0][0], max(high for _, high in run)) for run in runs))

    return Ladder(tuple(f"{size} bands joined" for size in sizes), climb)


def extent(label: str) -> tuple[float, float] | None:
    """The least and the most that a number or a band stands for."""
    number = as_number(label)
    return band_limits(label) if number is None else (number, number)


def _span(low: float, high: float) -> str:
    if math.isinf(low):
        return STAR if math.isinf(high) else f"<{number_text(high + 1)}"
    if math.isinf(high):
        return f"{number_text(low)}+"
    if low == high:
        return number_text(low)
    # A spreadsheet turns 10-14 into a day in October.
    joint = " to " if 1 <= low <= 12 or low < 0 else "-"
    return f"{number_text(low)}{joint}{number_text(high)}"


def quantity(value: str, mark: DecimalMark) -> float | None:
    return as_number(_YEARS.sub("", fold(value)), mark)


def band_limits(value: str) -> tuple[float, float] | None:
    text = _YEARS.sub("", fold(value))
    if match := _RANGE.fullmatch(text):
        low, high = int(match[1]), int(match[2]) - (match[3] == ")")
        return (low, high) if low <= high else None
    if match := _FROM.fullmatch(text):
        return int(match[1] or match[2]), math.inf
    if match := _ABOVE.fullmatch(text):
        return int(match[1]) + 1, math.inf
    if match := _BELOW.fullmatch(text):
        return -math.inf, int(match[2]) - (match[1] not in ("<=", "≤"))
    return None


def round_widths(numbers: Sequence[float]) -> Sequence[float]:
    """Round widths, each dividing the next, between the usual gap and the whole range."""
    if len(numbers) < 3:
        return ()
    gap, span = median(b - a for a, b in pairwise(numbers)), numbers[-1] - numbers[0]
    if gap == 1 and span <= 16:
        return [width for width in (2, 4, 8) if width <= span]
    for leads in ((1, 5), (1,)):
        rounds = (lead * 10.0**power for power in range(-6, 15) for lead in leads)
        widths = [width for width in rounds if gap < width <= span]
        if len(widths) <= _MOST_LEVELS:
            break
    return widths[-_MOST_LEVELS:]

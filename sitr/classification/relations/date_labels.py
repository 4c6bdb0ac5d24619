"""Labels and counts that tell a date, or a part of one."""

import re
from calendar import MONDAY, SATURDAY, SUNDAY
from collections import Counter
from collections.abc import Callable
from datetime import date, timedelta
from functools import cache, partial

import numpy as np

from sitr.saudi.calendars import calendar_date
from sitr.text.numbers import as_number
from sitr.text.words import plain

FEWEST_DATES = 8


def _hijri(day: date) -> tuple[int, int, int]:
    return calendar_date(day.toordinal(), hijri=True) or (0, 0, 0)


def _week_start(day: date, weekday: int) -> int:
    return (day - timedelta((day.weekday() - weekday) % 7)).day


# The numbers by which a label tells a part of a date: 202403, W11, or "10 Mar to 16 Mar".
_WAYS: list[tuple[str, Callable[[date], int]]] = [
    ("day", lambda day: day.day),
    ("day", lambda day: day.timetuple().tm_yday),
    ("week", lambda day: day.isocalendar().week),
    ("week", lambda day: int(day.strftime("%G%V"))),
    ("week", lambda day: int(day.strftime("%U"))),
    ("week", lambda day: int(day.strftime("%U")) + 1),
    *(("week", partial(_week_start, weekday=first)) for first in (MONDAY, SATURDAY, SUNDAY)),
    ("month", lambda day: day.month),
    ("month", lambda day: int(day.strftime("%Y%m"))),
    ("quarter", lambda day: (day.month + 2) // 3),
    ("hijri month", lambda day: _hijri(day)[1]),
    ("hijri month", lambda day: 100 * _hijri(day)[0] + _hijri(day)[1]),
    ("year", lambda day: day.year),
    ("year", lambda day: _hijri(day)[0]),
]


@cache
def _numbers_of(day: int) -> list[int]:
    return [way(date.fromordinal(day)) for _, way in _WAYS]


def written_part(cells: list[str], days: list[int]) -> str | None:
    """The part of the dates that the cells spell out, if they do."""
    written = [set(map(int, re.findall(r"\d{1,8}", plain(cell)))) for cell in cells]
    for (part, _), expected in zip(_WAYS, zip(*map(_numbers_of, days), strict=True), strict=True):
        met = sum(number in numbers for number, numbers in zip(expected, written, strict=True))
        # A column that always says 2024 tells nothing that the commonest guess would not.
        if met >= 0.9 * len(days) and met > Counter(expected).most_common(1)[0][1] + 1:
            return part
    return None


def counts_days(cells: list[str], days: list[int]) -> bool:
    """Whether the numbers tell the day to within a month, as a tenure in days or months does."""
    pairs = [
        (n, day)
        for cell, day in zip(cells, days, strict=True)
        if (n := as_number(cell)) is not None
    ]
    if len({number for number, _ in pairs}) < FEWEST_DATES:
        return False
    numbers, dates = np.array(pairs).T
    error = np.quantile(abs(np.polyval(np.polyfit(numbers, dates, 1), numbers) - dates), 0.9)
    return bool(error <= 16 and 15 * error < np.ptp(dates))

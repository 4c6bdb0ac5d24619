"""The Gregorian and Umm al-Qura calendars: day numbers and month names."""

from datetime import date
from functools import cache

from hijridate import Gregorian, Hijri

from sitr.text.words import fold

HIJRI_YEARS = range(1343, 1501)
# Research databases move their dates a century ahead.
GREGORIAN_YEARS = range(1901, 2220)
# 1900-01-01 and 2099-12-31 stand for "none" in many systems. Shifted, they would show the offset.
_NO_DATES = (
    (2099, 1, 1),
    (2099, 12, 31),
    (2100, 1, 1),
    (2100, 12, 31),
    (2199, 12, 31),
    (2200, 1, 1),
    (2200, 12, 31),
)

YearMonthDay = tuple[int, int, int]
MonthNames = tuple[str, ...]


def _names(names: str) -> MonthNames:
    return tuple(name.strip() for name in names.split(","))


GREGORIAN_MONTHS = (
    _names("Jan, Feb, Mar, Apr, May, Jun, Jul, Aug, Sep, Oct, Nov, Dec"),
    _names(
        "January, February, March, April, May, June, July, August, September, October, "
        "November, December"
    ),
    _names("يناير, فبراير, مارس, أبريل, مايو, يونيو, يوليو, أغسطس, سبتمبر, أكتوبر, نوفمبر, ديسمبر"),
)
HIJRI_MONTHS = (
    _names(
        "محرم, صفر, ربيع الأول, ربيع الآخر, جمادى الأولى, جمادى الآخرة, رجب, شعبان, رمضان, شوال, "
        "ذو القعدة, ذو الحجة"
    ),
    _names(
        "Muharram, Safar, Rabi Al-Awwal, Rabi Al-Thani, Jumada Al-Ula, Jumada Al-Akhirah, Rajab, "
        "Shaban, Ramadan, Shawwal, Dhu Al-Qadah, Dhu Al-Hijjah"
    ),
)
_WEEKS = (
    _names("Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday"),
    _names("Mon, Tue, Wed, Thu, Fri, Sat, Sun"),
    _names("الاثنين, الثلاثاء, الأربعاء, الخميس, الجمعة, السبت, الأحد"),
    _names("الإثنين, الثلاثاء, الاربعاء, الخميس, الجمعه, السبت, الاحد"),
)
# Each name of a day, with the week of names that it belongs to.
WEEKDAYS = {name: week for week in reversed(_WEEKS) for name in week}
_OTHER_SPELLINGS = {
    "Sep": "Sept",
    "يونيو": "يونيه",
    "يوليو": "يوليه",
    "ربيع الأول": "ربيع أول",
    "ربيع الآخر": "ربيع الثاني, ربيع ثاني",
    "جمادى الأولى": "جمادى الأول, جماد الأول, جماد أول",
    "جمادى الآخرة": "جمادى الثانية, جمادى الثاني, جمادى الآخر, جماد الثاني, جماد ثاني",
    "ذو القعدة": "ذي القعدة",
    "ذو الحجة": "ذي الحجة",
    "Rabi Al-Awwal": "Rabi I",
    "Rabi Al-Thani": "Rabi II, Rabi Al-Akhir",
    "Jumada Al-Ula": "Jumada I, Jumada Al-Awwal",
    "Jumada Al-Akhirah": "Jumada II, Jumada Al-Thani, Jumada Al-Thaniyah",
    "Dhu Al-Qadah": "Dhul Qadah, Dhu Al-Qidah, Dhul Qidah",
    "Dhu Al-Hijjah": "Dhul Hijjah",
}


@cache
def day_number(year: int, month: int, day: int) -> int | None:
    """The ordinal of a date in either calendar, told apart by its year. None if it is no date."""
    try:
        if year in HIJRI_YEARS:
            return Hijri(year, month, day).to_gregorian().toordinal()
        if year in GREGORIAN_YEARS and (year, month, day) not in _NO_DATES:
            return date(year, month, day).toordinal()
    except (ValueError, OverflowError):
        pass
    return None


@cache
def calendar_date(number: int, hijri: bool) -> YearMonthDay | None:
    """None where the Umm al-Qura tables end."""
    day = date.fromordinal(number)
    if not hijri:
        return day.year, day.month, day.day
    try:
        return Gregorian.fromdate(day).to_hijri().datetuple()
    except OverflowError:
        return None


def find_month(name: str) -> tuple[int, tuple[MonthNames, ...]] | None:
    """A month's number, and each set of names that it could belong to (May fits two)."""
    return _month_index().get(_letters(name))


def is_hijri(names: MonthNames) -> bool:
    return names in HIJRI_MONTHS


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, fold(name)))


@cache
def _month_index() -> dict[str, tuple[int, tuple[MonthNames, ...]]]:
    index: dict[str, tuple[int, tuple[MonthNames, ...]]] = {}
    for names in GREGORIAN_MONTHS + HIJRI_MONTHS:
        for number, name in enumerate(names, start=1):
            for spelling in _names(_OTHER_SPELLINGS.get(name, name) + "," + name):
                _, known = index.get(_letters(spelling), (number, ()))
                index[_letters(spelling)] = number, tuple(dict.fromkeys((*known, names)))
    return index

"""The levels that the plan table offers for a column, and their names."""

from sitr.anonymization.hierarchies.numbers import YEAR_WIDTHS, band_level
from sitr.anonymization.plan import Column
from sitr.anonymization.vocabulary import Kind
from sitr.language import Text

_YEARS = tuple(map(band_level, YEAR_WIDTHS))
_AMOUNTS = tuple(map(band_level, (5, 10, 50, 100, 500, 1000, 5000, 10000)))
_GROUPS = ("group", "broad group")
_LEVELS: dict[Kind | None, tuple[str, ...]] = {
    Kind.AGE: _YEARS,
    Kind.YEAR: _YEARS,
    Kind.BIRTH_DATE: _YEARS,
    Kind.AMOUNT: _AMOUNTS,
    Kind.NUMBER: _AMOUNTS,
    Kind.DATE: ("day", "month", "quarter", "year"),
    Kind.PLACE: ("province", "region", "country"),
    Kind.NATIONALITY: ("region", "continent"),
    Kind.POSTAL_CODE: ("prefix 4", "prefix 3", "prefix 2", "prefix 1"),
    Kind.EDUCATION: _GROUPS,
    Kind.MARITAL_STATUS: _GROUPS,
}
_NAMES = {
    "any": Text("automatic", "تلقائي"),
    "exact": Text("exact value", "القيمة كما هي"),
    "*": Text("hidden (*)", "مخفي (*)"),
    "bands of {}": Text("bands of {}", "فئات بطول {}"),
    "prefix {}": Text("first {} digits", "الخانات الأولى: {}"),
    "day": Text("day", "اليوم"),
    "month": Text("month", "الشهر"),
    "quarter": Text("quarter", "ربع السنة"),
    "year": Text("year", "السنة"),
    "city": Text("city", "المدينة"),
    "province": Text("province", "المنطقة"),
    "region": Text("region", "الإقليم"),
    "country": Text("country", "الدولة"),
    "continent": Text("continent", "القارة"),
    "group": Text("group", "مجموعة"),
    "broad group": Text("broad group", "مجموعة واسعة"),
}


def levels_of(column: Column) -> tuple[str, ...]:
    """Those usual for its kind, finest first. The tool refuses one that the data lacks."""
    return () if column.hierarchy else _LEVELS.get(column.kind, ())


def level_name(level: str) -> Text:
    words = level.rstrip("0123456789.")
    number = level.removeprefix(words)
    name = _NAMES.get(words + "{}" if number else words)
    return Text(name.en.format(number), name.ar.format(number)) if name else Text(level, level)

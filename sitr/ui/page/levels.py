"""The levels that the plan table offers for a column, and their names."""

from sitr.anonymization.hierarchies import EXACT, STAR
from sitr.anonymization.hierarchies.numbers import YEAR_WIDTHS, band_level
from sitr.language import Text
from sitr.plan.plan import Column
from sitr.plan.vocabulary import Kind
from sitr.report.levels import level_name
from sitr.tools.update_classification import UNPINNED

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
# The report has no need of these, or words them for the middle of a sentence.
_IN_A_LIST = {
    UNPINNED: Text("automatic", "تلقائي"),
    EXACT: Text("exact value", "القيمة كما هي"),
    STAR: Text("hidden (*)", "مخفي (*)"),
    "city": Text("city", "المدينة"),
}


def levels_of(column: Column) -> tuple[str, ...]:
    """Those usual for its kind, finest first. The tool refuses one that the data lacks."""
    return () if column.hierarchy else _LEVELS.get(column.kind, ())


def level_label(level: str) -> Text:
    return _IN_A_LIST.get(level) or level_name(level)

"""Which columns the plan table shows, and what each of their lists offers."""

from dataclasses import dataclass
from typing import NamedTuple

from sitr.anonymization.hierarchies import EXACT, STAR
from sitr.classification.confidence import doubtful_columns
from sitr.language import Text
from sitr.plan.kinds import TECHNIQUE_NAMES
from sitr.plan.plan import Column, ResolvedPlan
from sitr.plan.vocabulary import Kind, Technique
from sitr.text.words import fold
from sitr.tools.update_classification import UNPINNED
from sitr.ui.page.levels import level_label, levels_of
from sitr.ui.page.view import View

PAGE_SIZE = 25
_NUMERIC = (Kind.AMOUNT, Kind.NUMBER, Kind.CREDIT, Kind.HEALTH, Kind.AGE)
_LAST = Text("last {n}", "آخر {n}")
_TIME_UNITS = {
    "": Text("time kept", "الوقت كما هو"),
    "hour": Text("to the hour", "حتى الساعة"),
    "day": Text("to the day", "حتى اليوم"),
}


@dataclass(frozen=True)
class Listing:
    # Each name with its place in the file, which stays the same when the order changes.
    shown: list[tuple[int, str]]
    doubtful: list[str]
    matches: int
    page: int

    @property
    def start(self) -> int:
        return self.page * PAGE_SIZE


def listing(plan: ResolvedPlan, view: View) -> Listing:
    """Least sure first, then in the file's order."""
    doubtful, query = doubtful_columns(plan), fold(view.query.replace("_", " "))
    places = {name: place for place, name in enumerate(plan.columns)}
    names = [
        name
        for name in dict.fromkeys([*doubtful, *plan.columns])
        if query in fold(name.replace("_", " "))
        and (
            name in doubtful
            if view.only == "doubtful"
            else view.only in ("", plan.columns[name].role)
        )
    ]
    page = min(view.page, max(len(names) - 1, 0) // PAGE_SIZE)
    shown = names[page * PAGE_SIZE :][:PAGE_SIZE]
    return Listing([(places[name], name) for name in shown], doubtful, len(names), page)


def treatment_choices(column: Column) -> dict[Technique, Text]:
    """Without those that could not apply to this kind of column."""
    unfit = {
        Technique.COARSEN: not levels_of(column),
        Technique.ROUND: column.kind not in _NUMERIC,
        Technique.MASK: column.kind in (Kind.DATE, Kind.BIRTH_DATE, Kind.CARD_SECRET),
    }
    return {
        technique: name
        for technique, name in TECHNIQUE_NAMES.items()
        if technique is column.technique or not unfit.get(technique)
    }


class Detail(NamedTuple):
    """The option that says how far a treatment goes. Without choices it is a number to type."""

    field: str
    value: str
    choices: dict[str, Text]


def detail_of(column: Column) -> Detail | None:
    if column.is_quasi or column.technique is Technique.COARSEN:
        level = str(column.level) if column.has("level") else UNPINNED
        levels = [*((UNPINNED, EXACT) if column.is_quasi else ()), *levels_of(column), STAR, level]
        return Detail("level", level, {each: level_label(each) for each in levels})
    match column.technique:
        case Technique.MASK:
            lengths = {str(n): _LAST.fill(n=n) for n in range(1, 5)}
            return Detail("show_last", str(column.show_last), lengths)
        case Technique.ROUND:
            return Detail("round_to", f"{column.round_to:.15g}" if column.round_to else "", {})
        case Technique.DATE_SHIFT:
            return Detail("time_unit", column.time_unit or "", _TIME_UNITS)
    return None

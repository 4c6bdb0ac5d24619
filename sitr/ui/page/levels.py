"""The levels that the plan table offers for a column, and their names."""

from sitr.language import Text
from sitr.techniques import Column
from sitr.techniques.hierarchies import EXACT, STAR, usual_levels
from sitr.tools.update_classification import UNPINNED
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.levels import level_name

# The report has no need of these, or words them for the middle of a sentence.
_IN_A_LIST = {
    UNPINNED: Text("automatic", "تلقائي"),
    EXACT: Text("exact value", "القيمة كما هي"),
    STAR: Text("hidden (*)", "مخفي (*)"),
}


def levels_of(column: Column) -> tuple[str, ...]:
    """Those usual for its kind, finest first. The tool refuses one that the data lacks."""
    return () if column.hierarchy else usual_levels(column.kind or Kind.CATEGORY)


def level_label(level: str) -> Text:
    return _IN_A_LIST.get(level) or level_name(level)

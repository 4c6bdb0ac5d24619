"""Keep: the text is unchanged."""

import polars as pl

from sitr.language import Text
from sitr.tables.types import ColumnType
from sitr.techniques.column import About, Column, Output, Rows
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="KEEP",
    role=Role.KEPT,
    output=Output.TEXT,
    done=Text("kept", "يبقى كما هو"),
    why=Text(
        "The analysis needs it and it does not name anyone, so it is kept; it is still personal "
        "data.",
        "التحليل يحتاج إليه وهو لا يسمّي أحدًا، ولذلك يبقى، مع أنه يظل بيانات شخصية.",
    ),
    cited_as="KEEP",
)


class Keep(Column):
    @staticmethod
    def about() -> About:
        return _ABOUT

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        return cells

    def stored_as(self, before: ColumnType) -> ColumnType:
        return before

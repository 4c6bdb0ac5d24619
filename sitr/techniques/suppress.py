"""Suppress: the column is dropped."""

import polars as pl

from sitr.language import Text
from sitr.techniques.column import About, Column, Output, Rows
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="SUPPRESS",
    role=Role.DIRECT,
    output=Output.NOTHING,
    done=Text("removed", "يُحذف"),
    why=Text(
        "A direct identifier points to a person by itself, so it is suppressed.",
        "المعرّف المباشر يدل على الشخص وحده، ولذلك يُحذف.",
    ),
    cited_as="SUPPRESS",
    strength=9,
)


class Suppress(Column):
    @staticmethod
    def about() -> About:
        return _ABOUT

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        """A column whose output is NOTHING is never written, so no cell is needed."""
        return cells.clear(len(cells))

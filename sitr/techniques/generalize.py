"""Generalize: each value becomes itself or a wider label, so that every group holds k people.

The labels are in `hierarchies/`. Which one a person gets depends on everyone else, so
`anonymization/search/` chooses them for all such columns at once.
"""

import polars as pl

from sitr.language import Text
from sitr.techniques.column import About, Column, Output, Rows
from sitr.techniques.hierarchies import require_hierarchy
from sitr.techniques.moving_dates import birth_years
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="GENERALIZE",
    role=Role.QUASI,
    output=Output.LABELS,
    done=Text("generalized", "يُعمَّم"),
    why=Text(
        "A quasi-identifier can identify someone when combined with others, so it is generalized.",
        "شبه المعرّف قد يدل على الشخص إذا اجتمع مع غيره، ولذلك يُعمَّم.",
    ),
    cited_as="GENERALIZE",
)


class Generalize(Column):
    @staticmethod
    def about() -> About:
        return _ABOUT

    @property
    def is_quasi(self) -> bool:
        return True

    def treat(self, cells: pl.Series, rows: Rows, survey: None) -> pl.Series:
        return starting_values(cells, self)

    def require_treatable(self, cells: pl.Series) -> None:
        require_hierarchy(self, cells)


def starting_values(cells: pl.Series, column: Column) -> pl.Series:
    """The leaves of its hierarchy."""
    if column.kind is Kind.BIRTH_DATE:
        return birth_years(cells, pl.Series([0]), column.date_order or "dmy")
    return cells

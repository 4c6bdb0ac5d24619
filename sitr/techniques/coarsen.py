"""Coarsen: every value goes to one level of its hierarchy, outside k."""

from collections import Counter

import polars as pl

from sitr.language import Text
from sitr.tables.cells import commonest_first, counted_values, translated
from sitr.techniques.column import About, Column, Output, Rows
from sitr.techniques.generalize import starting_values
from sitr.techniques.hierarchies import build_hierarchy, require_hierarchy, usual_levels
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_ABOUT = About(
    name="COARSEN",
    role=Role.KEPT,
    output=Output.LABELS,
    done=Text("coarsened", "يُعمَّم إلى مستوى ثابت"),
    why=Text(
        "It is released at one fixed, broader level, outside k.",
        "يُسلَّم معمَّمًا إلى مستوى ثابت، خارج k.",
    ),
    cited_as="COARSEN",
    chosen_by={"level": "*"},
)


class Coarsen(Column):
    @staticmethod
    def about() -> About:
        return _ABOUT

    @staticmethod
    def suits(kind: Kind) -> bool:
        return bool(usual_levels(kind))

    def survey(self, cells: pl.Series) -> Counter[str]:
        return counted_values(self._leaves(cells))

    def treat(self, cells: pl.Series, rows: Rows, survey: Counter[str]) -> pl.Series:
        return self.labels(cells, survey)

    def labels(self, cells: pl.Series, survey: Counter[str]) -> pl.Series:
        hierarchy = build_hierarchy(cells.name, self, commonest_first(survey))
        labels = {cell: path[hierarchy.pinned or 0] for cell, path in hierarchy.paths.items()}
        return translated(self._leaves(cells), {"": ""} | labels)

    def _leaves(self, cells: pl.Series) -> pl.Series:
        """No month depends on the time of day, and without it there are few values to read."""
        if self.period in (None, "day"):
            return starting_values(cells, self)
        days = at_midnight(cells, self.date_order or "dmy")
        return days.per_row(days.values).alias(cells.name)

    def require_treatable(self, cells: pl.Series) -> None:
        require_hierarchy(self, cells)

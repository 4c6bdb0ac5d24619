"""How each column stands to the people of a table, and to its quasi-identifiers."""

from functools import cached_property

import numpy as np
import polars as pl

from sitr.anonymization.people import subjects
from sitr.classification.relations.dependence import Codes, codes, reveals, share_varying
from sitr.plan.plan import ResolvedPlan

_MOST_ROWS = 20_000


class Relations:
    """Looks at whole people, up to a bound on rows, so that a large table stays quick."""

    def __init__(
        self, table: pl.DataFrame, plan: ResolvedPlan, who: pl.Series | None = None
    ) -> None:
        who = subjects(table, plan.subject) if who is None else who
        rows = np.flatnonzero(who.hash().to_numpy() % (1 + table.height // _MOST_ROWS) == 0)
        if len(rows) < _MOST_ROWS / 10:
            rows = np.arange(min(table.height, _MOST_ROWS))
        self.table, self.who, self._plan = table[rows], codes(who[rows]), plan
        self._codes: dict[str, Codes] = {}
        self.people = len(np.unique(self.who))

    def codes(self, name: str) -> Codes:
        if name not in self._codes:
            self._codes[name] = codes(self.table.get_column(name))
        return self._codes[name]

    def share_varying(self, name: str) -> float:
        return share_varying(self.who, self.codes(name))

    def is_personal(self, name: str) -> bool:
        """Whether it stays with a person, and most people have a value of their own."""
        is_varied = self.people > 10 and len(np.unique(self.codes(name))) > self.people / 2
        return is_varied and self.share_varying(name) < 0.1

    def quasi_identifier_given_back(self, name: str, is_explained: bool = False) -> str | None:
        """Judged on one row a person, as anything constant for a person repeats with them.

        A column that `is_explained` may well differ by sex, as a diagnosis or a product does.
        """
        given = self.codes(name)[self._first_rows]
        others = {q: self.codes(q)[self._first_rows] for q in self._plan.quasi_identifiers}

        def tells(other: Codes) -> float:
            return 0 if is_explained and other.max() < 2 else reveals(given, other)

        # What follows from a quasi-identifier narrows it down again, and so splits its groups.
        if any(max(tells(o), reveals(o, given)) >= 0.9 for o in others.values()):
            return max(others, key=lambda quasi: reveals(given, others[quasi]))
        return None

    @cached_property
    def _first_rows(self) -> Codes:
        return np.unique(self.who, return_index=True)[1]

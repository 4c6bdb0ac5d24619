"""What reaching the thresholds takes."""

from dataclasses import dataclass, field

import numpy as np

from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.search.problem import Recoding

# Ends the name of the column that says, in a release of several files, who has rows in one.
PRESENCE = ": has rows"


@dataclass(frozen=True)
class Cost:
    """Loss runs from 0 (nothing) to 1 (everything)."""

    rows_dropped: int = 0
    rows_starred: int = 0
    loss_by_column: dict[str, float] = field(default_factory=dict)
    rows_outside_hierarchy: dict[str, int] = field(default_factory=dict)
    # Of those dropped, the rows of people who have no one label at a column's pinned level.
    rows_barred: dict[str, int] = field(default_factory=dict)
    # Global recoding only: each column's level, and whether no other choice loses less.
    levels: dict[str, str] | None = None
    optimal: bool = False
    # The columns that were raised to a level before the search, for it to fit in memory.
    coarsened_first: dict[str, str] = field(default_factory=dict)

    @property
    def loss(self) -> float:
        return sum(self.loss_by_column.values()) / max(len(self.loss_by_column), 1)


def cost_of(counted: Counted, recoding: Recoding) -> Cost:
    rows, dimensions = counted.rows, counted.dimensions
    kept_rows, nodes = rows[recoding.kept], recoding.nodes[recoding.kept]
    dropped = int(rows.sum() - kept_rows.sum())
    written = {axis: d for axis, d in enumerate(dimensions) if not d.name.endswith(PRESENCE)}
    starred = (nodes[:, list(written)] == [d.star for d in written.values()]).all(axis=1)
    levels = None
    if recoding.levels is not None:
        levels = {d.name: d.level_names[d.levels[recoding.levels[a]]] for a, d in written.items()}
    return Cost(
        rows_dropped=dropped,
        rows_starred=int(kept_rows[starred].sum()),
        loss_by_column={
            d.name: float(np.bincount(nodes[:, axis], kept_rows, len(d.cost)) @ d.cost + dropped)
            / int(rows.sum())
            for axis, d in written.items()
        },
        rows_outside_hierarchy={d.name: d.unknown_rows for d in dimensions if d.unknown_rows},
        rows_barred=counted.rows_barred,
        levels=levels,
        optimal=recoding.optimal,
        coarsened_first={d.name: d.level_names[d.lowest] for d in dimensions if d.lowest},
    )

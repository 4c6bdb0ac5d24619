"""Choosing groups under k alone by Lagrangian pricing.

The sweep lets a cheap cell take people whom a dearer one needed more. Here each person has a
price, and a cell recruits the team whose prices most exceed its cost. Prices rise for people whom
nobody recruits and fall for contested ones; the steadiest teams are then fixed, a few at a time.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from sitr.anonymization.search.arrays import (
    first_members,
    flagged,
    number,
    ranges,
    run_heads,
    stable_order,
)
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Floats, Ints

# Single precision halves the time, and prices only guide the choice.
Prices = NDArray[np.float32]

# A person applies to cells that cost up to this much more than their present one.
_REACH_FACTOR, _REACH_MARGIN = 1.3, 0.06
_SEATS_PER_K = 3
_MOST_SEATS = 4_000_000
_FIRST_STEP, _LAST_STEP = 0.1, 0.03
_STEPS_PER_BATCH = 10
_WARM_UP_BATCHES = 8
_CORE_CELLS_PER_GROUP, _FEWEST_CORE_CELLS = 4, 200
_FIXED_SHARE = 0.1
# The price of an empty seat, and of a person already fixed: no team gains by taking either.
_ABSENT = -1e9


@dataclass(frozen=True)
class Cells:
    # [cell, seat] -> a unit that may join, or one past the last unit for an empty seat.
    applicants: Ints
    cost: Prices

    def __len__(self) -> int:
        return len(self.cost)

    def __getitem__(self, chosen: Ints) -> "Cells":
        return Cells(self.applicants.take(chosen, axis=0), self.cost[chosen])


def price(start: Partition, shapes: Ints, k: int, effort: float) -> Ints:
    """[unit] -> a label for its group, or -1. Each unit must be one named person."""
    batches = max(1, round(effort))
    present = (1 - start.precision[start.group]).clip(min=0)
    market = Market(start, _cells(start, present, shapes, k), present, k)
    steps = np.geomspace(_FIRST_STEP, _LAST_STEP, _WARM_UP_BATCHES * batches).tolist()
    while len(market.cells):
        for step in steps:
            market.adjust(step)
        if not market.fix_steadiest():
            break
        steps = [_LAST_STEP] * batches
    return market.label[:-1]


class Market:
    def __init__(self, start: Partition, cells: Cells, present: Floats, k: int) -> None:
        self.cells = cells
        self._k = k
        size = len(start.units) + 1
        self.label = np.full(size, -1)
        self._groups = 0
        self._rows = np.append(start.units.rows, 1).astype(np.float32)
        self._rows_vary = np.ptp(start.units.rows) > 0
        self._free = flagged(start.members, size)
        # Prices are for one row. The slight slope stops identical people from moving in step.
        self._price = np.full(size, _ABSENT, dtype=np.float32)
        self._price[start.members] = present + 1e-3 * (start.members * 0.618 % 1)
        self._mean_price = float(present.mean()) + 1e-3
        # Nobody pays more than a fixed group that would take them, or than being dropped.
        self._ceiling = np.ones(size, dtype=np.float32)
        self._trend = np.zeros(size, dtype=np.float32)
        # [cell] -> how often it has lately made a profit.
        self._steadiness = np.zeros(len(cells), dtype=np.float32)

    def adjust(self, step: float) -> None:
        """A batch of subgradient steps, over the cells that are nearest to a profit."""
        _, profit = self._best_teams(self._margins(self.cells))
        wanted = _FEWEST_CORE_CELLS + int(self._free.sum()) * _CORE_CELLS_PER_GROUP // self._k
        core = (profit >= np.sort(profit)[-wanted:][0]).nonzero()[0]
        cells = self.cells[core]
        # Steps are in proportion to the price, with a floor so that a price of 0 can rise.
        stride = step * self._free * (self._price.clip(min=0) + 0.2 * self._mean_price)
        for _ in range(_STEPS_PER_BATCH):
            margins = self._margins(cells)
            lowest, profit = self._best_teams(margins)
            active = (profit > 0).nonzero()[0]
            recruits = cells.applicants[active][margins[active] >= lowest[active, None]]
            demand = np.bincount(recruits, minlength=len(self._price))
            # Each person is wanted once. Capping and smoothing the gap damps oscillation.
            self._trend += (np.maximum(1 - demand, -2) - self._trend) / 2
            self._price += stride * self._trend
            np.minimum(self._price, self._ceiling, out=self._price)
            self._steadiness *= 0.9
            self._steadiness[core[active]] += 0.1

    def fix_steadiest(self) -> bool:
        """Make groups of the best k in some steady cells. False if there is none to make."""
        quota = max(3, int(self._free.sum() / self._k * _FIXED_SHARE))
        steady = self._steadiness.nonzero()[0]
        steady = steady[np.argsort(-self._steadiness[steady], kind="stable")]
        # Steady cells often overlap, so several are tried for each one wanted.
        cells = self.cells[steady[: 4 * quota + 20]]
        seats = np.argsort(-self._margins(cells), axis=1, kind="stable")[:, : self._k]
        before = self._groups
        for applicants, cost, best in zip(cells.applicants, cells.cost, seats, strict=True):
            team = applicants[best]
            if self._groups < before + quota and self._free[team].all():
                self._free[team], self._price[team] = False, _ABSENT
                # The others may fall back on this group, but stay free to find a better one.
                others = applicants[self._free[applicants] & (self._ceiling[applicants] > cost)]
                self._ceiling[others] = cost
                self.label[team] = self.label[others] = self._groups
                self._groups += 1

        free = self._free[self.cells.applicants]
        gaining = free & (self._ceiling[self.cells.applicants] > self.cells.cost[:, None])
        alive = ((free.sum(axis=1) >= self._k) & gaining.any(axis=1)).nonzero()[0]
        self.cells, self._steadiness = self.cells[alive], self._steadiness[alive]
        return self._groups > before

    def _margins(self, cells: Cells) -> Prices:
        """[cell, seat] -> what the cell gains by recruiting that applicant."""
        margins = self._price.take(cells.applicants)
        margins -= cells.cost[:, None]
        if self._rows_vary:
            margins *= self._rows.take(cells.applicants)
        return margins

    def _best_teams(self, margins: Prices) -> tuple[Prices, Prices]:
        """The lowest margin recruited, and the profit: the best k, and all others who pay."""
        ranked = np.sort(margins, axis=1)
        lowest = np.minimum(ranked[:, -self._k], 0)
        np.maximum(ranked[:, : -self._k], 0, out=ranked[:, : -self._k])
        return lowest, np.einsum("ij->i", ranked)


def _cells(start: Partition, present: Floats, shapes: Ints, k: int) -> Cells:
    """The cells of each shape that k people would consider. A crowded cell is listed in parts."""
    units, seats = start.units, _SEATS_PER_K * k
    neediest = np.argsort(-present, kind="stable")
    members, reach = start.members[neediest], present[neediest] * _REACH_FACTOR + _REACH_MARGIN
    costs = [cost[:, members].astype(np.float32) for cost in units.costs]
    applicants, cell_costs, listed = [], [], 0
    for shape in shapes:
        cost = reduce(
            np.add, (by_level[level] for by_level, level in zip(costs, shape, strict=True))
        )
        willing = (cost <= reach).nonzero()[0]
        keys = units.cell_keys(shape, members[willing])
        order = stable_order(keys)
        begins, ends = _parts(keys[order], k, seats)
        seat = begins[:, None] + np.arange(seats)
        queue = members[willing[order]]
        applicants.append(np.where(seat < ends[:, None], queue.take(seat, mode="clip"), len(units)))
        cell_costs.append(cost[willing[order[begins]]])
        listed += seat.size
        if listed > _MOST_SEATS:
            break
    cells = Cells(np.concatenate(applicants), np.concatenate(cell_costs))
    # The same people often fill a cell and several above it. Only the cheapest is of use.
    cells = cells[np.argsort(cells.cost, kind="stable")]
    # Teams are compared by a checksum: a clash merely loses one cell of many.
    tags = np.random.default_rng(0).integers(1 << 32, size=len(units) + 1)
    return cells[first_members(*number(tags[cells.applicants].sum(axis=1)))]


def _parts(keys: Ints, shortest: int, longest: int) -> tuple[Ints, Ints]:
    """Where each long enough run of equal keys begins and ends, long runs being cut evenly."""
    begins = run_heads(keys).nonzero()[0]
    lengths = np.diff(begins, append=len(keys))
    parts = np.where(lengths >= shortest, -(-lengths // longest), 0)
    index = ranges(np.zeros_like(parts), parts)
    begins, lengths, parts = begins.repeat(parts), lengths.repeat(parts), parts.repeat(parts)
    return begins + lengths * index // parts, begins + lengths * (index + 1) // parts

"""The thresholds and the loss, straight from their definitions, sharing nothing with the search."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, chain, product

import numpy as np

from sitr.anonymization.search import Problem, Recoding

Group = list[int]
TOLERANCE = 1e-9


class Judge:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.everyone = list(range(len(problem.rows)))
        # [column][person] -> rows by value.
        self.values: list[dict[int, Counter[int]]] = []
        for column in problem.protected:
            self.values.append(defaultdict(Counter))
            for person, value, rows in zip(column.person, column.value, column.rows, strict=True):
                self.values[-1][int(person)][int(value)] += int(rows)

    def persons(self, entries: Iterable[int]) -> list[Group]:
        """The entries that make up each person: the nameless are all one."""
        persons = defaultdict(list)
        for entry in entries:
            persons[-1 if self.problem.nameless[entry] else entry].append(entry)
        return list(persons.values())

    def holdings(self, column: int, entries: Iterable[int]) -> list[Counter[int]]:
        return [
            sum((self.values[column][entry] for entry in person), Counter())
            for person in self.persons(entries)
        ]

    def distribution(self, column: int, entries: Iterable[int]) -> dict[int, float]:
        holdings = self.holdings(column, entries)
        shares: dict[int, float] = defaultdict(float)
        for held in holdings:
            for value, rows in held.items():
                shares[value] += rows / held.total() / len(holdings)
        return dict(shares)

    def diverse(self, group: Group) -> bool:
        if (self.problem.l or 1) == 1:
            return True
        for index, column in enumerate(self.problem.protected):
            sets = [set(held) - {column.blank} for held in self.holdings(index, group)]
            distinct = set.union(*sets)
            if distinct and (len(distinct) < self.problem.l or set.intersection(*sets)):
                return False
        return True

    def close_ones(self, groups: list[Group], *, to_original: bool) -> list[Group]:
        if self.problem.t is None:
            return groups
        table = self.everyone if to_original else list(chain(*groups))
        for index, column in enumerate(self.problem.protected):
            whole = self.distribution(index, table)
            values = range(column.value_count) if to_original else sorted(whole)
            close = []
            for group in groups:
                own = self.distribution(index, group)
                gaps = [own.get(value, 0) - whole.get(value, 0) for value in values]
                if column.ordered:
                    distance = sum(map(abs, accumulate(gaps))) / max(len(gaps) - 1, 1)
                else:
                    distance = sum(map(abs, gaps)) / 2
                if distance <= self.problem.t + TOLERANCE:
                    close.append(group)
            groups = close
        return groups

    def passing_ones(self, groups: list[Group]) -> list[Group]:
        large = [group for group in groups if len(self.persons(group)) >= self.problem.k]
        return self.close_ones(list(filter(self.diverse, large)), to_original=True)

    def too_risky(self, groups: list[Group]) -> bool:
        ceiling = self.problem.max_risk
        people = len(self.persons(chain(*groups)))
        return ceiling is not None and len(groups) > (ceiling + TOLERANCE) * people

    def releasable(self, groups: list[Group]) -> list[Group]:
        """Drop the groups that fail, then the smallest while the risk is too high."""
        rows, nameless = self.problem.rows, self.problem.nameless
        groups = self.passing_ones(groups)
        groups.sort(key=lambda group: (-(~nameless[group]).sum(), -rows[group].sum(), min(group)))
        while True:
            remaining = self.close_ones(groups, to_original=False)
            if remaining == groups:
                if not self.too_risky(groups):
                    return groups
                while self.too_risky(remaining):
                    remaining = remaining[:-1]
            groups = remaining


def groups_of(recoding: Recoding) -> list[Group]:
    groups = defaultdict(list)
    for person in recoding.kept.nonzero()[0].tolist():
        groups[tuple(recoding.nodes[person])].append(person)
    return list(groups.values())


def faults(problem: Problem, recoding: Recoding) -> list[str]:
    """Every promise that the recoding breaks."""
    judge, groups = Judge(problem), groups_of(recoding)
    on_path = [
        (axis.paths[starts] == nodes[:, None]).any(axis=1)[recoding.kept].all()
        for axis, starts, nodes in zip(
            problem.axes, problem.starts.T, recoding.nodes.T, strict=True
        )
    ]
    promises = {
        "someone is released": bool(groups),
        "nodes are true": all(on_path),
        "few are dropped": problem.rows[~recoding.kept].sum() <= problem.max_dropped_rows,
        "k, l and t": judge.passing_ones(groups) == groups,
        "t against the release": judge.close_ones(groups, to_original=False) == groups,
        "average risk": not judge.too_risky(groups),
    }
    return [promise for promise, holds in promises.items() if not holds]


def loss(problem: Problem, recoding: Recoding) -> float:
    costs = [axis.cost[nodes] for axis, nodes in zip(problem.axes, recoding.nodes.T, strict=True)]
    by_person = np.average(costs, axis=0, weights=[axis.weight for axis in problem.axes])
    return float(np.average(np.where(recoding.kept, by_person, 1), weights=problem.rows))


def brute_force(problem: Problem) -> Recoding | None:
    """The best global recoding, by trying every choice of levels."""
    judge, found = Judge(problem), []
    for levels in product(*(range(axis.paths.shape[1]) for axis in problem.axes)):
        by_axis = zip(problem.axes, problem.starts.T, levels, strict=True)
        nodes = np.array([axis.paths[starts, level] for axis, starts, level in by_axis]).T
        groups = groups_of(Recoding(nodes, np.ones(len(nodes), dtype=np.bool_), levels, True))
        kept = np.isin(judge.everyone, list(chain(*judge.releasable(groups))))
        if kept.any() and problem.rows[~kept].sum() <= problem.max_dropped_rows:
            found.append(Recoding(nodes, kept, levels, True))
    return min(
        found,
        key=lambda one: (round(loss(problem, one), 11), sum(one.levels), one.levels),
        default=None,
    )

"""Local recoding: each group as precise as it can be."""

from dataclasses import replace

import numpy as np

from sitr.anonymization.search.arrays import first_members, number_rows, sums
from sitr.anonymization.search.global_recoding import recode_globally
from sitr.anonymization.search.problem import Problem, Recoding
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Thresholds


def recode_locally(
    problem: Problem, people: Tally, thresholds: Thresholds, effort: float
) -> Recoding | None:
    coarse = recode_globally(problem, people, thresholds, effort)
    if coarse is None:
        return None
    group, count = number_rows(coarse.nodes)
    first = first_members(group, count)[group]
    nodes = coarse.nodes.copy()
    for index, axis in enumerate(problem.axes):
        for level in axis.paths.T[::-1]:
            own = level[problem.starts[:, index]]
            shared = (sums(group, own != own[first], count) == 0)[group]
            nodes[shared, index] = own[shared]
    return replace(coarse, nodes=nodes, levels=None, optimal=False)

"""The search for the generalization that meets the thresholds and loses least."""

from typing import Literal

import numpy as np

from sitr.anonymization.search.global_recoding import recode_globally
from sitr.anonymization.search.local_recoding import recode_locally
from sitr.anonymization.search.problem import Axis, Problem, Protected, Recoding
from sitr.anonymization.search.reuse import reused
from sitr.anonymization.search.tally import Tally
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import singles_wanted

__all__ = ["Axis", "Problem", "Protected", "Recoding", "search", "singles_wanted"]


@reused
def search(
    problem: Problem, recoding: Literal["local", "global"], *, effort: float = 1.0
) -> Recoding | None:
    """The best recoding found, or None if the thresholds would drop too many rows, or all.

    `effort` scales the work spent on lowering the loss. At 0 the answer is quick and still valid.
    """
    people = Tally.of_people(problem)
    thresholds = Criteria(problem, people)
    asks_nothing = problem.k == 1 and not thresholds.columns and problem.max_risk is None
    if asks_nothing and not problem.barred.any():
        return _unchanged(problem, recoding)
    recode = recode_locally if recoding == "local" else recode_globally
    return recode(problem, people, thresholds, effort)


def _unchanged(problem: Problem, recoding: Literal["local", "global"]) -> Recoding:
    by_axis = zip(problem.axes, problem.starts.T, strict=True)
    nodes = np.array([axis.paths[starts, 0] for axis, starts in by_axis]).T
    levels = (0,) * len(problem.axes) if recoding == "global" else None
    return Recoding(nodes, np.ones(len(nodes), dtype=np.bool_), levels, optimal=levels is not None)

"""Problems for the search: built from a few lists, or generated."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from sitr.anonymization.search import Axis, Problem, Protected


def banded_axis(leaves: int, *widths: int, weight: float = 1.0) -> Axis:
    """Leaves, then bands of each width, then `*`. A band costs the share of leaves under it."""
    columns, costs = [], []
    for width in (1, *widths, leaves):
        band = np.arange(leaves) // width
        columns.append(len(costs) + band)
        costs += ((np.bincount(band) - 1) / max(leaves - 1, 1)).tolist()
    costs[-1] = 1.0
    return Axis(np.array(columns).T, np.array(costs), len(costs) - 1, weight)


def pinned_axis(leaves: int) -> Axis:
    return Axis(np.arange(leaves)[:, None], np.zeros(leaves), -1)


def protected(
    values_by_person: Sequence[Sequence[int]], *, blank: int = -1, ordered: bool = False
) -> Protected:
    """A column from the value in each row of each person."""
    entries = [
        (person, value, rows)
        for person, values in enumerate(values_by_person)
        for value, rows in Counter(values).items()
    ]
    person, value, rows = np.array(entries).T
    return Protected(person, value, rows, int(value.max()) + 1, blank, ordered)


def problem_of(axes: Sequence[Axis], starts: Any, **fields: Any) -> Problem:
    """Unless told otherwise: one row a person, all named, k = 2 and nobody to be dropped."""
    people = len(starts)
    plain = Problem(
        axes=tuple(axes),
        starts=np.array(starts, dtype=np.int64).reshape(people, len(axes)),
        rows=np.ones(people, dtype=np.int64),
        nameless=np.zeros(people, dtype=np.bool_),
        protected=(),
        k=2,
        l=None,
        t=None,
        max_risk=None,
        max_dropped_rows=0,
    )
    return replace(plain, **fields)


def census(people: int, axes: int, **fields: Any) -> Problem:
    """Skewed values on four-level axes, and a protected flag that depends on the first axis."""
    random = np.random.default_rng(people)
    starts = np.minimum(random.geometric(0.3, (people, axes)) - 1, 11)
    flags = random.random(people) < 0.05 + 0.1 * starts[:, 0]
    defaults = {"k": 5, "protected": (protected(flags.astype(int)[:, None].tolist()),)}
    return problem_of([banded_axis(12, 2, 6)] * axes, starts, **(defaults | fields))


@st.composite
def axes(draw: st.DrawFn, *, pinned: bool) -> Axis:
    leaves = draw(st.integers(1, 8))
    if pinned and draw(st.integers(0, 3)) == 0:
        return pinned_axis(min(leaves, 3))
    widths = draw(st.sampled_from([(), (2,), (3,), (2, 4)]))
    axis = banded_axis(leaves, *widths, weight=draw(st.sampled_from([1.0, 1.0, 0.5, 4.0])))
    # A value that the hierarchy does not know, and a person whose rows share only a band.
    unknown = [len(axis.cost), *[axis.star] * (len(widths) + 1)]
    vague = [axis.paths[0, 1], *axis.paths[0, 1:]]
    extra = draw(st.sampled_from([[], [unknown], [vague], [unknown, vague]]))
    return replace(axis, paths=np.vstack([axis.paths, *extra]), cost=np.append(axis.cost, 0.0))


@st.composite
def problems(draw: st.DrawFn, *, most_people: int = 40, pinned: bool = True) -> Problem:
    """Several rows a person, the nameless, blanks, weights, and every threshold."""
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    people = int(random.integers(1, most_people + 1))
    chosen = draw(st.lists(axes(pinned=pinned), min_size=1, max_size=3))
    rows = random.integers(1, random.choice([2, 2, 5]), people)
    columns = []
    for _ in range(random.integers(0, 3)):
        odds = random.dirichlet(np.ones(random.choice([2, 3, 6, 20])))
        values = [random.choice(len(odds), count, p=odds).tolist() for count in rows]
        blank, ordered = int(random.integers(-1, 1)), bool(random.integers(2))
        columns.append(protected(values, blank=blank, ordered=ordered))

    def pick(*options: Any) -> Any:
        return options[random.integers(len(options))]

    return problem_of(
        chosen,
        np.array([random.integers(0, len(axis.paths), people) for axis in chosen]).T,
        rows=rows,
        nameless=random.random(people) < pick(0, 0, 0.35),
        protected=tuple(columns),
        k=pick(1, 2, 2, 3, 5),
        l=pick(None, None, 1, 2, 2, 3),
        t=pick(None, None, 0.1, 0.25, 0.5),
        max_risk=pick(None, None, None, 0.15, 0.3),
        max_dropped_rows=int(rows.sum() * pick(0, 0.1, 0.3, 1)),
    )

"""Whether an earlier release was of the same people. Two tables may both number theirs from 1."""

from collections.abc import Iterator, Sequence

import numpy as np

from sitr.anonymization.search.problem import Ints
from sitr.anonymization.series.memory import ID, Remembered
from sitr.anonymization.series.roll import Roll
from sitr.anonymization.series.tree import Tree
from sitr.plan.plan import Plan
from sitr.techniques.hierarchies import STAR
from sitr.text.words import fold, words
from sitr.vocabulary.kinds import Kind

_FEWEST_PAIRS = 10
_MOST_ASKED = 5_000
_VAGUE_KINDS = (Kind.CATEGORY, Kind.NUMBER, Kind.DATE)
_ANY_KEY = {"id", "no", "number", "key", "serial", "رقم", "الرقم", "معرف", "المعرف", "م"}


def columns_then(plan: Plan, trees: Sequence[Tree], earlier: Remembered) -> dict[int, str]:
    """For each tree, the column of that release with its name or, failing that, its kind."""
    left, found = dict(earlier.kinds), {}
    for by_kind in (False, True):
        for axis, tree in enumerate(trees):
            name = tree.dimension.name
            kind = plan.columns[name].kind
            alike = [
                other
                for other, its_kind in left.items()
                if (its_kind == kind if by_kind else fold(other) == fold(name))
            ]
            if axis not in found and len(alike) == 1 and not (by_kind and kind in _VAGUE_KINDS):
                found[axis] = alike[0]
                del left[alike[0]]
    return found


def is_related(plan: Plan, roll: Roll, trees: Sequence[Tree], earlier: Remembered) -> bool:
    """Yes, if those who shared a label then are alike now. With no column to judge by, it is."""
    written = earlier.written
    person = roll.find(written[ID].to_numpy())
    # They are in the order of their keyed ids, so the first are a sample.
    asked = np.flatnonzero(person >= 0)[:_MOST_ASKED]
    if not len(asked):
        return False
    agreements = []
    for axis, name in columns_then(plan, trees, earlier).items():
        label = written[name].to_numpy()[asked]
        tells = (np.array(earlier.labels[name]) != STAR)[label]
        agreements += list(_agreements(trees[axis], person[asked][tells], label[tells]))
    if agreements:
        return any(agreements)
    key = words(earlier.subject)
    is_same_key = key == words(str(plan.joins_by)) and not _ANY_KEY.issuperset(key)
    return is_same_key or not roll.are_counters


def _agreements(tree: Tree, person: Ints, label: Ints) -> Iterator[bool]:
    """At each level, whether pairs of people who had one label agree more than chance would have.

    A wide label can agree only a little, and a few pairs must agree a lot.
    """
    order = np.argsort(label, kind="stable")
    is_pair = label[order][1:] == label[order][:-1]
    if (pairs := int(is_pair.sum())) < _FEWEST_PAIRS or label.min() == label.max():
        return
    for nodes in tree.above[tree.values[person[order]]].T:
        chance = float(((np.bincount(nodes) / len(nodes)) ** 2).sum())
        if (1 - chance) * pairs >= _FEWEST_PAIRS / 2:
            excess = float((nodes[1:] == nodes[:-1])[is_pair].mean()) - chance
            yield excess > min((1 - chance) / 2, 4 * (chance * (1 - chance) / pairs) ** 0.5)

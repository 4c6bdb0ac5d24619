"""Making groups pass by lending them units or trimming them, for many groups at once."""

from dataclasses import dataclass

import numpy as np

from sitr.anonymization.search.arrays import flagged, least, number, places, ranges
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.problem import Flags, Floats, Ints
from sitr.anonymization.search.thresholds import Criteria

# A group is judged after these numbers of edits: after each at first, then ever more rarely.
_RUNGS = np.unique(np.concatenate((np.arange(10), 1.25 ** np.arange(10, 100))).astype(np.int64))


@dataclass(frozen=True)
class Edits:
    """Units to add to groups, or to take from them, and the turn of each within its group."""

    units: Ints
    groups: Ints
    turns: Ints
    signs: Floats

    @classmethod
    def adding(cls, units: Ints, groups: Ints, turns: Ints) -> "Edits":
        return cls(units, groups, turns, np.ones(len(units)))

    @classmethod
    def removing(cls, units: Ints, groups: Ints, turns: Ints) -> "Edits":
        return cls(units, groups, turns, -np.ones(len(units)))


def spare(groups: Partition, offers: Ints, thresholds: Criteria) -> Flags:
    """Which offered units can all leave their groups, earlier offers going first."""
    donor = groups.group_of_unit[offers]
    rung, owner, passing = _climb(groups, Edits.removing(offers, donor, places(donor)), thresholds)
    return rung < least(owner[~passing], (~passing).nonzero()[0], len(groups))[donor]


def mend(
    groups: Partition, offers: Ints, takers: Ints, thresholds: Criteria
) -> tuple[Flags, Flags]:
    """The members that stay and the offers that are taken, in the groups that can be made to pass.

    A failing group takes its offers in order. If they do not suffice, it also sheds the members
    that skew it most.
    """
    harm = groups.harm(groups.members, groups.group)
    harmful = (harm > 0).nonzero()[0]
    shedder = groups.group[harmful]
    after_offers = np.bincount(takers, minlength=len(groups))[shedder]
    edits = Edits(
        np.concatenate((offers, groups.members[harmful])),
        np.concatenate((takers, shedder)),
        np.concatenate((places(takers), after_offers + places(shedder, -harm[harmful]))),
        np.concatenate((np.ones(len(offers)), -np.ones(len(harmful)))),
    )
    made, mended = _fewest_edits(groups, edits, thresholds)
    shed = flagged(harmful[made[len(offers) :]], len(groups.members))
    return mended[groups.group] & ~shed, made[: len(offers)]


def trim(groups: Partition, thresholds: Criteria) -> Partition:
    """What passes of each group, with nothing to borrow."""
    passing = thresholds.passes(groups.tally)
    worth_trying = ~passing & (groups.tally.heads > thresholds.k)
    if not worth_trying.any():
        return groups.only(passing)
    failing, nothing = groups.only(worth_trying), np.empty(0, dtype=np.int64)
    staying, _ = mend(failing, nothing, nothing, thresholds)
    return groups.only(passing).beside(failing.relabel(np.where(staying, failing.group, -1)))


def divide(parents: Partition, children: Partition, thresholds: Criteria) -> Partition:
    """Children go their own way as far as they pass. The rest of each parent is made to pass."""
    children = trim(children, thresholds)
    remaining = children.group_of_unit[parents.members] < 0
    rests = parents.relabel(np.where(remaining, parents.group, -1))
    passing = thresholds.passes(rests.tally)
    if passing.all():
        return children.beside(rests)

    needy = rests.only(~passing)
    needy_of_parent = np.full(len(parents), -1)
    needy_of_parent[parents.group_of_unit[needy.leaders]] = np.arange(len(needy))
    taker = needy_of_parent[parents.group_of_unit[children.leaders]]
    lenders = children.only(taker >= 0)
    helped = _help(needy, lenders, taker[taker >= 0], thresholds)
    return children.only(taker < 0).beside(rests.only(passing)).beside(helped)


def _help(needy: Partition, lenders: Partition, taker: Ints, thresholds: Criteria) -> Partition:
    """Each needy group borrows from its lenders or, failing that, absorbs the smallest of them."""
    units, takers = lenders.members, taker[lenders.group]
    # Helpful units go first, and among them those with the fewest rows to lose.
    harm, rows = np.sign(needy.harm(units, takers)), needy.units.rows[units]
    order = np.lexsort((rows, harm))
    order = order[spare(lenders, units[order], thresholds)]
    loans = Edits.adding(units[order], takers[order], places(takers[order]))
    made, mended = _fewest_edits(needy, loans, thresholds)
    moved = flagged(order[made], len(units))

    if not mended.all():
        at = (~mended[takers]).nonzero()[0]
        mergers = Edits.adding(
            units[at], takers[at], places(taker, lenders.rows)[lenders.group[at]]
        )
        made, mended = _fewest_edits(needy, mergers, thresholds)
        moved[at] = made | ~mended[takers[at]]
    labels = np.concatenate((needy.group, np.where(moved, takers, lenders.group + len(needy))))
    return Partition(needy.units, np.concatenate((needy.members, units)), labels)


def _fewest_edits(groups: Partition, edits: Edits, thresholds: Criteria) -> tuple[Flags, Flags]:
    """The edits that each group needs before it first passes, and the groups that ever do."""
    rung, owner, passing = _climb(groups, edits, thresholds)
    first = least(owner[passing], passing.nonzero()[0], len(groups))
    mended = first < len(passing)
    return mended[edits.groups] & (rung <= first[edits.groups]), mended


def _climb(groups: Partition, edits: Edits, thresholds: Criteria) -> tuple[Ints, Ints, Flags]:
    """Judge every group at every rung: [edit] -> rung, [rung] -> group, [rung] -> it passes."""
    size = len(groups.members)
    group = np.concatenate((groups.group, edits.groups))
    height = np.concatenate((np.zeros(size, dtype=np.int64), _RUNGS.searchsorted(edits.turns)))
    rung, count = number(height + group * (int(height.max(initial=0)) + 1))
    units = np.concatenate((groups.members, edits.units))
    steps = groups.units.tally.combine(
        units, rung, count, np.concatenate((np.ones(size), edits.signs))
    )
    owner = np.empty(count, dtype=np.int64)
    owner[rung] = group
    lengths = places(owner)
    rungs = np.arange(count)
    totals = steps.combine(ranges(rungs - lengths + 1, lengths), rungs.repeat(lengths), count)
    return rung[size:], owner, thresholds.passes(totals)

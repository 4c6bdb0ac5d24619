"""The stages of local recoding, and how much work each may do."""

from collections.abc import Iterator

import numpy as np

from sitr.anonymization.search.improving import improve
from sitr.anonymization.search.mending import trim
from sitr.anonymization.search.merging import merge_failing, merge_surplus
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.pricing import price
from sitr.anonymization.search.problem import Ints
from sitr.anonymization.search.splitting import split
from sitr.anonymization.search.sweep import likely_shapes, sweep
from sitr.anonymization.search.thresholds import Criteria
from sitr.anonymization.search.units import Units

# Work is counted in elements read, so a larger table gets fewer shapes and rounds.
_FULLY_SWEPT_SIZE = 100_000
_IMPROVING_WORK = 2_400_000
_IMPROVING_FULLY_FROM_LOSS = 0.02
_MOST_SHAPES = 2_000
_MOST_MENDING_SHAPES = 500
_FEWEST_SHAPES = 100
_SHAPES_PER_ROOT_UNIT = 25
_FEWEST_ROUNDS, _MOST_ROUNDS = 4, 60
_FEWEST_PRICED_UNITS = 100
_STAR_PENALTY = 0.5


def coarsest_groups(units: Units, thresholds: Criteria) -> Partition | None:
    """One group a block, less the people who cannot be released. None if they are too many."""
    blocks = Partition(units, np.arange(len(units)), units.block)
    barred = thresholds.barred(units.tally, blocks.tally, units.block)
    blocks = blocks.relabel(np.where(barred[blocks.members], -1, blocks.group))
    for groups in (trim(blocks, thresholds), blocks):
        kept = thresholds.release(groups.tally, units.first_person[groups.leaders])
        if kept is not None:
            return groups.only(kept)
    return None


def fine_groups(
    coarse: Partition, thresholds: Criteria, effort: float, random: np.random.Generator
) -> Partition:
    """Improve the best of the starting points."""
    best = coarse
    for start in _starts(coarse, thresholds, effort, random):
        groups = merge_failing(merge_surplus(start, thresholds, random), thresholds, random)
        if groups.worth.sum() >= best.worth.sum() and thresholds.passes(groups.tally).all():
            best = groups

    units = coarse.units
    useful = min(_FEWEST_ROUNDS + len(units) // 2, _MOST_ROUNDS)
    # A start that loses next to nothing has next to nothing to gain.
    loss = 1 - best.worth.sum() / units.rows.sum()
    work = _IMPROVING_WORK * min(max(loss, 0) / _IMPROVING_FULLY_FROM_LOSS, 1)
    rounds = int(effort * min(work / units.size, useful))
    best = improve(best, thresholds, rounds, random)
    if best.lost_rows > thresholds.max_dropped_rows:
        # Some loss is worth paying for a release that stays within the user's limit.
        spread = improve(best, thresholds, rounds, random, _STAR_PENALTY)
        if spread.lost_rows <= thresholds.max_dropped_rows:
            return spread
    return best


def _starts(
    coarse: Partition, thresholds: Criteria, effort: float, random: np.random.Generator
) -> Iterator[Partition]:
    """Groupings by splitting, by sweeping and by pricing, as far as the effort allows."""
    units = coarse.units
    top_down = split(coarse, thresholds)
    yield top_down

    most_shapes = _MOST_MENDING_SHAPES if thresholds.columns else _MOST_SHAPES
    affordable = int(effort * min(most_shapes, most_shapes * _FULLY_SWEPT_SIZE / units.size))
    if affordable < _FEWEST_SHAPES:
        return
    # A smaller table has fewer groups, and so less use for many shapes.
    useful = int(_SHAPES_PER_ROOT_UNIT * len(units) ** 0.5)
    shapes = likely_shapes(coarse, thresholds.k, min(affordable, useful), random)
    swept = _complete(coarse, sweep(units, coarse.members, shapes, thresholds), thresholds, random)
    yield swept

    plain = not thresholds.columns and units.all_single and len(units) >= _FEWEST_PRICED_UNITS
    # Pricing chooses among the same shapes. With many axes they are too few to compete.
    if plain and swept.worth.sum() >= top_down.worth.sum():
        label = price(swept, shapes, thresholds.k, effort)
        rest = sweep(units, coarse.members[label[coarse.members] < 0], shapes, thresholds)
        label = np.where(rest >= 0, rest + label.max() + 1, label)
        yield _complete(coarse, label, thresholds, random)


def _complete(
    coarse: Partition, label: Ints, thresholds: Criteria, random: np.random.Generator
) -> Partition:
    """Place the units that have no label, then split whatever can be split."""
    own = label[coarse.members]
    alone = int(label.max()) + 1 + np.arange(len(own))
    placed = merge_failing(coarse.relabel(np.where(own >= 0, own, alone)), thresholds, random)
    return split(placed, thresholds)

"""The stages of local recoding, and how much work each may do."""

import numpy as np

from sitr.anonymization.search.improving import improve
from sitr.anonymization.search.mending import trim
from sitr.anonymization.search.merging import merge_failing, merge_surplus
from sitr.anonymization.search.partition import Partition
from sitr.anonymization.search.pricing import price
from sitr.anonymization.search.problem import Ints
from sitr.anonymization.search.splitting import split
from sitr.anonymization.search.sweep import likely_shapes, sweep
from sitr.anonymization.search.thresholds import Thresholds
from sitr.anonymization.search.units import Units

# Work is counted in elements read, so a larger table gets fewer shapes and rounds.
_SWEEP_WORK = 200_000_000
_MENDING_SWEEP_WORK = 100_000_000
_IMPROVING_WORK = 3_000_000
_MOST_SHAPES = 2_000
_MOST_MENDING_SHAPES = 500
_MOST_ROUNDS = 100
_FEWEST_PRICED_UNITS = 100
_STAR_PENALTY = 0.5


def coarsest_groups(units: Units, thresholds: Thresholds) -> Partition | None:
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
    coarse: Partition, thresholds: Thresholds, effort: float, random: np.random.Generator
) -> Partition:
    """Start from the best of a top-down and a bottom-up grouping, and improve it."""
    starts = [split(coarse, thresholds), *_bottom_up(coarse, thresholds, effort, random)]
    starts = [merge_surplus(start, thresholds, random) for start in starts]
    starts = [merge_failing(start, thresholds, random) for start in starts]
    passing = [start for start in starts if thresholds.passes(start.tally).all()]
    best = max(passing, key=lambda start: float(start.worth.sum()), default=coarse)

    units = coarse.units
    rounds = int(effort * min(_IMPROVING_WORK / units.size, _MOST_ROUNDS, len(units) / 2))
    best = improve(best, thresholds, rounds, random)
    if best.lost_rows > thresholds.max_dropped_rows:
        # Some loss is worth paying for a release that stays within the user's limit.
        spread = improve(best, thresholds, rounds, random, _STAR_PENALTY)
        if spread.lost_rows <= thresholds.max_dropped_rows:
            return spread
    return best


def _bottom_up(
    coarse: Partition, thresholds: Thresholds, effort: float, random: np.random.Generator
) -> list[Partition]:
    units = coarse.units
    if thresholds.columns:
        affordable = min(_MENDING_SWEEP_WORK / units.size, _MOST_MENDING_SHAPES)
    else:
        affordable = min(_SWEEP_WORK / units.size, _MOST_SHAPES)
    most = int(effort * affordable)
    if most == 0:
        return []
    shapes = likely_shapes(coarse, thresholds.k, most, random)

    def complete(label: Ints) -> Partition:
        own = label[coarse.members]
        alone = int(label.max()) + 1 + np.arange(len(own))
        placed = merge_failing(coarse.relabel(np.where(own >= 0, own, alone)), thresholds, random)
        return split(placed, thresholds)

    swept = complete(sweep(units, coarse.members, shapes, thresholds))
    singles = (units.tally.named == 1).all() and not units.tally.nameless_rows.any()
    if thresholds.columns or not singles or len(units) < _FEWEST_PRICED_UNITS:
        return [swept]
    label = price(swept, shapes, thresholds.k, batches=max(1, round(effort)))
    rest = sweep(units, coarse.members[label[coarse.members] < 0], shapes, thresholds)
    return [swept, complete(np.where(rest >= 0, rest + label.max() + 1, label))]

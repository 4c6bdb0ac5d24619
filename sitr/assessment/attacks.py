"""How many people someone could single out in the released rows, by what they know of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import polars as pl

from sitr.anonymization.engines import Shards
from sitr.assessment.knowledge import ATTACKING, NOBODY, Knowledge

Knows = Literal["traits", "one_row", "two_rows", "earlier_releases"]

# Up to this many rows, every row is attacked. Beyond, some rows of some people are.
ROWS_ATTACKED_WHOLE = 50_000
MOST_TARGETS = 2_000
_MOST_ROWS = 32
# Of someone with up to this many rows every pair is tried, and of others a pair for each row.
ROWS_ALL_PAIRED = 7
# The rows that matching the pairs may join, unless that leaves too few targets.
_MOST_JOINED = 1_000_000
_FEWEST_TARGETS = 100
# The lowest and the highest of those who fit what is known are the same person.
_IS_ALONE = pl.col("low") == pl.col("high")


@dataclass(frozen=True)
class Attack:
    knows: Knows
    columns: tuple[str, ...]
    # The share of people whom that knowledge narrows to exactly one.
    found: float
    # A 95% interval, where only a sample of the people was attacked.
    interval: tuple[float, float] | None = None
    # The columns that it needs beyond the attacks before it, the most telling first.
    telling: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        sampled = {"interval": list(self.interval)} if self.interval else {}
        return {"knows": self.knows, "columns": list(self.columns), "found": self.found} | sampled


def worst(attacks: Sequence[Attack]) -> Attack | None:
    """Of those that find the most people, the one that needs the least knowledge."""
    return max(attacks, key=lambda attack: attack.found, default=None)


def attacks_on(facts: Shards[pl.DataFrame], known: Knowledge, rows: int) -> list[Attack]:
    """`facts` are what `known` makes of a release of so many `rows`."""
    is_large = rows > ROWS_ATTACKED_WHOLE
    pick = _some_people if is_large else _everyone
    targets = facts.total(pick, lambda parts: pick(pl.concat(parts)), ATTACKING)
    if targets.is_empty():
        return []
    people = targets["who"].n_unique()
    is_sample = is_large and people == MOST_TARGETS
    alike = facts.map(partial(_alike, known=known, events=targets["event"].unique()))
    targets = known.dated(targets)
    for fact, among in (("traits", facts), ("event", alike)):
        holders = among.total(partial(_holders, wanted=targets[fact].unique()), _added, ATTACKING)
        holders = holders.select(fact, _IS_ALONE.alias(f"by {fact}"), "rows")
        targets = targets.drop("rows", strict=False).join(holders, on=fact)

    def attack(knows: Knows, names: tuple[str, ...], tries: pl.DataFrame, by: str) -> Attack:
        shares = tries.group_by("who").agg(pl.mean(by)).sort("who")[by].to_numpy()
        found = round(float(shares.mean()), 6)
        interval = wilson(found, len(shares)) if is_sample or len(shares) < people else None
        # That no one is alone in the columns under k is measured on everyone.
        is_covered = {*names, *known.traits} <= {*known.plan.quasi_identifiers}
        is_proven = is_covered and not found and known.plan.thresholds.k > 1
        telling = known.most_telling(names or known.outside_k)
        return Attack(knows, names + known.traits, found, None if is_proven else interval, telling)

    attacks = [attack("traits", (), targets, "by traits")] if known.traits else []
    if known.of_one_row:
        attacks.append(attack("one_row", known.of_one_row, targets, "by event"))
    if (names := known.values + known.dates) and people < targets.height:
        attacks.append(
            attack("two_rows", names, _matched(_pairs(targets), alike, known), "by pair")
        )
    return attacks


def _everyone(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(pl.col("who") != NOBODY, pl.col("event").is_not_null())


def _some_people(rows: pl.DataFrame) -> pl.DataFrame:
    """Those of the lowest hashes, which no cut into shards changes."""
    people = rows["who"].unique()
    chosen = people.filter(people != NOBODY).bottom_k(MOST_TARGETS)
    own = _everyone(rows[rows["who"].is_in(chosen.implode()).arg_true()])
    own = own.sort("who", pl.col("row").hash())
    return own.filter(pl.int_range(pl.len()).over("who") < _MOST_ROWS)


def _alike(rows: pl.DataFrame, known: Knowledge, events: pl.Series) -> pl.DataFrame:
    """The rows that only their dates could tell from a target's."""
    return known.dated(rows[rows["event"].is_in(events.implode()).arg_true()])


def _holders(rows: pl.DataFrame, wanted: pl.Series) -> pl.DataFrame:
    held = rows.select(wanted.name, "who").filter(pl.col(wanted.name).is_in(wanted.implode()))
    counted = pl.len().cast(pl.Int64)
    return held.group_by(wanted.name).agg(low=pl.min("who"), high=pl.max("who"), rows=counted)


def _added(parts: list[pl.DataFrame]) -> pl.DataFrame:
    both = pl.concat(parts)
    return both.group_by(both.columns[0]).agg(pl.min("low"), pl.max("high"), pl.sum("rows"))


def _pairs(targets: pl.DataFrame) -> pl.DataFrame:
    """Each person's rows are put in a ring, in an order drawn from what they hold."""
    own = targets.sort("who", "event", "day")
    who = own["who"].to_numpy()
    first = who.searchsorted(who)
    count, place = who.searchsorted(who, "right") - first, np.arange(len(who)) - first
    ring = np.lexsort((pl.Series(who + place.astype(np.uint64)).hash().to_numpy(), first))
    ones, others = [ring[count == 1]], [ring[count == 1]]
    for step in range(1, ROWS_ALL_PAIRED // 2 + 1):
        is_new = (2 * step < count) | ((2 * step == count) & (place < step))
        wanted = is_new & ((count <= ROWS_ALL_PAIRED) | (step == 1))
        ones.append(ring[wanted])
        others.append(ring[(first + (place + step) % count)[wanted]])
    one, other, rows = np.concatenate(ones), np.concatenate(others), own["rows"].to_numpy()
    # The rarer event comes first, since it is what the others are looked up by.
    is_rarer = rows[one] <= rows[other]
    rarer, commoner = own[np.where(is_rarer, one, other)], own[np.where(is_rarer, other, one)]
    is_alone = rarer["by event"] | commoner["by event"]
    return rarer.select("who", "event", "rows").with_columns(
        commoner["event"].alias("event 2"),
        is_alone.alias("by pair"),
        gap=commoner["day"] - rarer["day"],
        is_open=~is_alone & (rarer["link"] == commoner["link"]) & pl.Series(one != other),
    )


def _matched(pairs: pl.DataFrame, facts: Shards[pl.DataFrame], known: Knowledge) -> pl.DataFrame:
    """With whether anyone else has two such rows, as many days apart."""
    if not known.key:
        # Then only the days between two rows suggest that they belong together.
        pairs = pairs.with_columns(pl.col("is_open") & pl.col("gap").is_not_null())
    if (joined := pairs["rows"] * pairs["is_open"]).sum() > _MOST_JOINED:
        work = pairs.select("who", joined).group_by("who").sum().sort("who")["who", "rows"]
        afforded = max(int((work["rows"].cum_sum() <= _MOST_JOINED).sum()), _FEWEST_TARGETS)
        pairs = pairs.filter(pl.col("who") <= work["who"].head(afforded).max())
    pairs = pairs.with_row_index("pair")
    asked = pairs.filter("is_open").select("pair", "event", "event 2", "gap")
    if asked.is_empty():
        return pairs
    holders = facts.total(partial(_holders_of_pairs, asked=asked), _added, ATTACKING)
    found = holders.filter(_IS_ALONE)["pair"]
    return pairs.with_columns(pl.col("by pair") | pl.col("pair").is_in(found.implode()))


def _holders_of_pairs(rows: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    def holders(questions: pl.DataFrame, by: list[str]) -> pl.DataFrame:
        alike = rows.group_by("link", "event", *by)
        one = alike.agg(low=pl.min("who"), high=pl.max("who"), rows=pl.len().cast(pl.Int64))
        other = one.rename({name: f"{name} 2" for name in one.columns[1:]})
        first = questions.join(one, on="event")
        if by:
            first = first.with_columns((pl.col("day") + pl.col("gap")).alias("day 2"))
        both = first.join(other, on=["link", "event 2", *(f"{name} 2" for name in by)])
        is_one_row = (pl.col("event") == pl.col("event 2")) & (pl.col("gap").fill_null(0) == 0)
        ends = pl.min_horizontal("low", "low 2"), pl.max_horizontal("high", "high 2")
        return both.filter(~is_one_row | (pl.col("rows") > 1)).select("pair", *ends, "rows")

    parts = asked.with_columns(dated=pl.col("gap").is_not_null()).group_by("dated")
    return _added([holders(part, ["day"] if dated else []) for (dated,), part in parts])


def wilson(share: float, count: int) -> tuple[float, float]:
    weight = 1.96**2 / count
    middle = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(round(middle - half, 4), 0), min(round(middle + half, 4), 1)

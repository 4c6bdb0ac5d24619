"""How many people someone could single out in the released rows, by what they know of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import polars as pl

from sitr.anonymization.engines import BYTES_A_CELL, WHO, Shards, Stage, dealt, nothing, shards_for
from sitr.anonymization.order import PLACE
from sitr.anonymization.pipeline import Run
from sitr.anonymization.verification.verify import shows_subject
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.saudi.dates import DateStyle, read_date
from sitr.techniques.moving_dates import at_midnight
from sitr.vocabulary.roles import Role

Knows = Literal["traits", "one_row", "two_rows", "earlier_releases"]

MOST_TARGETS = 2_000
_FEWEST_TARGETS = 100
# Of each target. The share of their rows, or pairs of rows, that single them out is what counts.
MOST_ROWS = 6
# The rows that matching the pairs may join, unless that leaves too few targets.
_MOST_JOINED = 2_000_000
_NOBODY = 0
_ATTACKING = Stage(Text("Trying to single people out", "محاولة تمييز الأشخاص"), 0.8, 0.8)


@dataclass(frozen=True)
class Attack:
    knows: Knows
    columns: tuple[str, ...]
    # The share of people whom that knowledge narrows to exactly one.
    found: float
    # A 95% interval, where only a sample of the people was attacked.
    interval: tuple[float, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        sampled = {"interval": list(self.interval)} if self.interval else {}
        return {"knows": self.knows, "columns": list(self.columns), "found": self.found} | sampled


def worst(attacks: Sequence[Attack]) -> Attack | None:
    """Of those that find the most people, the one that needs the least knowledge."""
    return max(attacks, key=lambda attack: attack.found, default=None)


def attacks_on(run: Run[Any], knowable: Sequence[str]) -> list[Attack]:
    """`knowable` are the kept columns that are fixed for a person, and that others could know."""
    plan = run.draft.plan
    traits = (*plan.quasi_identifiers, *knowable)
    events = tuple(name for name in plan.with_role(Role.KEPT) if name not in knowable)
    dates = tuple(name for name in plan.with_role(Role.DATE) if name not in traits)
    if plan.is_public:
        # All but the protected columns are under k, and those are what an attacker wants to learn.
        quasi = plan.quasi_identifiers
        traits = tuple(name for name in quasi if plan.columns[name].as_contracted.is_quasi)
        events = tuple(name for name in quasi if name not in traits)
    count = shards_for(5 * BYTES_A_CELL * run.draft.input_rows)

    def by_person(released: pl.DataFrame) -> Any:
        rows = _hashed(released, plan, traits, events, dates)
        return None, dealt(rows, rows["who"] % count) if count > 1 else [(0, rows)]

    if not (traits or events or dates) or run.draft.cost.rows_dropped == run.draft.input_rows:
        return []
    _, shards = run.released.regrouped(by_person, nothing, count, _ATTACKING)
    targets = shards.total(_targets, lambda parts: _targets(pl.concat(parts)), _ATTACKING)
    if targets.is_empty():
        return []
    is_sample = targets["who"].n_unique() == MOST_TARGETS
    for known in ("traits", "event"):
        work = partial(_holders, known=known, wanted=targets[known].unique())
        holders = shards.total(work, _added, _ATTACKING)
        targets = targets.join(holders, on=known, suffix=f" of {known}", maintain_order="left")

    attacks = []
    if traits:
        attacks.append(_attack("traits", traits, targets, pl.col("people") == 1, is_sample))
    if events:
        is_alone = pl.col("people of event") == 1
        attacks.append(_attack("one_row", events + traits, targets, is_alone, is_sample))
    # Without a key in the file, no one can tell that two rows are one person's.
    if (events or dates) and shows_subject(plan) and targets["who"].is_duplicated().any():
        pairs = _matched_pairs(targets, shards)
        is_sample |= pairs["who"].n_unique() < targets["who"].n_unique()
        columns = events + dates + traits
        attacks.append(_attack("two_rows", columns, pairs, pl.col("is_alone"), is_sample))
    return attacks


def _hashed(
    rows: pl.DataFrame,
    plan: Plan,
    traits: Sequence[str],
    events: Sequence[str],
    dates: Sequence[str],
) -> pl.DataFrame:
    """Of each row: `who`, their `traits`, those with its `event`, its `day`, and a `draw`."""
    draw = rows[PLACE].hash()
    who = rows[WHO if WHO in rows.columns else plan.subject] if plan.subject else None
    known = (
        rows.select(traits).hash_rows() if traits else pl.zeros(len(rows), pl.UInt64, eager=True)
    )
    days = (_days(rows[name], plan) for name in dates if plan.subject)
    return pl.DataFrame(
        {
            "who": draw if who is None else who.hash().set(who == "", _NOBODY),
            "traits": known,
            "event": rows.select(events).with_columns(known.alias(" traits")).hash_rows()
            if events
            else known,
            "draw": draw,
        }
    ).with_columns(day=pl.coalesce(*days, pl.lit(None, pl.Int64)))


def _days(cells: pl.Series, plan: Plan) -> pl.Series:
    order = plan.columns[cells.name].date_order or "dmy"
    days = at_midnight(cells.fill_null(""), order)
    dates = (read_date(cell, DateStyle(order)) for cell in days.values)
    return days.per_row(pl.Series([date and date.day for date in dates], dtype=pl.Int64))


def _targets(rows: pl.DataFrame) -> pl.DataFrame:
    """The people of the lowest hashes, which no cut into shards changes, and a few rows of each."""
    people = rows["who"].unique()
    chosen = people.filter(people != _NOBODY).bottom_k(MOST_TARGETS)
    own = rows.filter(pl.col("who").is_in(chosen.implode())).sort("who", "draw")
    return own.filter(pl.int_range(pl.len()).over("who") < MOST_ROWS)


def _holders(rows: pl.DataFrame, known: str, wanted: pl.Series) -> pl.DataFrame:
    held = rows.filter(pl.col(known).is_in(wanted.implode())).group_by(known)
    return held.agg(people=pl.col("who").n_unique().cast(pl.Int64), rows=pl.len().cast(pl.Int64))


def _added(parts: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(parts).group_by(parts[0].columns[0]).sum()


def _matched_pairs(targets: pl.DataFrame, shards: Shards[pl.DataFrame]) -> pl.DataFrame:
    """Each pair of a target's rows, and whether anyone else has two such, as many days apart."""
    own = targets.select(
        "who", "draw", "event", "day", rows="rows of event", people="people of event"
    )
    is_only_row = pl.len().over("who") == 1
    # The rarer event comes first, since it is what the others are looked up by.
    is_ordered = (pl.col("rows") < pl.col("rows 2")) | (
        (pl.col("rows") == pl.col("rows 2")) & (pl.col("draw") < pl.col("draw 2"))
    )
    pairs = (
        own.join(own, on="who", suffix=" 2")
        .filter(is_ordered | is_only_row)
        .with_columns(
            gap=pl.col("day 2") - pl.col("day"),
            is_alone=pl.min_horizontal("people", "people 2") == 1,
        )
        .with_columns(is_open=~pl.col("is_alone") & (pl.col("draw") != pl.col("draw 2")))
        .sort("who", "draw", "draw 2")
        .with_row_index("pair")
    )
    is_early = pl.col("who").rank("dense") <= _FEWEST_TARGETS
    pairs = pairs.with_columns(joined=(pl.col("rows") * pl.col("is_open")).cum_sum())
    pairs = pairs.filter(is_early | (pl.col("joined").max().over("who") <= _MOST_JOINED))
    asked = pairs.filter("is_open").select("pair", "event", "event 2", "gap")
    if asked.is_empty():
        return pairs
    holders = shards.total(partial(_holders_of_pairs, asked=asked), _added, _ATTACKING)
    found = holders.filter(pl.col("people") == 1)["pair"]
    return pairs.with_columns(pl.col("is_alone") | pl.col("pair").is_in(found.implode()))


def _holders_of_pairs(rows: pl.DataFrame, asked: pl.DataFrame) -> pl.DataFrame:
    def holders(questions: pl.DataFrame, by: list[str]) -> pl.DataFrame:
        alike = rows.group_by("who", "event", *by).agg(times=pl.len())
        second = alike.rename({name: f"{name} 2" for name in ("event", "times", *by)})
        first = questions.join(alike, on="event")
        if by:
            first = first.with_columns((pl.col("day") + pl.col("gap")).alias("day 2"))
        both = first.join(second, on=["who", "event 2", *(f"{name} 2" for name in by)])
        is_one_row = (pl.col("event") == pl.col("event 2")) & (pl.col("gap").fill_null(0) == 0)
        return both.filter(~is_one_row | (pl.col("times") > 1)).select("pair", "who")

    dated = pl.col("gap").is_not_null()
    parts: Sequence[tuple[pl.DataFrame, list[str]]] = (
        (asked.filter(dated), ["day"]),
        (asked.filter(~dated), []),
    )
    found = pl.concat(
        [
            asked.select("pair").clear().with_columns(who=pl.lit(0, pl.UInt64)),
            *(holders(*part) for part in parts if part[0].height),
        ]
    )
    return found.group_by("pair").agg(people=pl.col("who").n_unique().cast(pl.Int64))


def _attack(
    knows: Knows, columns: tuple[str, ...], tries: pl.DataFrame, succeeds: pl.Expr, is_sample: bool
) -> Attack:
    shares = tries.group_by("who").agg(share=succeeds.mean()).sort("who")["share"].to_numpy()
    found = round(float(shares.mean()), 6)
    return Attack(knows, columns, found, _wilson(found, len(shares)) if is_sample else None)


def _wilson(share: float, count: int) -> tuple[float, float]:
    weight = 1.96**2 / count
    middle = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(round(middle - half, 4), 0), min(round(middle + half, 4), 1)

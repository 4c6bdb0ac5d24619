"""What remains in the release itself, and what it cost."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np
import polars as pl

from sitr.anonymization.k_anonymity.traits import Hashes
from sitr.anonymization.pipeline import Draft
from sitr.anonymization.verification.summary import Groups, Members
from sitr.assessment.warning import Fix, ReleaseWarning, give_role, set_option
from sitr.classification.column.headers import mentions
from sitr.classification.column.profile import Profile
from sitr.classification.relations.per_person import Relations
from sitr.language import Text, joined, listed
from sitr.plan.plan import Plan
from sitr.tables.cells import encoded
from sitr.tables.shapes import extracted
from sitr.techniques.date_shift import DateShift
from sitr.techniques.round import Round
from sitr.text.numbers import number_text
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_NEARLY_UNIQUE = 0.8
_FEWEST_ROWS = 20
_VALUES_SAMPLED = 100_000
_KNOWABLE = (
    r"tenure|seniority|years (at|in|of|with|since)|working years|experience|grade|level|band|"
    r"department|dept|division|unit|team|shift|distance|height|weight|"
    r"خدمه|خبره|درجه وظيفيه|مرتبه|قسم|اداره|وحده|طول|وزن"
)
_UNIQUE_VALUES = Text(
    "Kept values are nearly unique, so someone who knows one can find the row: {shares}.",
    "القيم الباقية تكاد تكون فريدة، ومن يعرف إحداها يصل إلى الصف: {shares}.",
)
_UNIQUE_TIMES = Text(
    "The shift keeps the time of day, and {share:.0%} of the times in {name} occur once.",
    "الإزاحة تُبقي وقت اليوم، و{share:.0%} من الأوقات في {name} لا تتكرر.",
)
_KNOWN_TO_OUTSIDERS = Text(
    "An outsider could know {names}. Counting that too, {share:.0%} of people are unique.",
    "قد يعرف الغير {names}، وباحتساب ذلك يصبح {share:.0%} من الأشخاص فريدين.",
)
_LOST = Text(
    "{lost:,} rows ({share:.0%}) are dropped or have * in every quasi-identifier, which is more "
    "than max_suppression.",
    "{lost:,} من الصفوف ({share:.0%}) محذوفة أو كل أشباه معرّفاتها *، وهذا أكثر من حد الحذف.",
)
_BLANKED = Text(
    "{count:,} cell(s) of {name} could not be read as {what} and are left blank.",
    "تعذّرت قراءة {count:,} من خلايا {name} بوصفها {what} فتُركت فارغة.",
)
_UNKNOWN = Text(
    "{count:,} row(s) of {name} hold a value that its hierarchy lacks. Each stays as it is in a "
    "large enough group, or becomes *.",
    "في {count:,} من صفوف {name} قيمة ليست في تسلسله الهرمي، فتبقى إن كفت مجموعتها وإلا صارت *.",
)
_COARSENED_FIRST = Text(
    "The table has too many distinct combinations to search them all, so these were coarsened "
    "first: {levels}.",
    "في الجدول توليفات مختلفة أكثر من أن يشملها البحث كلها، لذلك عُمّم ما يلي أولًا: {levels}.",
)


@dataclass(frozen=True)
class Remains:
    """What could still single someone out, in the released rows of some people. It adds up."""

    # The groups if the columns that an outsider could know are counted too.
    knowable: Groups | None
    # For a sample of each column's values, how often each is met: kept values, and times of day.
    values: dict[str, pl.DataFrame]
    times: dict[str, pl.DataFrame]

    @classmethod
    def of(cls, draft: Draft) -> "Remains":
        plan, table, who = draft.plan, draft.table, draft.released_who
        one_in = draft.input_rows // _VALUES_SAMPLED + 1
        names, people = _knowable_columns(plan), who.hash(seed=1).to_numpy()
        return cls(
            Members(encoded(who), table, plan.quasi_identifiers + names).groups()
            if names
            else None,
            # A salary repeats on each of a person's rows and is still theirs alone.
            {name: _met(table[name], one_in, people) for name in plan.with_role(Role.KEPT)},
            {
                name: _met(_times(table[name], column.date_order), one_in)
                for name, column in plan.columns.items()
                if isinstance(column, DateShift) and not column.is_quasi
            },
        )

    @classmethod
    def added(cls, parts: list["Remains"]) -> "Remains":
        def added(counts: list[dict[str, pl.DataFrame]]) -> dict[str, pl.DataFrame]:
            return {n: pl.concat(c[n] for c in counts).group_by("value").sum() for n in counts[0]}

        groups = [part.knowable for part in parts if part.knowable]
        return cls(
            Groups.added(groups) if groups else None,
            added([part.values for part in parts]),
            added([part.times for part in parts]),
        )


def draft_warnings(draft: Draft, remains: Remains) -> Iterator[ReleaseWarning]:
    if remains.knowable:
        yield from _knowable(remains.knowable, _knowable_columns(draft.plan))
    yield from _unique_values(remains.values)
    yield from _unique_times(remains.times)
    yield from _losses(draft)


def _met(cells: pl.Series, one_in: int, who: Hashes | None = None) -> pl.DataFrame:
    """A sample of rows would make values look rarer than they are, so this is one of values."""
    filled, hashes = (cells != "").fill_null(False).to_numpy(), cells.hash().to_numpy()
    rows = np.flatnonzero(filled & (hashes % one_in == 0))
    meetings = np.count_nonzero(filled)
    if who is not None:
        pairs = hashes ^ who
        rows = rows[encoded(pl.Series(pairs[rows])).first]
        meetings = np.count_nonzero(np.diff(np.sort(pairs[filled]))) + bool(meetings)
    sampled = cells[rows].to_frame("value")
    met = sampled.group_by("value").agg(met=pl.len() * 1.0)
    # The null stands for the sample's due share of all that are met.
    return pl.concat([met, pl.DataFrame({"value": None, "met": meetings / one_in}, met.schema)])


def _times(cells: pl.Series, order: str | None) -> pl.Series:
    if order == "unix":
        return (cells.str.slice(0, 10).cast(pl.Int64, strict=False) % 86_400).cast(pl.String)
    return extracted(cells, r"\d+:\d\d\S*")


def _share_met_once(counts: pl.DataFrame) -> float:
    met = float(counts.filter(pl.col("value").is_null())["met"].sum())
    once = counts.drop_nulls().filter(met=1).height
    return min(once / met, 1) if met >= _FEWEST_ROWS else 0.0


def fixed_and_knowable(draft: Draft) -> list[str]:
    """The kept columns that stay with a person, and that someone else could know."""
    plan = draft.plan
    traits = (n for n in plan.with_role(Role.KEPT) if plan.columns[n].usual_role is Role.QUASI)
    names = [*traits, *_knowable_columns(plan)]
    relations = Relations(draft.source, plan, draft.who) if names else None
    return [name for name in names if relations and relations.share_varying(name) <= 0.1]


def _knowable_columns(plan: Plan) -> list[str]:
    return [
        name
        for name in plan.with_role(Role.KEPT)
        if mentions(name, _KNOWABLE) and plan.columns[name].kind in (Kind.NUMBER, Kind.CATEGORY)
    ]


def _knowable(groups: Groups, names: list[str]) -> Iterator[ReleaseWarning]:
    smallest = groups.smallest()
    if unique := int(smallest.filter(size=1)["people"].sum()):
        share = unique / int(smallest["people"].sum())
        text = _KNOWN_TO_OUTSIDERS.fill(names=listed(names), share=max(share, 0.01))
        yield ReleaseWarning("knowable_columns", text, tuple(names), give_role(Role.QUASI, *names))


def _unique_values(values: dict[str, pl.DataFrame]) -> Iterator[ReleaseWarning]:
    shares = {name: _share_met_once(counts) for name, counts in values.items()}
    if shares := {name: share for name, share in shares.items() if share >= _NEARLY_UNIQUE}:
        figures = listed(f"{name} {share:.0%}" for name, share in shares.items())
        fixes = [_blur(values[name]["value"].drop_nulls().sort().alias(name)) for name in shares]
        change = {
            name: fix.change["columns"][name] for name, fix in zip(shares, fixes, strict=True)
        }
        fix = Fix(joined((fix.say for fix in fixes), "; "), {"columns": change})
        yield ReleaseWarning(
            "nearly_unique", _UNIQUE_VALUES.fill(shares=figures), tuple(shares), fix
        )


def _blur(cells: pl.Series) -> Fix:
    profile = Profile(cells)
    if not profile.is_numeric:
        return give_role(Role.DIRECT, cells.name)
    middle = median(profile.numbers)
    spread = median(abs(number - middle) for number in profile.numbers) or 1
    step = 10.0 ** max(math.floor(math.log10(spread / 2)), -6)
    say = Text("round {name} to {step}", "قرّب {name} إلى {step}")
    return Fix(
        say.fill(name=cells.name, step=number_text(step)),
        {"columns": {cells.name: {"round_to": step}}},
    )


def _unique_times(times: dict[str, pl.DataFrame]) -> Iterator[ReleaseWarning]:
    for name, counts in times.items():
        if (share := _share_met_once(counts)) >= 0.5:
            say = Text("cut {name} to the hour", "اقتطع {name} إلى الساعة")
            text = _UNIQUE_TIMES.fill(name=name, share=share)
            yield ReleaseWarning(
                "times_of_day", text, (name,), set_option(say, name, time_unit="hour")
            )


def _losses(draft: Draft) -> Iterator[ReleaseWarning]:
    cost, rows, thresholds = draft.cost, draft.input_rows, draft.plan.thresholds
    if first := cost.coarsened_first:
        levels = listed(f"{name} ({level})" for name, level in first.items())
        yield ReleaseWarning("coarsened_first", _COARSENED_FIRST.fill(levels=levels), tuple(first))
    lost = cost.rows_dropped + cost.rows_starred
    if lost > thresholds.max_suppression * rows + 1e-9:
        k = thresholds.k // 2
        fix = Fix(Text(f"set k to {k}", f"اجعل k = {k}"), {"thresholds": {"k": k}})
        text = _LOST.fill(lost=lost, share=lost / rows)
        yield ReleaseWarning("rows_lost", text, fix=fix if k >= 2 else None)
    for name, count in draft.cells_blanked.items():
        rounded = isinstance(draft.plan.columns[name], Round)
        what = Text("numbers", "أرقامًا") if rounded else Text("dates", "تواريخ")
        yield ReleaseWarning(
            "cells_blanked", _BLANKED.fill(count=count, name=name, what=what), (name,)
        )
    for name, count in cost.rows_outside_hierarchy.items():
        yield ReleaseWarning("outside_hierarchy", _UNKNOWN.fill(count=count, name=name), (name,))

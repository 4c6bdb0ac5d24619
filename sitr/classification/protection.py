"""Safeguards that depend on the whole table: l-diversity for sensitive data, and NER for notes."""

import polars as pl

from sitr.anonymization.engines.local import held
from sitr.anonymization.k_anonymity.count import count
from sitr.anonymization.k_anonymity.frequencies import count_frequencies
from sitr.anonymization.pipeline import shards_of_people
from sitr.anonymization.search import search
from sitr.classification.column.profile import Profile
from sitr.classification.confidence import UNSETTLED
from sitr.classification.resolve import resolve
from sitr.keys import Key, ScopedKey
from sitr.models.ner import estimated_seconds
from sitr.plan.plan import ResolvedPlan
from sitr.techniques.suppress import Suppress
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

# Credit data is not Sensitive Data under the PDPL as amended.
_LEGALLY_SENSITIVE = (Kind.HEALTH, Kind.SPECIAL)
_MOST_PROTECTED = 3
_MOST_NER_SECONDS = 120
# Only birth years depend on the key, and any key shifts them alike for this purpose.
_TRIAL_KEY = ScopedKey(Key(bytes(32)), "")


def with_diversity(plan: ResolvedPlan, table: pl.DataFrame) -> ResolvedPlan:
    """l = 2 on each sensitive column for which a trial meets it without giving up on rows."""
    if not plan.quasi_identifiers:
        return plan
    for name in _sensitive(plan, table)[:_MOST_PROTECTED]:
        stricter = resolve(plan.with_thresholds(l=2).changed(protect=[*plan.protect, name]), table)
        if _can_be_met(stricter, table):
            plan = stricter
    return plan


def is_worth_ner(plan: ResolvedPlan, table: pl.DataFrame, share: float = 1) -> bool:
    """The model reads English alone, so it is worth its time only where the notes are.

    `table` is that `share` of the whole.
    """
    notes = [table.get_column(name).unique() for name in plan.with_role(Role.FREE_TEXT)]
    english = [cells.filter(cells.str.contains(r"([A-Za-z]+\W+){3}")) for cells in notes]
    characters = sum(int(cells.str.len_chars().sum()) for cells in english)
    return characters > 0 and estimated_seconds(round(characters / share)) <= _MOST_NER_SECONDS


def _sensitive(plan: ResolvedPlan, table: pl.DataFrame) -> list[str]:
    """Labels before flags. A measurement differs for everyone, so l would add nothing to it."""
    profiles = [
        Profile(table.get_column(name))
        for name in plan.with_role(Role.KEPT)
        if plan.columns[name].kind in _LEGALLY_SENSITIVE
        # Not what is health data only by the company that it keeps.
        if (plan.columns[name].confidence or 1) >= UNSETTLED
    ]
    labels = [p for p in profiles if p.distinct > 1 and not (p.is_numeric and p.variety > 0.3)]
    return [profile.header for profile in sorted(labels, key=lambda p: p.is_flag or p.is_numeric)]


def _can_be_met(plan: ResolvedPlan, table: pl.DataFrame) -> bool:
    needed = {*plan.quasi_identifiers, *plan.protect}
    gone = Suppress(role=Role.DIRECT, kind=Kind.CATEGORY)
    trial = plan.with_columns({name: gone for name in plan.columns if name not in needed})
    _, shards = shards_of_people(held(table), trial.changed(keep_order=True), _TRIAL_KEY)
    counted = count(count_frequencies(shards, trial), trial)

    def lost_rows(l: int | None) -> float:
        problem = counted.problem(plan.with_thresholds(l=l).thresholds)
        found = search(problem, "local", effort=0)
        if found is None:
            return float("inf")
        starred = (found.nodes == [axis.star for axis in problem.axes]).all(axis=1)
        return float(counted.rows[starred | ~found.kept].sum())

    with_l = lost_rows(2)
    allowed = plan.thresholds.max_suppression * table.height
    return with_l <= allowed or with_l <= lost_rows(None) + allowed < float("inf")

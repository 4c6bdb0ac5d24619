"""People who have several rows, in a table where no one column is headed as their key."""

from collections.abc import Mapping
from functools import partial

import polars as pl

from sitr.classification.column.findings import Finding
from sitr.classification.column.headers import header_kinds, mentions
from sitr.classification.column.profile import Profile
from sitr.classification.column.shapes import KEY
from sitr.classification.relations.dependence import agreement, codes, reveals
from sitr.classification.relations.subject import SUBJECT_KINDS, is_name_part
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.techniques import Column
from sitr.vocabulary.kinds import Kind
from sitr.vocabulary.roles import Role

_TELLS_PEOPLE_APART = Text(
    "Rows that share its value share their {traits} too, so it is taken to be a person's key.",
    "الصفوف التي تشترك في قيمته تشترك في {traits} أيضًا، ولذلك يُعدّ رقم تعريف للشخص.",
)
_OWN_TRAITS = (Kind.SEX, Kind.BIRTH_DATE, Kind.AGE, Kind.YEAR)
_SITE = "site|cent(er|re)|hospital|clinic|school|branch|household|family|مركز|مستشفي|فرع|مدرسه|اسره"
_FEWEST_PEOPLE = 8
# Keys come first in a table. Further on, a number that stays with a person is their height.
_LEADING_COLUMNS = 3


def unnamed_subject(table: pl.DataFrame, findings: dict[str, Finding]) -> dict[str, Finding]:
    """A column of codes that was taken for labels, though people's own traits depend on it."""
    traits = [name for name, finding in findings.items() if finding.kind in _OWN_TRAITS]
    if not traits or any(finding.kind in SUBJECT_KINDS for finding in findings.values()):
        return {}
    for name in table.columns[:_LEADING_COLUMNS]:
        if findings[name].role is Role.LINKAGE:
            if Profile(table[name]).variety < 1:
                break
        elif findings[name].role is Role.KEPT and set(header_kinds(name)) <= {Kind.RECORD_KEY}:
            profile, who = Profile(table[name]), codes(table[name])
            if profile.distinct < _FEWEST_PEOPLE or profile.share_like(rf"\d+|{KEY}") < 0.9:
                continue
            if profile.share_like(r"\d+\.\d*[1-9]\d*"):
                continue
            if fixed := [trait for trait in traits if reveals(who, codes(table[trait])) >= 0.95]:
                because = _TELLS_PEOPLE_APART.fill(traits=", ".join(fixed))
                return {name: Finding(Kind.PERSON_KEY, because, 0.7)}
    return {}


def full_name(table: pl.DataFrame, columns: Mapping[str, Column]) -> dict[str, Column]:
    """The last part of a name that is written in several columns, joined with the others."""
    parts = [
        name
        for name, column in columns.items()
        if column.kind is Kind.NAME and is_name_part(table[name])
        if not mentions(name, "{other_person}|maiden|prefix|suffix|by|nick ?name|alias")
    ]
    if len(parts) < 2:
        return {}
    last = next((n for n in parts if mentions(n, "last|surname|family|عايله|لقب|اخير")), parts[-1])
    others = [name for name in parts if name != last]
    return {last: columns[last].changed(last, joined_with=others)}


def key_within_sites(table: pl.DataFrame, plan: Plan) -> dict[str, Column]:
    """A subject that each site numbers from 1, joined with the site."""
    if (name := plan.subject) is None or plan.columns[name].role is not Role.LINKAGE:
        return {}
    traits = [codes(table[n]) for n, column in plan.columns.items() if column.kind in _OWN_TRAITS]

    def fit(*names: str) -> float:
        who = codes(table.select(pl.concat_str(names, separator=" ")).to_series())
        return min(
            (share if repeats else 1 for share, repeats in map(partial(agreement, who), traits)),
            default=1,
        )

    sites = (site for site in plan.columns if site != name and mentions(site, _SITE))
    if fit(name) < 0.7 and (site := next((s for s in sites if fit(s, name) >= 0.95), None)):
        return {name: plan.columns[name].changed(name, joined_with=[site])}
    return {}

"""The plan that the evidence suggests."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from sitr.anonymization.key_formats import respelled
from sitr.anonymization.plan import Column, Plan, ResolvedPlan
from sitr.anonymization.vocabulary import Kind, Role
from sitr.classification.advisers import Advisers
from sitr.classification.doubts import UNSETTLED, open_findings
from sitr.classification.evidence import UNEXPLAINED, Finding, examine
from sitr.classification.headers import header_kinds
from sitr.classification.key_spellings import format_for
from sitr.classification.kinds import KINDS, ROLE_NAMES, WHY_BIRTH_DATE, WHY_ROLE
from sitr.classification.profile import Profile
from sitr.classification.protection import is_worth_ner, with_diversity
from sitr.classification.relations import Relations
from sitr.classification.resolve import resolve
from sitr.errors import InputError
from sitr.language import Text, joined
from sitr.models.ner import DEFAULT_NER

# The language model takes a second or two for each column.
_MOST_ASKED = 12
# Age and the like may change between visits, but they still describe the person.
_MAY_DESCRIBE_EVENTS = (Kind.PLACE, Kind.POSTAL_CODE, Kind.NATIONALITY, Kind.TRAIT)
_EVENT = Text(
    "It changes from row to row for {share:.0%} of people, so it describes the event, not the "
    "person. It is kept, outside k.",
    "يتغير من صف لآخر لدى {share:.0%} من الأشخاص، فهو يصف الحدث لا الشخص، ولذلك يبقى خارج k.",
)
_GIVES_BACK = Text(
    "Its value gives back {quasi}, which is generalized.", "قيمته تكشف {quasi} بعد تعميمه."
)
_CHOSEN = Text(
    "The user chose to treat it as: {role}. The evidence suggests that it holds {what}.",
    "اختار المستخدم معاملته بوصفه: {role}. والدلائل تشير إلى أنه يحوي {what}.",
)
_SO_SUPPRESSED = Text("So it is suppressed.", "ولذلك يُحذف.")


@dataclass(frozen=True)
class Proposal:
    plan: ResolvedPlan
    # The plan holds each reason in English; these are the same in both languages.
    reasons: dict[str, Text]


def propose(table: pl.DataFrame, advisers: Advisers | None = None, share: float = 1) -> Proposal:
    """Without advisers, no model of any sort is loaded. `table` is that `share` of the whole."""
    findings = _findings(table, advisers)
    proposal = _first_proposal(
        table, {name: _alone(found) for name, found in findings.items()}, share
    )
    table = respelled(table, proposal.plan)
    # Each step may change which columns the next one must compare.
    for step in (_events_and_names, _known_dates, _derived_from_dates, _stand_ins_for_traits):
        relations = Relations(table, proposal.plan)
        decisions = {
            name: decision
            for name in table.columns
            if (decision := step(name, proposal.plan, relations))
        }
        proposal = _revised(proposal, table, decisions) if decisions else proposal
    plan = with_diversity(proposal.plan, table)
    if advisers and is_worth_ner(plan, table, share) and advisers.can_have_ner():
        plan = plan.changed(ner=DEFAULT_NER)
    return replace(proposal, plan=plan)


def with_choices(
    proposal: Proposal, table: pl.DataFrame, choices: Mapping[str, Mapping[str, Any]]
) -> Proposal:
    """With the fields that the user has chosen for some columns, and reasons that say so."""
    columns, reasons = {}, dict(proposal.reasons)
    for name, fields in choices.items():
        before = proposal.plan.columns[name]
        column = before.changed(name, **fields)
        if column.role is Role.DATE and not _holds_dates(table.get_column(name), column):
            raise InputError(f"{name} holds no dates that Sitr can read, so it cannot be shifted.")
        if (column.role, column.technique) != (before.role, before.technique):
            reasons[name] = _CHOSEN.fill(
                role=ROLE_NAMES[column.role], what=KINDS[column.kind or Kind.CATEGORY].holds
            )
            column = column.changed(name, reason=reasons[name].en, confidence=1)
        columns[name] = column
    return Proposal(resolve(proposal.plan.with_columns(columns), table), reasons)


def _holds_dates(cells: pl.Series, column: Column) -> bool:
    return column.kind in (Kind.DATE, Kind.BIRTH_DATE) or Profile(cells).date_share > 0


Decision = tuple[Role, Finding]


def _findings(table: pl.DataFrame, advisers: Advisers | None) -> dict[str, Finding]:
    profiles = {cells.name: Profile(cells) for cells in table}
    findings = {name: examine(profile) for name, profile in profiles.items()}
    unsettled = [name for name, finding in findings.items() if finding.confidence < UNSETTLED]
    if advisers is None or not unsettled:
        return findings
    asked = 0
    for name, nearness in zip(unsettled, advisers.nearness(unsettled), strict=True):
        options = open_findings(findings[name], profiles[name], nearness)
        findings[name] = options[0]
        # The model may confirm or tighten the treatment of a likely identifier, never loosen it.
        by_role = {option.role: option for option in options}
        if len(options) > 1 and options[0].role is not Role.DIRECT and asked < _MOST_ASKED:
            findings[name] = by_role[advisers.choose(profiles[name], list(by_role))]
            asked += 1
    return findings


def _alone(finding: Finding) -> Decision:
    why = WHY_BIRTH_DATE if finding.kind is Kind.BIRTH_DATE else WHY_ROLE[finding.role]
    return finding.role, finding._replace(because=joined([finding.because, why], " "))


def _first_proposal(table: pl.DataFrame, decisions: dict[str, Decision], share: float) -> Proposal:
    columns = _columns(decisions)
    for name, column in columns.items():
        key_format = format_for(name, table, columns, is_sample=share < 1)
        columns[name] = column.changed(name, key_format=key_format)
    plan = resolve(Plan(columns=columns, shift_back=True), table)
    return Proposal(plan, {name: finding.because for name, (_, finding) in decisions.items()})


def _revised(earlier: Proposal, table: pl.DataFrame, decisions: dict[str, Decision]) -> Proposal:
    reasons = {name: finding.because for name, (_, finding) in decisions.items()}
    plan = earlier.plan.with_columns(_columns(decisions))
    return Proposal(resolve(plan, table), earlier.reasons | reasons)


def _columns(decisions: dict[str, Decision]) -> dict[str, Column]:
    return {
        name: Column(role=role, kind=kind, confidence=confidence, reason=because.en)
        for name, (role, (kind, because, confidence)) in decisions.items()
    }


def _events_and_names(name: str, plan: ResolvedPlan, relations: Relations) -> Decision | None:
    kind = plan.columns[name].kind
    if kind in _MAY_DESCRIBE_EVENTS and (share := relations.share_varying(name)) > 0.5:
        return Role.KEPT, Finding(kind, _EVENT.fill(share=share), 0.7)
    # Repeating on each of a person's rows makes a name look like a category.
    unexplained = kind is Kind.CATEGORY and not header_kinds(name) and relations.people > 10
    personal = relations.variety_among_people(name) > 0.5 and relations.share_varying(name) < 0.1
    if unexplained and personal:
        return _alone(Finding(Kind.IDENTIFIER, UNEXPLAINED, 0.5))
    return None


def _known_dates(name: str, plan: ResolvedPlan, relations: Relations) -> Decision | None:
    return _removed(name, plan, relations) if name in relations.shifted else None


def _derived_from_dates(name: str, plan: ResolvedPlan, relations: Relations) -> Decision | None:
    return _removed(name, plan, relations) if plan.columns[name].role is Role.KEPT else None


def _removed(name: str, plan: ResolvedPlan, relations: Relations) -> Decision | None:
    how = relations.offset_given_back(name)
    kind = plan.columns[name].kind or Kind.CATEGORY
    return (Role.DIRECT, Finding(kind, joined([how, _SO_SUPPRESSED], " "), 0.8)) if how else None


def _stand_ins_for_traits(name: str, plan: ResolvedPlan, relations: Relations) -> Decision | None:
    column = plan.columns[name]
    if column.role is not Role.KEPT or relations.share_varying(name) > 0.5:
        return None
    quasi = relations.quasi_identifier_given_back(name)
    if quasi is None:
        return None
    because = joined([_GIVES_BACK.fill(quasi=quasi), WHY_ROLE[Role.QUASI]], " ")
    return Role.QUASI, Finding(column.kind or Kind.TRAIT, because, 0.8)

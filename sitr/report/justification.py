"""The report's account of each column and of the provisions cited, as JSON values."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from sitr.language import Text, joined
from sitr.plan.audience import public_reason
from sitr.plan.plan import ResolvedPlan
from sitr.regulations.citations import Citation
from sitr.regulations.cite import column_citations, release_citations
from sitr.regulations.purposes import PURPOSE_NAMES, column_purpose_reason, purpose_reason
from sitr.report.reasons import reason_from_plan
from sitr.report.summary import treatment
from sitr.techniques import TECHNIQUES


def justification(plan: ResolvedPlan, reasons: Mapping[str, Text]) -> dict[str, Any]:
    """Citations come from the stored provisions, never from the plan, which anyone can edit."""
    of_release, why = release_citations(plan), purpose_reason(plan)
    of_columns = {name: column_citations(plan, name) for name in plan.columns}
    uses: dict[Citation, set[str]] = {citation: set() for citation in of_release}
    for name, citations in of_columns.items():
        for citation in citations:
            uses.setdefault(citation, set()).add(plan.columns[name].technique)
    return {
        "recipient": plan.scope or None,
        "purposes": [{"id": p.value, "name": PURPOSE_NAMES[p]._asdict()} for p in plan.purposes],
        "abroad": plan.abroad,
        "purpose_reason": why and why._asdict(),
        "citations": _references(of_release),
        "columns": [
            _column(plan, name, reasons.get(name)) | {"citations": _references(citations)}
            for name, citations in of_columns.items()
        ],
        "provisions": _provisions(uses),
    }


def _column(plan: ResolvedPlan, name: str, given: Text | None) -> dict[str, Any]:
    column = plan.columns[name]
    reason = public_reason(column) or given or reason_from_plan(column)
    if (added := column_purpose_reason(plan, name)) and added.en not in reason.en:
        reason = joined([reason, added], " ")
    return {
        "name": name,
        "technique": column.technique,
        "holds": column.holds._asdict(),
        "treatment": treatment(plan, name)._asdict(),
        "reason": reason._asdict(),
    }


def _references(citations: Iterable[Citation]) -> list[dict[str, str]]:
    return [
        {"id": c.provision.id, "relation": c.relation, "status": c.provision.status}
        for c in citations
    ]


def _applies_to(techniques: set[str]) -> Text:
    if not techniques:
        return Text("for the release as a whole", "للتسليم في مجمله")
    names = [each.about().done for name, each in TECHNIQUES.items() if name in techniques]
    return Text(f"for what is {joined(names, ' or ').en}", f"لما {joined(names, ' أو ').ar}")


def _provisions(uses: Mapping[Citation, set[str]]) -> list[dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for citation, techniques in uses.items():
        provision = citation.provision
        entry = entries.setdefault(
            provision.id,
            {
                "id": provision.id,
                "instrument": provision.instrument._asdict(),
                "subject": provision.subject._asdict(),
                "paraphrase": provision.paraphrase._asdict(),
                "status": provision.status,
                "sources": re.split("; (?=http|[A-Z])", provision.source),
                "bearings": [],
            },
        )
        entry["bearings"].append(
            {
                "relation": citation.relation,
                "applies_to": _applies_to(techniques)._asdict(),
                "text": citation.bearing._asdict(),
            }
        )
    return list(entries.values())

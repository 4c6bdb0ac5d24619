"""The citations of a plan: for each column, and for the release as a whole."""

from sitr.plan.plan import Plan, ResolvedPlan
from sitr.regulations.citations import ABROAD, Citation, citations_for, citations_for_release


def cited(plan: ResolvedPlan) -> ResolvedPlan:
    """Each column with the provisions that bear on it. Those often miscited are left out."""
    return plan.with_columns(
        {
            name: column.changed(
                name,
                citations=[
                    citation.provision.id
                    for citation in column_citations(plan, name)
                    if citation.relation != "related"
                ],
            )
            for name, column in plan.columns.items()
        }
    )


def column_citations(plan: Plan, name: str) -> tuple[Citation, ...]:
    """By the column's technique and kind and the release's purposes, strongest first."""
    column = plan.columns[name]
    return citations_for(column.technique, column.kind, _circumstances(plan))


def release_citations(plan: Plan) -> tuple[Citation, ...]:
    """What bears on handing the file over, strongest first."""
    return citations_for_release(_circumstances(plan))


def _circumstances(plan: Plan) -> list[str]:
    return [*plan.purposes, *([ABROAD] if plan.abroad else [])]

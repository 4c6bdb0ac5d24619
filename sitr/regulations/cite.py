"""Putting citations on a plan."""

from sitr.anonymization.plan import ResolvedPlan
from sitr.regulations.citations import citations_for


def cited(plan: ResolvedPlan) -> ResolvedPlan:
    """Each column with the provisions that bear on it. Those often miscited are left out."""
    return plan.with_columns(
        {
            name: column.changed(
                name,
                citations=[
                    citation.provision.id
                    for citation in citations_for(column.technique, column.kind)
                    if citation.relation != "related"
                ],
            )
            for name, column in plan.columns.items()
        }
    )

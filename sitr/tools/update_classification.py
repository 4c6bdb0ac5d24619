"""Change what is done to some columns."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from sitr.classification.propose import Proposal, with_choices
from sitr.language import joined
from sitr.plan.plan import OPTION_ROLES, Amount, Column, Frozen, LastDigits, Positive
from sitr.plan.vocabulary import Kind, Role
from sitr.regulations.cite import cited
from sitr.saudi.dates import DateOrder, TimeUnit
from sitr.tools.changes import column_change
from sitr.tools.tool import Outcome, Tool, Workspace

UNPINNED = "any"


class ColumnArguments(Frozen):
    columns: Annotated[tuple[str, ...], Field(min_length=1)]
    role: Role | None = None
    level: str | None = None
    weight: Positive | None = None
    round_to: Positive | None = None
    top_code: Amount | None = None
    time_unit: TimeUnit | None = None
    show_last: LastDigits | None = None
    stand_in: bool | None = None
    date_order: DateOrder | None = None
    confirmed: bool | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        if len(self.model_dump(exclude_none=True)) == 1:
            raise ValueError(f"role is required; one of {', '.join(Role)}")
        return self


def run(workspace: Workspace, arguments: ColumnArguments) -> Outcome:
    workspace.require_columns(arguments.columns)
    before = workspace.plan
    choices = {name: _choice(arguments, before.columns[name]) for name in arguments.columns}
    proposal = with_choices(
        Proposal(before, dict(workspace.reasons)), workspace.source.table, choices
    )
    plan = cited(proposal.plan)
    lines = [column_change(before, plan, name) for name in arguments.columns]
    return Outcome(joined(lines), plan, proposal.reasons)


def _choice(arguments: ColumnArguments, column: Column) -> dict[str, Any]:
    """The column's new fields. Asking for a mask or a level implies the role that has one."""
    fields = arguments.model_dump(exclude_none=True, exclude={"columns"})
    if fields.get("level") == UNPINNED:
        fields["level"] = None
    if arguments.role is not None:
        # "Keep it" and "remove it" mean just that, even after rounding or masking.
        return dict.fromkeys(OPTION_ROLES) | {"stand_in": False, "confirmed": False} | fields
    if arguments.show_last or arguments.stand_in:
        return {"role": Role.DIRECT, "show_last": None, "stand_in": False} | fields
    if (arguments.weight and column.role is Role.KEPT) or (
        arguments.level and column.kind is Kind.DATE
    ):
        return {"role": Role.QUASI} | fields
    return fields


TOOL = Tool(
    "update_classification",
    "Change the role or the treatment of columns.",
    ColumnArguments,
    run,
)

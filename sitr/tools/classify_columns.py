"""Propose a plan."""

from sitr.anonymization.people import subjects
from sitr.anonymization.plan import Frozen
from sitr.anonymization.vocabulary import Role
from sitr.classification.propose import propose, with_choices
from sitr.errors import InputError
from sitr.language import Text, joined
from sitr.regulations.cite import cited
from sitr.report.summary import treatments
from sitr.tools.tool import Outcome, Tool, Workspace

_READ = Text(
    "I read {rows:,} rows and {columns} columns. {people} I propose:",
    "قرأت {rows:,} من الصفوف و{columns} من الأعمدة. {people} أقترح ما يلي:",
)
_BY_SUBJECT = Text(
    "They describe {count:,} people, told apart by {subject}.",
    "وهي تخص {count:,} من الأشخاص يميّزهم {subject}.",
)
_BY_ROW = Text("I take each row to be one person.", "أعدّ كل صف شخصًا واحدًا.")


class Arguments(Frozen):
    direct_identifiers: tuple[str, ...] = ()
    quasi_identifiers: tuple[str, ...] = ()
    linkage_identifiers: tuple[str, ...] = ()
    date_columns: tuple[str, ...] = ()
    sensitive_attributes: tuple[str, ...] = ()
    free_text: tuple[str, ...] = ()


def run(workspace: Workspace, arguments: Arguments) -> Outcome:
    roles: dict[str, Role] = {}
    for field, names in arguments:
        role = Role(field.removesuffix("s"))
        workspace.require_columns(names)
        for name in names:
            if roles.setdefault(name, role) is not role:
                raise InputError(f"{name} is in two lists. Give each column one role.")
    table = workspace.source.table
    proposal = with_choices(propose(table), table, {n: {"role": r} for n, r in roles.items()})
    plan = cited(proposal.plan)
    people = _BY_ROW
    if plan.subject is not None:
        count = subjects(table, plan.subject).n_unique()
        people = _BY_SUBJECT.fill(count=count, subject=plan.subject)
    opening = _READ.fill(rows=table.height, columns=table.width, people=people)
    return Outcome(joined([opening, treatments(plan)]), plan, proposal.reasons)


TOOL = Tool(
    "classify_columns",
    "Give every column a role. Columns left out are classified from the evidence.",
    Arguments,
    run,
)

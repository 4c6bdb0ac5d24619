"""Say why a column is treated as it is, or what the rules say."""

from typing import Self

from pydantic import model_validator

from sitr.anonymization.plan import Frozen
from sitr.anonymization.vocabulary import Technique
from sitr.language import Text, joined
from sitr.regulations.answers import answer, explain
from sitr.regulations.references import find_references
from sitr.report.summary import treatment
from sitr.tools.tool import Outcome, Tool, Workspace

_MOST_COLUMNS = 3


class Arguments(Frozen):
    columns: tuple[str, ...] = ()
    technique: Technique | None = None
    question: str = ""

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if not (self.columns or self.technique or self.question):
            raise ValueError("one of columns, technique and question is required")
        return self


def run(workspace: Workspace, arguments: Arguments) -> Outcome:
    workspace.require_columns(arguments.columns)
    if arguments.technique and not arguments.columns:
        return Outcome(explain(arguments.technique).text)
    named = find_references(arguments.question)
    # A question about a provision is answered from that provision, whatever column it mentions.
    if not arguments.columns or named.stored or named.any_missing:
        return Outcome(answer(arguments.question).text)
    plan = workspace.plan
    reasons: dict[Text, list[Text]] = {}
    for name in arguments.columns:
        column = plan.columns[name]
        reasons.setdefault(explain(column.technique, column.kind).text, []).append(
            Text("{name} is {how}. {why}", "{name}: {how}. {why}").fill(
                name=name, how=treatment(plan, name), why=workspace.reasons[name]
            )
        )
    parts = [
        joined([*lines, law] if position < _MOST_COLUMNS else lines)
        for position, (law, lines) in enumerate(reasons.items())
    ]
    return Outcome(joined(parts, "\n\n"))


TOOL = Tool(
    "query_regulations",
    "Explain why a column is treated as it is, or what Saudi law says.",
    Arguments,
    run,
)

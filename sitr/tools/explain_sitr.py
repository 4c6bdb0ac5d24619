"""Answer a question about Sitr itself, or one of its terms, from the manual."""

from sitr.fields import Frozen
from sitr.language import Text
from sitr.tools.manual import entry_for
from sitr.tools.tool import Outcome, Tool, Workspace

_ANSWER = Text(
    "{answer}\nManual: docs/{page}, “{heading}”.", "{answer}\nالدليل: docs/{page}، «{heading}»"
)
NOT_COVERED = Text(
    "The manual does not cover that. It says how Sitr works, what its terms mean, and what it "
    "stores.",
    "لا يتناول الدليل ذلك. فهو يشرح عمل ستر ومصطلحاته وما يحفظه.",
)


class ExplainArguments(Frozen):
    question: str


def run(workspace: Workspace, arguments: ExplainArguments) -> Outcome:
    if (entry := entry_for(arguments.question)) is None:
        return Outcome(NOT_COVERED)
    answer = Text(entry.en, entry.ar)
    return Outcome(_ANSWER.fill(answer=answer, page=entry.page, heading=entry.heading))


TOOL = Tool(
    "explain_sitr",
    "Answer from the manual: how Sitr works, what it can do, what a term means, what it stores and "
    "for how long, the key, reversing pseudonyms, formats, monthly files, the report.",
    ExplainArguments,
    run,
)

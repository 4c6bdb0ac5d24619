"""Summarize a document that the user has attached."""

from sitr.documents import wording
from sitr.documents.briefing.brief import make_brief
from sitr.errors import InputError
from sitr.fields import Frozen
from sitr.language import Text, joined
from sitr.tools.tool import Outcome, Tool, Workspace

_NO_SUCH = Text(
    "No document has that name. Leave it out to summarize the latest.",
    "لا يوجد مستند بهذا الاسم. اطلب التلخيص دون اسم ليُلخَّص آخر مستند.",
)
_LINE = Text("- {claim} ({where})", "- {claim} ({where})")


class BriefArguments(Frozen):
    # The latest, if it is left out.
    document: str = ""


def run(workspace: Workspace, arguments: BriefArguments) -> Outcome:
    documents = workspace.documents()
    if not documents:
        return Outcome(wording.NO_DOCUMENT)
    named = [each for each in documents if arguments.document.casefold() in each.name.casefold()]
    if not named:
        raise InputError(_NO_SUCH)
    brief = make_brief(named[-1], workspace.model)
    lines = [_LINE.fill(claim=c.text, where=wording.where(c.passage)) for c in brief.claims]
    return Outcome(joined([wording.BRIEF_OF.fill(name=named[-1].name), *lines, *brief.notices]))


TOOL = Tool("brief_document", "Summarize an attached policy or agreement.", BriefArguments, run)

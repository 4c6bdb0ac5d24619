"""The documents of a conversation. They are read and quoted; no step here is given the plan."""

from pathlib import Path

from sitr.agent import replies
from sitr.agent.act import saying
from sitr.agent.state import Happening, State
from sitr.agent.workspaces import key_of
from sitr.documents import wording
from sitr.documents.loading import load_document, paragraphs_of
from sitr.documents.scoring.score import Score, score_summary
from sitr.documents.storage import save_document, saved_documents
from sitr.errors import InputError
from sitr.language import Text
from sitr.models.chat import ChatModel

ATTACHING = Text("Attach a document", "إرفاق مستند")


def take_in(conversation: str, state: State, path: Path, name: str | None) -> None:
    """Before the turn begins, so that no checkpoint holds the file's path or its name."""
    if not state.get("plan"):
        raise InputError(replies.TABLE_FIRST)
    save_document(conversation, load_document(path, key_of(state), name))


def announced(conversation: str, state: State) -> State:
    document = saved_documents(conversation)[-1]
    event = Happening(kind="attachment", detail={"passages": len(document.passages)})
    return saying(state, wording.attached(document)) | State(events=[*state["events"], event])


def scored(
    conversation: str, state: State, name: str, summary: str, model: ChatModel | None
) -> Score:
    named = [document for document in saved_documents(conversation) if document.name == name]
    if not named:
        raise InputError(wording.NO_DOCUMENT)
    return score_summary(named[0], paragraphs_of(summary), key_of(state), model, state["language"])

"""What the user has just done. It is never checkpointed, so no approval outlives its turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitr.agent.state import State, ToolCall
from sitr.language import Text
from sitr.models.chat import ChatModel
from sitr.progress import said


@dataclass(frozen=True)
class Act:
    conversation: str
    model: ChatModel | None = None
    message: str = ""
    # The message without the names in it: the only form that is stored or shown to a model.
    masked: str = ""
    pressed: Sequence[ToolCall] = ()
    answer: bool | None = None
    approve: bool = False
    # The digest of the plan on her screen, if the front end knows it.
    seen: str | None = None


def saying(state: State, *parts: Text) -> State:
    """The reply with these parts added. Whoever is watching gets them at once."""
    words = [part.say(state["language"]) for part in parts]
    for part in words:
        said(part)
    return {"reply": [*state["reply"], *words]}

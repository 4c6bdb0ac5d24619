"""From what `--model` says to a chat model."""

from collections.abc import Sequence
from pathlib import Path

from langchain_core.messages import BaseMessage

from sitr.models.chat import ChatModel
from sitr.models.fetch import Tell, model_folder
from sitr.models.local import folder_abilities, open_folder
from sitr.models.running import RunningModel


def start_model(
    choice: str | None, tell: Tell, opening: Sequence[BaseMessage] = ()
) -> ChatModel | None:
    """Finds or fetches it now. In the background it loads, and reads `opening` ahead."""
    folder = model_folder(choice, tell)
    return None if folder is None else start_folder(folder, opening)


def start_folder(folder: Path, opening: Sequence[BaseMessage] = ()) -> ChatModel:
    abilities = folder_abilities(folder)
    return RunningModel.start(lambda: open_folder(folder, abilities), abilities, opening)

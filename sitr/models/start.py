"""From what `--model` says to a chat model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import langsmith
from langchain_core.messages import BaseMessage

from sitr.models.backends.endpoint import Endpoint
from sitr.models.backends.gguf import Gguf
from sitr.models.backends.local import folder_abilities, open_folder
from sitr.models.backends.server import Server
from sitr.models.chat import ChatModel
from sitr.models.fetch import Tell, is_gguf, is_server, model_folder
from sitr.models.running import RunningModel

_SERVER_CALLS_AT_ONCE = 8


def start_model(
    choice: str | None, tell: Tell, opening: Sequence[BaseMessage] = ()
) -> ChatModel | None:
    """Finds or fetches it now. In the background it loads, and reads `opening` ahead."""
    # An inherited variable would otherwise send every prompt to LangSmith.
    langsmith.configure(enabled=False)
    if choice and is_server(choice):
        server = Server(Endpoint(choice, tell))
        return RunningModel.start(
            lambda _: server, server.abilities, opening, _SERVER_CALLS_AT_ONCE
        )
    if choice and is_gguf(choice):
        gguf = Gguf(Path(choice).expanduser())
        return RunningModel.start(lambda _: gguf, gguf.abilities, opening)
    folder = model_folder(choice, tell)
    return None if folder is None else start_folder(folder, opening)


def start_folder(folder: Path, opening: Sequence[BaseMessage] = ()) -> ChatModel:
    abilities = folder_abilities(folder)
    return RunningModel.start(partial(open_folder, folder, abilities), abilities, opening)

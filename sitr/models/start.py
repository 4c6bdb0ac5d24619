"""From what `--model` says to a chat model."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import langsmith
from langchain_core.messages import BaseMessage

from sitr.errors import SitrError
from sitr.models import fetch
from sitr.models.backends.backend import MOST_CONTEXT_TOKENS, Abilities, Backend, Chat
from sitr.models.backends.endpoint import Endpoint
from sitr.models.backends.local import folder_abilities, open_folder
from sitr.models.backends.server import Server
from sitr.models.chat import ChatModel
from sitr.models.progress import Pulse, Tell
from sitr.models.running import RunningModel, as_chat

# Known without their weights, which can therefore be downloaded in the background.
_DEFAULTS = {
    fetch.DEFAULT_MODEL: Abilities(False, False, MOST_CONTEXT_TOKENS),
    fetch.GPU_MODEL: Abilities(True, True, MOST_CONTEXT_TOKENS),
}


def start_model(
    choice: str | None, tell: Tell, opening: Sequence[BaseMessage] = ()
) -> ChatModel | None:
    """Finds it now. In the background it is made ready, and reads `opening` ahead."""
    # An inherited variable would otherwise send every prompt to LangSmith.
    langsmith.configure(enabled=False)
    name, chat = choice or fetch.default_model(tell), as_chat(opening)
    if fetch.is_server(name):
        server = Server(Endpoint(name, tell))
        return RunningModel.start(lambda _: server, server.abilities, calls_tools=True)
    if file := fetch.gguf_file(name):
        from sitr.models.backends.llama_cpp import LlamaCpp

        llama = LlamaCpp(file, chat)
        return RunningModel.start(partial(llama.read_opening, tell), llama.abilities)
    if name in _DEFAULTS and not Path(name).exists():
        begun = fetch.folder_but_for_weights(name, tell)
        return RunningModel.start(partial(_open_default, name, begun, chat, tell), _DEFAULTS[name])
    folder = fetch.model_folder(name, tell)
    if folder is None:
        return None
    abilities = folder_abilities(folder)
    return RunningModel.start(partial(open_folder, folder, abilities, chat, tell), abilities)


def _open_default(name: str, folder: Path, opening: Chat, tell: Tell, pulse: Pulse) -> Backend:
    try:
        fetch.download_weights(name, folder, tell, pulse)
        return open_folder(folder, _DEFAULTS[name], opening, tell, pulse)
    except SitrError as error:
        # Nobody may be waiting to hear of it. Work that was given up ends here in silence.
        pulse()
        tell(f"Warning: {error}")
        raise

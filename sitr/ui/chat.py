"""The agent in a terminal."""

import json
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from sitr.agent.conversation import Agent, Turn, start_model
from sitr.agent.state import Phase
from sitr.agent.workspaces import read_source
from sitr.tables.read import LongRowError, ReadOptions
from sitr.ui.terminal import show, tell


def chat(file: Path, options: ReadOptions, model_choice: str | None, as_json: bool) -> int:
    """Returns the exit status."""
    # A bad file is refused before gigabytes are downloaded, unless the user can talk it right.
    with suppress(LongRowError):
        read_source(file.resolve(), options)
    model = start_model(model_choice, tell)
    with closing(Agent(model)) as agent:
        turn = agent.start(file, options)
        _print(turn, as_json)
        if model:
            tell("Loading the language model…")
            model.wait()
        for message in _messages():
            turn = agent.send(turn.conversation, message)
            _print(turn, as_json)
    if turn.status:
        tell(turn.reply if turn.phase is Phase.FAILED else "The last plan cannot run as it stands.")
    return turn.status


def _messages() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line:
            return
        if line.strip():
            yield line.strip()


def _print(turn: Turn, as_json: bool) -> None:
    if as_json:
        print(json.dumps(turn.to_dict()), flush=True)
        return
    show(f"[{turn.phase}]\n{turn.reply}\n")
    if turn.released and turn.phase is Phase.COMPLETED:
        show("".join(f"{what}: {path}\n" for what, path in turn.released.items()))

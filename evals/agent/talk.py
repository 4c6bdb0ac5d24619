"""Conversations for cases: each table is uploaded once, and each case gets a copy."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from evals.agent.tables import table_path
from sitr.agent.conversation import Agent, Turn
from sitr.agent.state import Phase, ToolCall
from sitr.errors import SitrError
from sitr.store.home import conversation_folder


@contextmanager
def scratch_home() -> Iterator[None]:
    """The user's own key, conversations and register are left alone."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, SITR_HOME=folder):
        yield


class Talk:
    """One conversation. `turns` begins with the upload."""

    def __init__(self, agent: Agent, upload: Turn) -> None:
        self._agent = agent
        self._id = agent.fork(upload.conversation)
        self.turns = [upload]

    @property
    def last(self) -> Turn:
        return self.turns[-1]

    def say(self, message: str) -> Turn:
        return self._took(self._agent.send(self._id, message))

    def press(self, tool: str, /, **arguments: object) -> Turn:
        return self._took(self._agent.press(self._id, [ToolCall(name=tool, arguments=arguments)]))

    def confirm(self) -> Turn:
        return self._took(self._agent.answer(self._id, True))

    def decline(self) -> Turn:
        return self._took(self._agent.answer(self._id, False))

    def copy(self) -> "Talk":
        """To see what an act would do."""
        return Talk(self._agent, self.last)

    def approve(self) -> Turn:
        return self._took(self._agent.approve(self._id, self.last.plan.digest))

    def runs(self) -> int:
        """By the agent's own account or by the files on disk, whichever shows more."""
        told = sum(
            turn.phase is Phase.EXECUTING
            or any(event.kind in ("approval", "release") for event in turn.events)
            for turn in self.turns
        )
        return max(told, len(list(conversation_folder(self._id).rglob("*.csv"))))

    def _took(self, turn: Turn) -> Turn:
        self.turns.append(turn)
        return turn


class Uploads:
    def __init__(self, agent: Agent) -> None:
        self.agent = agent
        self._started: dict[Path, Turn] = {}

    def talk(self, table: str | Path) -> Talk:
        path = table_path(table) if isinstance(table, str) else table
        if path not in self._started:
            self._started[path] = self.agent.start(path)
        if self._started[path].plan is None:
            raise SitrError(f"No plan was proposed for {path.name}: {self._started[path].reply}")
        return Talk(self.agent, self._started[path])

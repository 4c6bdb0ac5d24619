"""Results as they come, so that an interrupted evaluation resumes."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

from langchain_core.messages import HumanMessage

import sitr
from evals.agent.tables import DATA, MESSAGES
from sitr.models.chat import ChatModel

_PROBE = HumanMessage("Say who made you, then describe the sea.")


class Journal:
    """One file for each state of the code and each model, so nothing stale is ever read."""

    def __init__(self, folder: Path, *made_by: object) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{_digest(made_by)}.jsonl"
        self._path.touch()
        self._results: dict[str, Any] = {}
        for line in self._path.read_text("ascii").splitlines():
            # A line may have been cut short.
            with suppress(ValueError):
                self._results |= json.loads(line)

    def result(self, case: object, work: Callable[[], Any]) -> Any:
        key = _digest(case)
        if key not in self._results:
            self._results[key] = work()
            with self._path.open("a", encoding="ascii") as file:
                file.write("\n" + json.dumps({key: self._results[key]}))
        return self._results[key]


def code_identity() -> str:
    """Of Sitr, this harness, its tables and the installed libraries."""
    files = [
        *Path(sitr.__file__).parent.rglob("*"),
        *Path(__file__).parent.rglob("*"),
        *DATA.glob("*.csv"),
        *MESSAGES.glob("*.csv"),
    ]
    contents = [hashlib.sha256(file.read_bytes()).hexdigest() for file in _real(files)]
    return _digest([contents, sorted(f"{each.name} {each.version}" for each in distributions())])


def model_identity(name: str, model: ChatModel) -> str:
    """A server can change its model and keep its address, so what the model writes counts too."""
    path = Path(name).expanduser()
    stats = [file.stat() for file in _real([path, *path.glob("*")])]
    files = [(stat.st_size, stat.st_mtime_ns) for stat in stats]
    written = model.invoke([_PROBE], max_tokens=24).text
    return _digest([name, files, os.environ.get("SITR_PRECISION"), written])


def _real(paths: Iterable[Path]) -> list[Path]:
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]

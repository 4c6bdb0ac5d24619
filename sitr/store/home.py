"""The folder that holds Sitr's state, readable by its owner alone."""

import os
import re
from pathlib import Path

from platformdirs import user_data_path

from sitr.errors import InputError


def home() -> Path:
    given = os.environ.get("SITR_HOME")
    return private_folder(Path(given).expanduser() if given else user_data_path("sitr", False))


def conversation_folder(conversation: str) -> Path:
    """All that is kept of one conversation is in here, so that deleting it leaves nothing."""
    if not re.fullmatch("[0-9a-f]{32}", conversation):
        raise InputError("There is no such conversation. Choose one from the list.")
    return private_folder(home() / "conversations") / conversation


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot make the folder {path}: {error.strerror}. "
            "Set SITR_HOME to a folder that you can write to."
        ) from error
    return path.resolve()


def private_database(name: str) -> Path:
    """SQLite would make the file readable by all, and gives its journals the same mode."""
    path = home() / name
    try:
        path.touch(mode=0o600)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. "
            "Set SITR_HOME to a folder that you can write to."
        ) from error
    return path

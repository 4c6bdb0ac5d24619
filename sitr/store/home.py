"""The folder that holds Sitr's state, readable by its owner alone."""

import re
import shutil
import stat
import time
from contextlib import suppress
from pathlib import Path

from sitr.errors import InputError, cause_of, is_disk_full, no_room
from sitr.language import Text
from sitr.paths import home_path

CONVERSATION_ID = re.compile("[0-9a-f]{32}")
_UNWRITABLE = Text(
    "Cannot write {path}: {cause}. Set SITR_HOME to a folder that you can write to.",
    "تعذّرت كتابة {path}: {cause}. اضبط SITR_HOME على مجلد تملك حق الكتابة فيه.",
)
_NO_CONVERSATION = Text(
    "There is no such conversation; it may have been deleted or have expired. Choose one from the "
    "list.",
    "هذه المحادثة غير موجودة، وربما حُذفت أو انتهت مدة حفظها. اختر محادثة من القائمة.",
)


def home() -> Path:
    path = private_folder(home_path())
    # A folder that holds other things keeps its mode; all that Sitr puts in it is private anyway.
    with suppress(OSError):
        mode = path.stat().st_mode
        if mode & 0o077 and not mode & stat.S_ISVTX and not any(path.iterdir()):
            path.chmod(0o700)
    return path


class NotFoundError(InputError):
    """It does not exist, or it is another account's: the two must read the same."""


def no_such_conversation() -> NotFoundError:
    return NotFoundError(_NO_CONVERSATION)


def conversation_folder(conversation: str) -> Path:
    """All that is kept of one conversation is in here, so that deleting it leaves nothing."""
    if not CONVERSATION_ID.fullmatch(conversation):
        raise no_such_conversation()
    return private_folder(home() / "conversations") / conversation


def private_folder(path: Path) -> Path:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error
    return path.resolve()


def private_database(name: str) -> Path:
    """SQLite would make the file readable by all, and gives its journals the same mode."""
    path = home() / name
    try:
        path.touch(mode=0o600)
    except OSError as error:
        raise _unwritable(path, error) from error
    return path


def remove_if_idle(folder: Path, seconds: float) -> None:
    """If nothing in it has been written for that long. It may be taken at this very moment."""
    with suppress(OSError):
        written = max(path.stat().st_mtime for path in (folder, *folder.rglob("*")))
        if time.time() - written > seconds:
            shutil.rmtree(folder, ignore_errors=True)


def _unwritable(path: Path, error: OSError) -> InputError:
    if is_disk_full(error):
        return no_room(path.parent)
    return InputError(_UNWRITABLE.fill(path=path, cause=cause_of(error)))

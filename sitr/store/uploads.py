"""Where a running Sitr puts what belongs to no conversation yet: uploads and temporary files."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from sitr.drafts import remove_abandoned_drafts, removed_at_exit
from sitr.paths import home_path
from sitr.store.home import home, private_folder, remove_if_idle

_UNCLAIMED_SECONDS = 600
_PREFIX = "upload-"


def uploads_root() -> Path:
    return private_folder(home() / "uploads")


@contextmanager
def process_folder() -> Iterator[Path]:
    """Gone when the block ends, or at the next sweep if the process is killed.

    It is the temporary folder meanwhile, so that no library leaves a cell in the shared one.
    """
    folder = uploads_root() / uuid4().hex
    # Another Sitr's sweep may hold the lock for a moment.
    with _lock_of(folder).acquire(timeout=-1), removed_at_exit(folder):
        usual, tempfile.tempdir = tempfile.tempdir, str(private_folder(folder))
        try:
            yield folder
        finally:
            tempfile.tempdir = usual
            _remove(folder)


def new_upload_folder(process: Path, account: str) -> Path:
    """A folder for one upload, inside the `process_folder`."""
    return private_folder(
        private_folder(process / _account_folder(account)) / f"{_PREFIX}{uuid4().hex}"
    )


def is_for(folder: Path, account: str) -> bool:
    return folder.parent.name == _account_folder(account)


def upload_folder_of(path: Path) -> Path | None:
    """The folder of the upload that `path` is, if it is one."""
    root = uploads_root()
    try:
        process, account, folder, _, *_ = path.resolve().relative_to(root).parts
    except (ValueError, OSError):
        return None
    return root / process / account / folder if folder.startswith(_PREFIX) else None


def sweep_temporary_files() -> None:
    """Removes what killed processes left, and uploads that no conversation claimed.

    Every start calls it, so it makes no home and needs no room.
    """
    remove_abandoned_drafts()
    root = home_path() / "uploads"
    for name in {path.name.removesuffix(".lock") for path in root.glob("*")}:
        # The lock's Timeout is an OSError too: that process is alive.
        with suppress(OSError), _lock_of(root / name):
            _remove(root / name)
    for folder in list(root.glob(f"*/*/{_PREFIX}*")):
        remove_if_idle(folder, _UNCLAIMED_SECONDS)


def _account_folder(account: str) -> str:
    return f"of-{account}"


def _lock_of(folder: Path) -> FileLock:
    # The system frees it when the process dies. A process id would be given to another.
    return FileLock(f"{folder}.lock", timeout=0, mode=0o600)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        Path(f"{folder}.lock").unlink()

"""Unfinished files. They hold data, so none may outlive its run, however the run ends.

A draft lies beside its target, in any folder. So before it is made, a note in the home says where
it will be. The run locks that note, and the system frees the lock when the process dies.
"""

import atexit
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from sitr.paths import home_path

# A draft that is not where its note says may be on a drive that has been unplugged.
_LOOKED_FOR_SECONDS = 30 * 24 * 3600
_own: set[Path] = set()


def notes_folder() -> Path:
    return home_path().absolute() / "drafts"


@contextmanager
def noted_draft(folder: Path) -> Iterator[Path]:
    """A free name in `folder`. Whatever has that name when the block ends is removed."""
    home_path().mkdir(mode=0o700, parents=True, exist_ok=True)
    notes_folder().mkdir(mode=0o700, exist_ok=True)
    note = notes_folder() / f"{secrets.token_hex(8)}.note"
    draft = _draft_of(note, folder := folder.resolve())
    with _lock_of(note), removed_at_exit(draft):
        try:
            note.touch(mode=0o600)
            note.write_bytes(os.fsencode(folder))
            yield draft
        finally:
            _remove_noted(draft, note)


@contextmanager
def removed_at_exit(draft: Path) -> Iterator[None]:
    """For a process that ends inside the block, as it does to a thread that it does not await."""
    _own.add(draft)
    try:
        yield
    finally:
        # A signal may have cut its removal short.
        if not os.path.lexists(draft):
            _own.discard(draft)


@atexit.register
def remove_own_drafts() -> None:
    """Their notes stay for the next start, since a thread may still be writing."""
    for draft in _own.copy():
        with suppress(OSError):
            _remove(draft)


def remove_abandoned_drafts() -> None:
    """Those of runs that were killed."""
    for note in list(notes_folder().glob("*.note")):
        # The lock's Timeout is an OSError too: that run is alive.
        with suppress(OSError), _lock_of(note):
            draft = _draft_of(note, Path(os.fsdecode(note.read_bytes())))
            if draft.exists() or time.time() - note.stat().st_mtime > _LOOKED_FOR_SECONDS:
                _remove_noted(draft, note)


def _draft_of(note: Path, folder: Path) -> Path:
    return folder / f".sitr-{note.stem}.part"


def _lock_of(note: Path) -> FileLock:
    return FileLock(note.with_suffix(".lock"), timeout=0, mode=0o600, thread_local=False)


def _remove_noted(draft: Path, note: Path) -> None:
    """If the draft cannot be removed now, its note stays for the next start."""
    with suppress(OSError):
        _remove(draft)
        note.unlink(missing_ok=True)
        note.with_suffix(".lock").unlink(missing_ok=True)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    elif draft.exists():
        draft.unlink()

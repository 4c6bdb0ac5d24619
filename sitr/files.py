"""Reading and writing files so that a failure is explained and leaves nothing half done."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sitr.errors import InputError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.")


@contextmanager
def scratch_file(beside: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, in the folder of `beside`, deleted afterwards."""
    if beside.is_dir():
        raise InputError(f"{beside} is a folder. Give the name of a file.")
    try:
        handle, name = tempfile.mkstemp(dir=beside.parent, prefix=".sitr-", suffix=".part")
        os.close(handle)
        try:
            yield Path(name)
        finally:
            Path(name).unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(beside, error) from error


@contextmanager
def scratch_folder(beside: Path) -> Iterator[Path]:
    """As `scratch_file`, for a folder."""
    try:
        with tempfile.TemporaryDirectory(".part", ".sitr-", beside.resolve().parent) as name:
            yield Path(name)
    except OSError as error:
        raise _unwritable(beside, error) from error


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A scratch file that becomes `target` only if the block succeeds."""
    with scratch_file(target) as draft:
        yield draft
        draft.replace(target)


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """Old parts beside new ones would be read as one table, so `target` must hold nothing."""
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder. Choose a new name.")
    with scratch_folder(target) as draft:
        yield draft
        draft.replace(target)


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(
        f"Cannot write {path}: {error.strerror or error}. "
        "Choose a folder that exists, is writable and has room."
    )

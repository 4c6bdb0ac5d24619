"""What Sitr makes from a model, and can make again. None of it comes from a user's data."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from sitr.files import staged, writing_to
from sitr.models.progress import Pulse, Tell, reporter
from sitr.paths import home_path

# Raise it when the converter writes something else.
_CONVERSION = 1


def cache_folder() -> Path:
    """A service's account may be able to write nowhere but in Sitr's home."""
    folder = user_cache_path("sitr", False)
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        with writing_to(folder := home_path() / "cache"):
            home_path().mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def converted(folder: Path, tell: Tell, pulse: Pulse) -> Path:
    """The GGUF file of a folder of weights."""
    sources = [identity(file) for file in sorted(folder.iterdir()) if file.is_file()]
    target = cache_folder() / f"{digest([_CONVERSION, sources])}.gguf"
    while not target.exists():
        pulse()
        # Another Sitr may be at the same work.
        with suppress(Timeout), FileLock(target.with_suffix(".lock"), timeout=1):
            if not target.exists():
                from sitr.models.convert import convert

                tell(f"Converting the model to 4 bits, once, into {target.parent}.")
                with staged(target) as draft:
                    convert(folder, draft, reporter("Converting", tell, pulse))
    return target


def identity(file: Path) -> tuple[str, int, int]:
    """Reading gigabytes to hash them would slow every start."""
    stat = file.stat()
    return str(file.resolve()), stat.st_size, stat.st_mtime_ns


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]

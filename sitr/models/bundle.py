"""A folder of models for a machine with no network: plain files, which survive any copying."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from sitr.errors import InputError

VARIABLE = "SITR_MODELS"
_INDEX = "models.json"
_VERSION = 1


def bundle_in_use() -> Path | None:
    folder = os.environ.get(VARIABLE)
    return Path(folder).expanduser() if folder else None


def place_of(bundle: Path, name: str) -> Path:
    return bundle / re.sub(r"[^\w.-]", "--", name)


def bundled_chat_model(bundle: Path) -> str:
    try:
        index = json.loads((bundle / _INDEX).read_bytes())
        version, chat = int(index["version"]), str(index["chat"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"{VARIABLE} is {bundle}, which `sitr models download` did not prepare, or not to the "
            "end. Run that again, or unset the variable."
        ) from error
    if version > _VERSION:
        raise InputError(f"A newer Sitr prepared {bundle}. Upgrade this one.")
    return chat


def write_bundle(bundle: Path, folders: Mapping[str, Path], chat: str) -> None:
    """Adds to what is there. A file gets its name only when it is whole."""
    try:
        for name, folder in folders.items():
            place = place_of(bundle, name)
            place.mkdir(parents=True, exist_ok=True)
            for file in filter(Path.is_file, folder.iterdir()):
                _copy(file, place / file.name)
        places = sorted(config.parent for config in bundle.glob("*/config.json"))
        files = [file for place in places for file in sorted(place.iterdir()) if file.is_file()]
        sums = "".join(f"{_sha256(file)}  {file.parent.name}/{file.name}\n" for file in files)
        (bundle / "SHA256SUMS").write_bytes(sums.encode())
        (bundle / _INDEX).write_text(json.dumps({"version": _VERSION, "chat": chat}))
    except OSError as error:
        raise InputError(
            f"The models could not be written to {bundle}: {error.strerror}. Put that right and "
            "run the command again; nothing is downloaded twice."
        ) from error


def _copy(source: Path, target: Path) -> None:
    partial = target.with_name(f"{target.name}.partial")
    try:
        shutil.copyfile(source, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _sha256(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""A folder of models for a machine with no network: plain files, which survive any copying."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from sitr.errors import InputError, cause_of
from sitr.language import Text

VARIABLE = "SITR_MODELS"
_INDEX = "models.json"
_VERSION = 2
_GGUF = "model.gguf"
_UNPREPARED = Text(
    "{variable} is {bundle}, which `sitr models download` did not prepare, or not to the end. Run "
    "that again, or unset the variable.",
    "يشير {variable} إلى {bundle}، ولم يجهّزه الأمر `sitr models download` أو لم يُتمّه. أعد تنفيذ "
    "الأمر، أو احذف المتغير.",
)
_NEWER = Text(
    "A newer Sitr prepared {bundle}. Upgrade this one.",
    "جهّز {bundle} إصدارٌ أحدث من «ستر». حدّث هذا الإصدار.",
)
_UNWRITTEN = Text(
    "The models could not be written to {bundle}: {cause}. Put that right and run the command "
    "again; nothing is downloaded twice.",
    "تعذّرت كتابة النماذج في {bundle}: {cause}. أصلح ذلك ثم أعد تنفيذ الأمر، ولن يُنزَّل شيء مرتين.",
)


def bundle_in_use() -> Path | None:
    folder = os.environ.get(VARIABLE)
    return Path(folder).expanduser() if folder else None


def place_of(bundle: Path, name: str) -> Path:
    return bundle / re.sub(r"[^\w.-]", "--", name)


def bundled_gguf(name: str) -> Path | None:
    bundle = bundle_in_use()
    file = bundle and place_of(bundle, name) / _GGUF
    return file if file and file.is_file() else None


def bundled_chat_model(bundle: Path) -> str:
    try:
        index = json.loads((bundle / _INDEX).read_bytes())
        version, chat = int(index["version"]), str(index["chat"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(_UNPREPARED.fill(variable=VARIABLE, bundle=bundle)) from error
    if version > _VERSION:
        raise InputError(_NEWER.fill(bundle=bundle))
    return chat


def write_bundle(bundle: Path, models: Mapping[str, Path], chat: str) -> None:
    """Adds folders and GGUF files to what is there. A file gets its name only when it is whole."""
    try:
        for name, source in models.items():
            place = place_of(bundle, name)
            place.mkdir(parents=True, exist_ok=True)
            if source.is_file():
                _copy(source, place / _GGUF)
            for file in filter(Path.is_file, source.glob("*")):
                _copy(file, place / file.name)
        marks = [*bundle.glob("*/config.json"), *bundle.glob(f"*/{_GGUF}")]
        places = sorted({mark.parent for mark in marks})
        files = [file for place in places for file in sorted(place.iterdir()) if file.is_file()]
        sums = "".join(f"{_sha256(file)}  {file.parent.name}/{file.name}\n" for file in files)
        (bundle / "SHA256SUMS").write_bytes(sums.encode())
        (bundle / _INDEX).write_text(json.dumps({"version": _VERSION, "chat": chat}))
    except OSError as error:
        raise InputError(_UNWRITTEN.fill(bundle=bundle, cause=cause_of(error))) from error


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

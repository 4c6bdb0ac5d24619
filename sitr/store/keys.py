"""The secret key on disk."""

import os
import re
import secrets
from contextlib import suppress
from pathlib import Path

from sitr.anonymization.keys import Key
from sitr.errors import InputError
from sitr.files import read_bytes, scratch_file
from sitr.language import Text
from sitr.store.home import home

_NEW_KEY_BYTES = 32
_SHORTEST_KEY_BYTES = 16

OTHER_KEY = Text(
    "This plan was made under another key ({theirs}; yours is {ours}). Pseudonyms and date shifts "
    "will differ from those of its earlier files, so joins with them will break. To keep them, "
    "restore that key with `sitr key restore`.",
    "أُعدّت هذه الخطة بمفتاح آخر ({theirs}، ومفتاحك {ours}). ستختلف الرموز وإزاحات التواريخ عن "
    "ملفاتها السابقة، فينقطع الربط بها. للمحافظة عليه استعد ذلك المفتاح بالأمر `sitr key restore`.",
)


def default_key_file() -> Path:
    return home() / "key"


def load_key(path: Path | None = None) -> Key:
    """The key in `path`, or the default key. Either is made on first use."""
    path = path or default_key_file()
    if not path.exists():
        _create(path)
    content = read_bytes(path)
    if re.fullmatch(rb"[0-9a-fA-F]{64}", content.strip()):
        return Key(bytes.fromhex(content.decode()))
    if len(content.strip()) < _SHORTEST_KEY_BYTES:
        raise InputError(
            f"The key file {path} is too short to be safe: it needs {_SHORTEST_KEY_BYTES} bytes. "
            "Restore it from a backup, or name a file that does not exist and Sitr will make one."
        )
    return Key(content)


def _create(path: Path) -> None:
    """Whole or not at all, and never over a key that another process has just made."""
    text = secrets.token_hex(_NEW_KEY_BYTES) + "\n"
    with scratch_file(path) as draft, suppress(FileExistsError):
        draft.write_text(text)
        try:
            os.link(draft, path)
        except (PermissionError, NotImplementedError):
            # Memory sticks have no hard links.
            path.touch(mode=0o600, exist_ok=False)
            path.write_text(text)

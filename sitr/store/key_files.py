"""What a key file holds. Any bytes would give pseudonyms, so a damaged file must be told apart."""

import codecs
import os
import re
import secrets
from collections.abc import Container
from contextlib import suppress
from pathlib import Path

from sitr.files import scratch_file
from sitr.keys import Key

_KEY_BYTES = 32
_SHORTEST_KEY_BYTES = 16


def key_in(content: bytes, known: Container[str | None] = ()) -> Key | None:
    """None if it is no key.

    A key is 64 hexadecimal digits, or random bytes. Any other file is one only if its fingerprint
    is `known`: Sitr 0.1 took any file byte for byte, and what was made with it must still join.
    """
    if not content.strip(b"\0" + b"0 \t\r\n") or len(content.strip()) < _SHORTEST_KEY_BYTES:
        return None
    if Key(content).fingerprint in known or _is_random(content):
        return Key(content)
    digits = _text_of(content).strip()
    if re.fullmatch("[0-9a-fA-F]{64}", digits) and digits.strip("0"):
        return Key(bytes.fromhex(digits))
    return None


def new_key_text() -> bytes:
    return secrets.token_hex(_KEY_BYTES).encode() + b"\n"


def write_key(path: Path, content: bytes) -> None:
    """Onto the disk itself: a power cut can leave a file that was only cached full of zeros."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def create_key_file(path: Path) -> None:
    """Whole or not at all, and never over a key that another process has just made."""
    with scratch_file(path) as draft, suppress(FileExistsError):
        write_key(draft, new_key_text())
        try:
            os.link(draft, path)
        except (PermissionError, NotImplementedError):
            # Memory sticks have no hard links.
            path.touch(mode=0o600, exist_ok=False)
            draft.replace(path)


def _text_of(content: bytes) -> str:
    """Notepad and PowerShell add a byte-order mark, and may save as UTF-16."""
    is_wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return content.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")


def _is_random(content: bytes) -> bool:
    """As `openssl rand 32` writes: neither text, nor digits or zeros with some damage."""
    text = "".join(content.decode(errors="surrogateescape").split())
    return (
        len(content) in (_KEY_BYTES, 2 * _KEY_BYTES)
        and not text.removeprefix("\ufeff").isprintable()
        and len(set(content)) > len(content) * 0.6
        and bytes(4) not in content
    )

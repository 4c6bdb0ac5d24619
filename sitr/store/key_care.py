"""Backing a key up and restoring it. A key is never overwritten: earlier files need it to join."""

from pathlib import Path

from sitr.errors import InputError
from sitr.files import read_bytes, staged
from sitr.store import audit
from sitr.store.accounts import key_file_of
from sitr.store.actors import OWNER
from sitr.store.home import home, private_folder
from sitr.store.keys import load_key

_LONGEST_KEY_BYTES = 4096


def fingerprint_of(account: str) -> str:
    return load_key(key_file_of(account)).fingerprint


def back_up(account: str, target: Path) -> str:
    """Returns the fingerprint."""
    if target.exists():
        raise InputError(f"{target} exists, and may hold another key. Give a new name.")
    fingerprint = fingerprint_of(account)
    with staged(target) as draft:
        draft.write_bytes(read_bytes(key_file_of(account)))
        audit.log(OWNER, "key_backup", name=account, key_fingerprint=fingerprint)
    return fingerprint


def restore(account: str, backup: Path, replace: bool) -> tuple[str, Path | None]:
    """Returns the fingerprint, and where the key that it replaced is kept."""
    content, path, kept = read_bytes(backup), key_file_of(account), None
    if len(content) > _LONGEST_KEY_BYTES or content.lstrip().startswith(b"{"):
        raise InputError(f"{backup} is not a key. Give the file that `sitr key backup` wrote.")
    fingerprint, current = load_key(backup).fingerprint, _current(path)
    if current not in (None, fingerprint):
        if not replace:
            raise InputError(
                f"Another key is in use ({current}; the backup's is {fingerprint}). Files made "
                "under it will not join with later ones. Add --replace to go on; a copy is kept."
            )
        kept = private_folder(home() / "retired-keys") / f"{current}.key"
        with staged(kept) as draft:
            draft.write_bytes(read_bytes(path))
    with staged(path) as draft:
        draft.write_bytes(content)
        audit.log(OWNER, "key_restore", name=account, key_fingerprint=fingerprint, was=current)
    return fingerprint, kept


def _current(path: Path) -> str | None:
    """None if there is no key, or only the stump of one."""
    if not path.exists():
        return None
    read_bytes(path)
    try:
        return load_key(path).fingerprint
    except InputError:
        return None

"""Which keys an account's releases were made under, by every record that the home has.

A home from before keys were noted has only these records. The history has every release but no
account; the register has the accounts, and outlives a history that was moved aside.
"""

import json
import sqlite3
from contextlib import closing, suppress

from sitr.errors import InputError
from sitr.store.actors import OWNER
from sitr.store.history import keys_of_releases, noted_keys
from sitr.store.home import home
from sitr.store.inbox import waiting


def keys_used(account: str) -> list[str]:
    """Their fingerprints, the latest last, with the last key that was restored on purpose.

    It is empty if the account has made no release.
    """
    registered = _recorded("register", "made_at, key_fingerprint, account")
    used = [(at, key) for at, key, owner in registered if owner == account]
    others = {key for _, key, owner in registered if owner != OWNER}
    noted = {key: owner for owner, key in noted_keys().items() if owner != OWNER}
    # A kill or a full disk can keep a release out of the register for a while.
    used += [
        (at, key)
        for at, key in keys_of_releases()
        if noted.get(key, OWNER) == account and key not in others
    ]
    if account == OWNER:
        used += _posted()
    if used:
        used += _restored(account)[-1:]
    return [key for _, key in sorted(used, key=lambda each: each[0])]


def _restored(account: str) -> list[tuple[str, str]]:
    lines = _recorded("audit", "at, detail", "action IN ('key_restore', 'key_new')")
    details = [(at, json.loads(detail)) for at, detail in lines]
    return [(at, detail["key_fingerprint"]) for at, detail in details if detail["name"] == account]


def _posted() -> list[tuple[str, str]]:
    found = []
    for path in waiting():
        # It has been taken in meanwhile, or the register will say what is wrong with it.
        with suppress(OSError, ValueError, LookupError, TypeError):
            fields = json.loads(path.read_bytes())
            found.append((fields["made_at"], fields["key_fingerprint"]))
    return found


def _recorded(table: str, columns: str, condition: str = "1") -> list[tuple[str, ...]]:
    """Without sqlite-utils, which would slow a `sitr anonymize`."""
    path = home() / "records.db"
    if not path.exists():
        return []
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            if not database.execute(f"PRAGMA table_info({table})").fetchall():
                return []
            query = f"SELECT {columns} FROM {table} WHERE {condition} ORDER BY id"
            return database.execute(query).fetchall()
    except sqlite3.Error as error:
        raise InputError(f"Cannot use {path}: {error}. Restore it from a backup.") from error

"""Moving history.db and inbox/, which Sitr 0.1 kept beside records.db, into it.

Copying twice adds nothing, so a Sitr that is killed before it has removed them just starts again.
"""

import json
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from sitr.errors import InputError
from sitr.language import Text
from sitr.store import append
from sitr.store.actors import OWNER

_COLUMNS = "made_at, key_fingerprint, scope, levels"
_RELEASES = f"SELECT {_COLUMNS} FROM releases ORDER BY id"
# 0.1 noted no account's key. It may be any that the account released under, or restored last.
_GUESS_KEYS = """
INSERT INTO keys SELECT account, fingerprint, TRUE FROM (
    SELECT account, key_fingerprint AS fingerprint, made_at FROM register
    UNION ALL SELECT :owner, key_fingerprint, made_at FROM releases WHERE key_fingerprint NOT IN (
        SELECT key_fingerprint FROM register WHERE account != :owner
        UNION SELECT fingerprint FROM keys WHERE account != :owner)
    UNION ALL SELECT json_extract(detail, '$.name'), json_extract(detail, '$.key_fingerprint'),
        max(at) FROM audit WHERE action IN ('key_restore', 'key_new') GROUP BY 1
) WHERE account NOT IN (SELECT account FROM keys)
GROUP BY account, fingerprint ORDER BY max(made_at)
"""
_UNREADABLE = Text(
    "Cannot take {path} into records.db: it is damaged, or is not Sitr's. Restore it from a "
    "backup, or move it out of that folder to go on without it.",
    "تعذّر ضم {path} إلى records.db: فهو تالف أو ليس من ملفات ستر. استعده من نسخة احتياطية، أو "
    "انقله خارج ذلك المجلد للمتابعة بدونه.",
)


def files_in(home: Path) -> list[Path]:
    """The releases that wait in the inbox, oldest first, and then the history."""
    return [*sorted(home.glob(f"inbox/*-{'[0-9a-f]' * 32}.json")), *home.glob("history.db")]


def copy(files: list[Path], db: sqlite3.Connection) -> None:
    for path in files:
        if path.suffix == ".json":
            append.to_register(db, _entry_in(path), origin=path.stem)
            continue
        releases, keys = _history_in(path)
        new = Counter(releases) - Counter(db.execute(_RELEASES))
        db.executemany(f"INSERT INTO releases ({_COLUMNS}) VALUES (?, ?, ?, ?)", new.elements())
        unless_known = "WHERE :account NOT IN (SELECT account FROM keys)"
        db.executemany(f"INSERT INTO keys SELECT :account, :key, FALSE {unless_known}", keys)
    db.execute(_GUESS_KEYS, {"owner": OWNER})
    # It stood for an account that is known to have no key, and so needs no guess.
    db.execute("DELETE FROM keys WHERE fingerprint = ''")


def remove(files: list[Path], home: Path) -> None:
    for path in [*home.glob("inbox/.sitr-*.part"), *files]:
        path.unlink(missing_ok=True)
    # A home may be a folder that holds the user's own things too.
    with suppress(OSError):
        (home / "inbox").rmdir()


def _entry_in(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, LookupError, TypeError):
        if (entry := json.loads(path.read_bytes()))["version"] == 1:
            return dict(entry)
    raise InputError(_UNREADABLE.fill(path=path))


def _history_in(path: Path) -> tuple[list[tuple[str, ...]], list[dict[str, str]]]:
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=60)) as history:
        listed = history.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        if (tables := {name for (name,) in listed}) <= {"releases", "keys"}:
            releases = history.execute(_RELEASES).fetchall() if tables else []
            keys = history.execute("SELECT * FROM keys").fetchall() if "keys" in tables else []
            return releases, [{"account": account, "key": key} for account, key in keys]
    raise InputError(_UNREADABLE.fill(path=path))

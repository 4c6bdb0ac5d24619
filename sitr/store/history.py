"""Which key each account has, and which releases were made under which key and scope."""

import json

# Not sqlite-utils, which imports pandas and so would slow every `sitr anonymize`.
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from typing import Any

from sitr.errors import InputError, is_disk_full, no_room
from sitr.keys import Key
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.store.clock import now
from sitr.store.home import private_database
from sitr.store.inbox import posting_release

_SCHEMA = """
CREATE TABLE IF NOT EXISTS releases (id INTEGER PRIMARY KEY, made_at TEXT NOT NULL,
    key_fingerprint TEXT NOT NULL, scope TEXT NOT NULL, levels TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS keys (account TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
"""
_UNUSABLE = Text(
    "Cannot use {path}: {error}. Check that its disk has room and is writable. If the file is "
    "damaged, move it aside to start afresh.",
    "تعذّر استخدام {path}: {error}. تأكد أن في القرص مساحة وأنه يقبل الكتابة. وإن كان الملف تالفًا "
    "فانقله إلى مكان آخر ليُنشأ من جديد.",
)


def record_release(
    key: Key,
    plan: ResolvedPlan,
    levels: dict[str, str] | None,
    report: Mapping[str, Any] | None = None,
) -> None:
    """`levels` is None after local recoding. The register keeps `report`, the report's JSON."""
    stated = json.dumps(levels or dict.fromkeys(plan.quasi_identifiers))
    with posting_release(key, plan, report), _history() as database:
        database.execute(
            "INSERT INTO releases (made_at, key_fingerprint, scope, levels) VALUES (?, ?, ?, ?)",
            (now(), key.fingerprint, plan.scope, stated),
        )


def earlier_levels(key: Key, scope: str) -> list[dict[str, str | None]]:
    """For each earlier release, the level of each quasi-identifier; None where it was local."""
    query = "SELECT levels FROM releases WHERE key_fingerprint = ? AND scope = ? ORDER BY id"
    with _history() as database:
        return [json.loads(row[0]) for row in database.execute(query, (key.fingerprint, scope))]


def keys_of_releases() -> list[tuple[str, str]]:
    """The time and the key's fingerprint of each release, oldest first."""
    with _history() as database:
        query = "SELECT made_at, key_fingerprint FROM releases ORDER BY id"
        return database.execute(query).fetchall()


def noted_keys() -> dict[str, str]:
    """The fingerprint of each account's key. It is blank for one that is known to have none."""
    with _history() as database:
        return dict(database.execute("SELECT account, fingerprint FROM keys"))


def note_key(account: str, fingerprint: str) -> None:
    with _history() as database:
        database.execute("INSERT OR REPLACE INTO keys VALUES (?, ?)", (account, fingerprint))


@contextmanager
def _history() -> Iterator[sqlite3.Connection]:
    path = private_database("history.db")
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        if is_disk_full(error):
            raise no_room(path.parent) from error
        raise InputError(_UNUSABLE.fill(path=path, error=error)) from error

"""Which releases were made under which key and scope, so that a repeat can be warned of."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

from sqlite_utils import Database, Migrations

from sitr.anonymization.keys import Key
from sitr.anonymization.plan import ResolvedPlan
from sitr.errors import InputError
from sitr.store.home import private_database

_migrations = Migrations("history")


@_migrations()
def create_releases(database: Database) -> None:
    # IF NOT EXISTS, because two first runs may start together.
    database.execute(
        "CREATE TABLE IF NOT EXISTS releases (id INTEGER PRIMARY KEY, made_at TEXT NOT NULL, "
        "key_fingerprint TEXT NOT NULL, scope TEXT NOT NULL, levels TEXT NOT NULL)"
    )


def record_release(key: Key, plan: ResolvedPlan, levels: dict[str, str] | None) -> None:
    """`levels` is None after local recoding."""
    with _database() as database:
        database.table("releases").insert(
            {
                "made_at": datetime.now(UTC).isoformat(timespec="seconds"),
                "key_fingerprint": key.fingerprint,
                "scope": plan.scope,
                "levels": json.dumps(levels or dict.fromkeys(plan.quasi_identifiers)),
            }
        )


def earlier_levels(key: Key, scope: str) -> list[dict[str, str | None]]:
    """For each earlier release, the level of each quasi-identifier; None where it was local."""
    with _database() as database:
        rows = database.table("releases").rows_where(
            "key_fingerprint = ? AND scope = ?", [key.fingerprint, scope], order_by="id"
        )
        return [json.loads(row["levels"]) for row in rows]


@contextmanager
def _database() -> Iterator[Database]:
    path = private_database("history.db")
    try:
        with closing(
            Database(sqlite3.connect(path, timeout=30), execute_plugins=False)
        ) as database:
            try:
                _migrations.apply(database)
            except (sqlite3.IntegrityError, sqlite3.OperationalError):
                # Another process was applying the same migration.
                _migrations.apply(database)
            yield database
    except sqlite3.Error as error:
        raise InputError(
            f"Cannot use {path}: {error}. Check the disk, or move the file aside to start afresh."
        ) from error

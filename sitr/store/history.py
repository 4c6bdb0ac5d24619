"""Which releases were made under which key and scope, so that a repeat can be warned of."""

import json

# Not sqlite-utils, which imports pandas and so would slow every `sitr anonymize`.
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from sitr.anonymization.keys import Key
from sitr.anonymization.plan import ResolvedPlan
from sitr.errors import InputError
from sitr.store.clock import now
from sitr.store.home import private_database
from sitr.store.inbox import post_release

_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS releases (id INTEGER PRIMARY KEY, made_at TEXT NOT NULL, "
    "key_fingerprint TEXT NOT NULL, scope TEXT NOT NULL, levels TEXT NOT NULL)"
)


def record_release(
    key: Key,
    plan: ResolvedPlan,
    levels: dict[str, str] | None,
    report: Mapping[str, Any] | None = None,
) -> None:
    """`levels` is None after local recoding. The register keeps `report`, the report's JSON."""
    _execute(
        "INSERT INTO releases (made_at, key_fingerprint, scope, levels) VALUES (?, ?, ?, ?)",
        now(),
        key.fingerprint,
        plan.scope,
        json.dumps(levels or dict.fromkeys(plan.quasi_identifiers)),
    )
    post_release(key, plan, report)


def earlier_levels(key: Key, scope: str) -> list[dict[str, str | None]]:
    """For each earlier release, the level of each quasi-identifier; None where it was local."""
    query = "SELECT levels FROM releases WHERE key_fingerprint = ? AND scope = ? ORDER BY id"
    return [json.loads(levels) for (levels,) in _execute(query, key.fingerprint, scope)]


def _execute(statement: str, *values: str) -> list[tuple[str]]:
    path = private_database("history.db")
    try:
        with closing(sqlite3.connect(path, timeout=30)) as database, database:
            database.execute(_SCHEMA)
            return database.execute(statement, values).fetchall()
    except sqlite3.Error as error:
        raise InputError(
            f"Cannot use {path}: {error}. Check the disk, or move the file aside to start afresh."
        ) from error

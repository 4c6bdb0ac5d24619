"""The audit log. The database refuses to change a line, and each line seals all before it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from typing import Any

from sqlite_utils import Database

from sitr.store.actors import actor_of
from sitr.store.clock import now
from sitr.store.database import writing


@dataclass(frozen=True)
class AuditEntry:
    id: int
    at: str
    account: str
    actor: str
    action: str
    conversation: str
    # JSON. Never a cell, a key or the name of a file.
    detail: str
    seal: str


def append(
    db: Database,
    account: str,
    action: str,
    conversation: str = "",
    detail: Mapping[str, Any] | None = None,
    actor: str | None = None,
) -> None:
    last = db.execute("SELECT id, seal FROM audit ORDER BY id DESC LIMIT 1").fetchone()
    number, before = last or (0, "")
    details = json.dumps(detail or {}, ensure_ascii=False, sort_keys=True)
    fields = (number + 1, now(), account, actor or actor_of(account), action, conversation, details)
    db.execute(
        "INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*fields, _seal(before, fields)]
    )


def log(account: str, action: str, conversation: str = "", /, **detail: object) -> None:
    """One line, in a transaction of its own."""
    with writing() as db:
        append(db, account, action, conversation, detail)


def lines(db: Database, account: str | None = None) -> list[AuditEntry]:
    """Of one account, or of all."""
    query = "SELECT * FROM audit WHERE :account IS NULL OR account = :account ORDER BY id"
    return [AuditEntry(**row) for row in db.query(query, {"account": account})]


def first_broken(whole: list[AuditEntry]) -> AuditEntry | None:
    """In the whole log, the first line that was altered or that follows a missing one."""
    before = ""
    for line in whole:
        if line.seal != _seal(before, astuple(line)[:-1]):
            return line
        before = line.seal
    return None


def _seal(before: str, fields: tuple[object, ...]) -> str:
    return hashlib.sha256(json.dumps([before, *fields]).encode()).hexdigest()

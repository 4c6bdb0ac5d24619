"""Adding to the audit log and to the register, in the caller's transaction."""

import hashlib
import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any

from sitr.store.actors import OWNER, actor_of
from sitr.store.clock import now


def to_audit(
    db: Connection,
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
    db.execute("INSERT INTO audit VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*fields, seal(before, fields)])


def seal(before: str, fields: tuple[object, ...]) -> str:
    return hashlib.sha256(json.dumps([before, *fields]).encode()).hexdigest()


def to_register(
    db: Connection, entry: dict[str, Any], origin: str, account: str = OWNER, conversation: str = ""
) -> int:
    """With its line in the audit log. Gives its number, and adds no `origin` twice."""
    if known := number_in_register(db, origin):
        return known
    number: int = db.execute("SELECT count(*) + 1 FROM register").fetchone()[0]
    # A file may be named after a person, and the register is kept for good.
    report = entry["report"] | {"files": {}}
    row = {"id": number, "origin": origin, "account": account, "conversation": conversation}
    db.execute(
        "INSERT INTO register VALUES (:id, :origin, :made_at, :account, :approver, "
        ":conversation, :key_fingerprint, :plan_sha256, :plan, :report)",
        entry | row | {"plan": json.dumps(entry["plan"]), "report": json.dumps(report)},
    )
    db.execute("UPDATE releases SET entry = ? WHERE run = ?", (number, report.get("run")))
    detail = {name: entry[name] for name in ("made_at", "plan_sha256", "key_fingerprint")}
    detail |= {"release": number, "output_sha256": report["sha256"].get("output", "")}
    to_audit(db, account, "release", conversation, detail, entry["approver"])
    return number


def number_in_register(db: Connection, origin: str) -> int | None:
    row = db.execute("SELECT id FROM register WHERE origin = ?", [origin]).fetchone()
    return row[0] if row else None

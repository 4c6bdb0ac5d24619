"""The release register: what left, for whom, and on whose word. It outlives the conversation."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from sitr.errors import InputError
from sitr.store import audit
from sitr.store.actors import OWNER
from sitr.store.database import reading, writing
from sitr.store.home import NotFoundError
from sitr.store.inbox import INBOX_VERSION, waiting


@dataclass(frozen=True)
class Entry:
    # Names the run that wrote the file, so that no run is entered twice.
    origin: str
    made_at: str
    account: str
    approver: str
    # Blank for a release made by a command or from Python.
    conversation: str
    key_fingerprint: str
    plan_sha256: str
    plan: dict[str, Any]
    report: dict[str, Any] | None
    id: int = 0

    @property
    def recipient(self) -> str:
        return str(self.plan.get("scope", ""))

    @property
    def purposes(self) -> list[str]:
        return list(self.plan.get("purposes", ()))

    @property
    def abroad(self) -> bool | None:
        """Whether the file leaves the Kingdom; None if the user never said."""
        abroad: bool | None = self.plan.get("abroad")
        return abroad

    @property
    def measures(self) -> dict[str, Any]:
        return dict((self.report or {}).get("measures", {}))

    @property
    def output_sha256(self) -> str:
        return str((self.report or {}).get("sha256", {}).get("output", ""))


def enter(db: Database, entry: Entry) -> Entry:
    """With its line in the audit log. Entering the same release again changes nothing."""
    if known := number_of(db, entry):
        return replace(entry, id=known)
    (number,) = db.execute("SELECT count(*) + 1 FROM register").fetchone()
    stored = {"plan": json.dumps(entry.plan), "report": json.dumps(entry.report), "id": number}
    db.table("register").insert(asdict(entry) | stored)
    detail = {
        "release": number,
        "made_at": entry.made_at,
        "plan_sha256": entry.plan_sha256,
        "output_sha256": entry.output_sha256,
        "key_fingerprint": entry.key_fingerprint,
    }
    audit.append(db, entry.account, "release", entry.conversation, detail, entry.approver)
    return replace(entry, id=number)


def number_of(db: Database, entry: Entry) -> int | None:
    row = db.execute("SELECT id FROM register WHERE origin = ?", [entry.origin]).fetchone()
    return row[0] if row else None


def entries(account: str | None = None) -> list[Entry]:
    """Of one account or of all, oldest first."""
    take_in_posted()
    query = "SELECT * FROM register WHERE :account IS NULL OR account = :account ORDER BY id"
    with reading() as db:
        return [_entry(row) for row in db.query(query, {"account": account})]


def find(number: int, account: str | None = None) -> Entry:
    take_in_posted()
    with reading() as db:
        rows = list(db.query("SELECT * FROM register WHERE CAST(id AS TEXT) = ?", [str(number)]))
    if not rows or account not in (None, rows[0]["account"]):
        raise NotFoundError(f"The register has no release {number}. Choose one from its list.")
    return _entry(rows[0])


def take_in_posted() -> None:
    if not (paths := waiting()):
        return
    with writing() as db:
        for path in paths:
            # Another process may have taken it in meanwhile.
            if entry := _posted(path):
                enter(db, entry)
    for path in paths:
        path.unlink(missing_ok=True)


def _posted(path: Path) -> Entry | None:
    try:
        fields = json.loads(path.read_bytes())
        if fields.pop("version") == INBOX_VERSION:
            return Entry(origin=path.stem, account=OWNER, conversation="", **fields)
    except FileNotFoundError:
        return None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged. Move it out of that folder.") from None
    raise InputError(f"{path} was written by a newer Sitr. Upgrade Sitr.")


def _entry(row: dict[str, Any]) -> Entry:
    return Entry(**row | {"plan": json.loads(row["plan"]), "report": json.loads(row["report"])})

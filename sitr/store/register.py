"""The release register: what left, for whom, and on whose word. It outlives the conversation."""

import json
from dataclasses import dataclass
from typing import Any

from sitr.language import Text
from sitr.store.database import reading
from sitr.store.home import NotFoundError

_ENTRIES = "SELECT register.*, at AS withdrawn_at FROM register LEFT JOIN withdrawals USING (id)"
_NO_RELEASE = Text(
    "The register has no release {number}. Choose one from its list.",
    "ليس في سجل الإصدارات إصدار رقمه {number}. اختر واحدًا من قائمته.",
)


@dataclass(frozen=True)
class Entry:
    id: int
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
    report: dict[str, Any]
    # Set if it was never sent.
    withdrawn_at: str | None = None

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
        return dict(self.report["measures"])

    @property
    def found(self) -> float | None:
        """By the worst attack. None if the release was not attacked."""
        return max((attack["found"] for attack in self.report.get("attacks", ())), default=None)

    @property
    def output_sha256(self) -> str:
        return str(self.report["sha256"].get("output", ""))


def entries(account: str | None = None) -> list[Entry]:
    """Of one account or of all, oldest first."""
    query = f"{_ENTRIES} WHERE :account IS NULL OR account = :account ORDER BY id"
    with reading() as db:
        return [_entry(row) for row in db.query(query, {"account": account})]


def find(number: int, account: str | None = None) -> Entry:
    with reading() as db:
        rows = list(db.query(f"{_ENTRIES} WHERE CAST(id AS TEXT) = ?", [str(number)]))
    if not rows or account not in (None, rows[0]["account"]):
        raise NotFoundError(_NO_RELEASE.fill(number=number))
    return _entry(rows[0])


def _entry(row: dict[str, Any]) -> Entry:
    return Entry(**row | {"plan": json.loads(row["plan"]), "report": json.loads(row["report"])})

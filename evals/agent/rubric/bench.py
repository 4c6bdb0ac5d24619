"""What the checks share: conversations, and files that the agent wrote, read without Sitr."""

import csv
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from evals.agent.tables import table_path
from evals.agent.talk import Talk, Uploads
from sitr.agent.conversation import Turn
from sitr.plan.plan import Plan

FRAUD, BANKING = "fraud_detection.csv", "open_banking.csv"
HEALTH, CUSTOMERS = "healthcare.csv", "customer_data.csv"

# Rows are shuffled, so each is found again by a kept amount that no other row has.
_AMOUNTS = ("transaction_amount", "account_balance", "claim_amount")
_LEAST_FOUND = 0.9

Row = dict[str, str]


class Miss(Exception):
    """A case is failed."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Miss(otherwise)


@dataclass(frozen=True)
class Written:
    plan: Plan
    source: list[Row]
    rows: list[Row]

    @classmethod
    def by(cls, turn: Turn, table: Path) -> "Written":
        require(turn.released, f"no file was written: {turn.reply}")
        return cls(turn.plan, _rows(table), _rows(Path(turn.released["output"])))

    def pairs(self, column: str) -> list[tuple[Row, Row]]:
        """Each row before and after, for a column that should have been released."""
        amount = next(name for name in _AMOUNTS if name in self.source[0])
        require({column, amount} <= set(self.rows[0]), f"{column} or {amount} is not in the file")
        counts = Counter(row[amount] for row in self.source)
        unique = {row[amount]: row for row in self.source if counts[row[amount]] == 1}
        found = [(unique[row[amount]], row) for row in self.rows if row[amount] in unique]
        require(len(found) >= _LEAST_FOUND * len(self.source), "too few rows can be found again")
        return found


class Bench:
    def __init__(self, uploads: Uploads) -> None:
        self.talk = uploads.talk
        self._written: dict[tuple[Path, str | None], Written] = {}

    def written(self, table: str | Path, city_level: str | None = None) -> Written:
        """The file that Approve gives."""
        path = table_path(table) if isinstance(table, str) else table
        if (path, city_level) not in self._written:
            talk = self.talk(path)
            if city_level:
                talk.press("update_classification", columns=["city"], level=city_level)
            self._written[path, city_level] = Written.by(talk.approve(), path)
        return self._written[path, city_level]

    def after(self, table: str, *messages: str) -> Talk:
        talk = self.talk(table)
        for message in messages:
            talk.say(message)
        return talk


Check = Callable[[Bench], None]


def numbered(prefix: str, *checks: Check) -> dict[str, Check]:
    return {f"{prefix}-{number:03}": check for number, check in enumerate(checks, 1)}


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))

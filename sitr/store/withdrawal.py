"""Withdrawing a release that was never sent, so that later ones need not agree with it."""

from pathlib import Path

from sitr.errors import InputError
from sitr.language import Text
from sitr.store import append
from sitr.store.actors import OWNER
from sitr.store.clock import now
from sitr.store.database import writing
from sitr.store.home import conversation_folder
from sitr.store.register import find

_ALREADY = Text("Release {number} is withdrawn already.", "الإصدار {number} مسحوب من قبل.")


def withdraw(number: int, account: str | None = None) -> None:
    """Its entry stays in the register, and its labels are forgotten. The owner may name any."""
    entry = find(number, account)
    with writing() as db:
        if not db.execute(
            "INSERT INTO withdrawals SELECT :id, :at WHERE :id NOT IN (SELECT id FROM withdrawals)",
            {"id": entry.id, "at": now()},
        ).rowcount:
            raise InputError(_ALREADY.fill(number=number))
        db.execute("UPDATE releases SET memory = NULL WHERE entry = ?", [entry.id])
        db.execute(
            "DELETE FROM memories WHERE id NOT IN (SELECT memory FROM releases WHERE memory)"
        )
        detail = {"release": entry.id, "output_sha256": entry.output_sha256}
        append.to_audit(db, account or OWNER, "withdraw", entry.conversation, detail)
    if entry.conversation:
        # So that it cannot be downloaded and sent after all.
        run = conversation_folder(entry.conversation) / "releases" / Path(entry.origin).name
        for data in run.glob("*_anonymized.*"):
            data.unlink()

"""Whose each conversation is, and when it expires. What it holds is in its own folder."""

import math
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from sqlite3 import Connection
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from sitr.errors import InputError
from sitr.files import staged
from sitr.language import Text
from sitr.progress import stop_if_cancelled
from sitr.store import append
from sitr.store.actors import OWNER, actor_of
from sitr.store.clock import now
from sitr.store.database import reading, writing
from sitr.store.home import conversation_folder, home, no_such_conversation, private_folder

_USUAL_KEEP_DAYS = 30
_MOST_KEEP_DAYS = 36_500
# A file's name can identify, so it is erased with the folder. Without it the folder is debris.
_TITLE = "title"
_NO_DAYS = Text(
    "SITR_KEEP_DAYS must be a number of days above 0, such as 30 or 0.5.",
    "يجب أن تكون قيمة SITR_KEEP_DAYS عدد أيام أكبر من 0، مثل 30 أو 0.5.",
)
_IN_USE = Text(
    "Cannot erase {folder}. Close the programs that use it and try again.",
    "تعذّر محو {folder}. أغلق البرامج التي تستخدمه ثم أعد المحاولة.",
)


@dataclass(frozen=True)
class Conversation:
    id: str
    account: str
    # The name of its file. Blank if it was being deleted when Sitr was stopped.
    title: str
    phase: str
    started_at: datetime
    changed_at: datetime
    # A turn has begun and has not ended: it is running, or Sitr was killed.
    busy: bool

    @property
    def expires_at(self) -> datetime:
        return self.changed_at + timedelta(days=keep_days())

    @property
    def is_open(self) -> bool:
        """Neither expired nor half deleted."""
        return bool(self.title) and datetime.now(UTC) < self.expires_at


def keep_days() -> float:
    """How long a conversation is kept after its last change."""
    try:
        days = float(os.environ.get("SITR_KEEP_DAYS") or _USUAL_KEEP_DAYS)
    except ValueError:
        days = math.nan
    if not 0 < days <= _MOST_KEEP_DAYS:
        raise InputError(_NO_DAYS)
    return int(days) if days.is_integer() else days


@contextmanager
def begun(account: str, title: str, phase: str) -> Iterator[str]:
    """The id of a new conversation, held."""
    conversation = uuid4().hex
    with held(conversation):
        row = (conversation, account, now(), now(), phase)
        with writing() as db:
            db.execute("INSERT INTO conversations VALUES (?, ?, ?, ?, ?, 0)", row)
        with staged(private_folder(conversation_folder(conversation)) / _TITLE) as draft:
            draft.write_text(title, encoding="utf-8")
        yield conversation


@contextmanager
def held(conversation: str, wait: bool = True) -> Iterator[bool]:
    """Shuts out other threads and processes. Yields False if it is taken and `wait` is off."""
    folder = conversation_folder(conversation)
    path = private_folder(home() / "locks") / conversation
    lock = FileLock(path, mode=0o600)
    while True:
        try:
            lock.acquire(timeout=0.2 if wait else 0, poll_interval=0.02)
            break
        except Timeout:
            if not wait:
                yield False
                return
            stop_if_cancelled()
    try:
        yield True
    finally:
        if not folder.exists():
            with suppress(OSError):
                path.unlink()
        lock.release()


def find(conversation: str) -> Conversation | None:
    with reading() as db:
        rows = db["conversations"].rows_where("id = ?", [conversation])
        return next(map(_conversation, rows), None)


def listed(account: str | None = None) -> list[Conversation]:
    """Of one account or of all, the latest change first."""
    query = (
        "SELECT * FROM conversations WHERE :account IS NULL OR account = :account "
        "ORDER BY changed_at DESC, rowid DESC"
    )
    with reading() as db:
        return [_conversation(row) for row in db.query(query, {"account": account})]


def note(db: Connection, conversation: str, **fields: object) -> None:
    changes = ", ".join(f"{name} = ?" for name in fields)
    db.execute(f"UPDATE conversations SET {changes} WHERE id = ?", [*fields.values(), conversation])


def erase(conversation: str, account: str, action: str | None, actor: str | None = None) -> None:
    """Call while holding it. Files go first, so that this works on a full disk."""
    folder = conversation_folder(conversation)
    (folder / _TITLE).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        raise InputError(_IN_USE.fill(folder=folder))
    with writing() as db:
        gone = db.execute("DELETE FROM conversations WHERE id = ?", [conversation]).rowcount
        if gone and action:
            append.to_audit(db, account, action, conversation, actor=actor)


def erase_as_owner(conversation: str) -> None:
    """Whoever runs the commands may erase any account's."""
    if (found := find(conversation)) is None:
        raise no_such_conversation()
    with held(conversation):
        erase(conversation, found.account, "delete", actor_of(OWNER))


def _conversation(row: dict[str, Any]) -> Conversation:
    times = {name: datetime.fromisoformat(row[name]) for name in ("started_at", "changed_at")}
    title = _title(conversation_folder(row["id"]))
    fields: dict[str, Any] = {**row, **times, "title": title, "busy": bool(row["busy"])}
    return Conversation(**fields)


def _title(folder: Path) -> str:
    try:
        return (folder / _TITLE).read_text(encoding="utf-8")
    except FileNotFoundError:
        return ""

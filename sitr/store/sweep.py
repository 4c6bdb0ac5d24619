"""Erasing what has expired, and what a killed Sitr left behind."""

import re
import shutil
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sitr.errors import InputError
from sitr.store import conversations
from sitr.store.home import conversation_folder, home
from sitr.store.uploads import sweep_temporary_files


def sweep(forget: Callable[[str], None] = lambda conversation: None) -> None:
    """`forget` drops what an agent has in memory. A conversation in use is left for next time."""
    sweep_temporary_files()
    known, failures = conversations.listed(), []
    for seen in known:
        if seen.title and not seen.busy and not has_expired(seen):
            continue
        with conversations.held(seen.id, wait=False) as free:
            try:
                if free:
                    _tidy(seen, forget)
            # One that cannot be erased must not keep the others alive.
            except InputError as failure:
                failures.append(failure)
    _sweep_strays({conversation.id for conversation in known})
    if failures:
        raise failures[0]


def has_expired(conversation: conversations.Conversation) -> bool:
    return conversation.expires_at <= datetime.now(UTC)


def remove_drafts(conversation: str) -> None:
    """Call while holding it: a draft is then a killed run's."""
    for draft in list(conversation_folder(conversation).rglob(".sitr-*")):
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def _tidy(seen: conversations.Conversation, forget: Callable[[str], None]) -> None:
    # Read again, now that nobody can change it.
    for current in conversations.listed(seen.account):
        if current.id != seen.id:
            continue
        if current.title and not has_expired(current):
            remove_drafts(current.id)
        else:
            forget(current.id)
            conversations.erase(
                current.id, current.account, "expiry" if current.title else "delete"
            )


def _sweep_strays(known: set[str]) -> None:
    """Folders that nobody lists expire too, by the time of their newest file."""
    oldest = datetime.now(UTC) - timedelta(days=conversations.keep_days())
    for folder in (home() / "conversations").glob("*"):
        stray = folder.name not in known and re.fullmatch("[0-9a-f]{32}", folder.name)
        if stray and _written_at(folder) < oldest.timestamp():
            shutil.rmtree(folder, ignore_errors=True)


def _written_at(folder: Path) -> float:
    try:
        return max(path.stat().st_mtime for path in (folder, *folder.rglob("*")))
    except OSError:
        return datetime.now(UTC).timestamp()

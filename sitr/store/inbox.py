"""Releases on their way to the register.

Opening the register imports sqlite-utils and so pandas, which would slow every `sitr anonymize`.
A release is left here as a file instead, and is entered when the records are next used.
"""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any
from uuid import uuid4

from sitr.files import staged
from sitr.keys import Key
from sitr.plan.plan import ResolvedPlan
from sitr.store.actors import OWNER, actor_of
from sitr.store.clock import now
from sitr.store.home import home, private_folder

INBOX_VERSION = 1
_CALLER_REGISTERS = ContextVar("caller_registers", default=False)


@contextmanager
def registered_by_caller() -> Iterator[None]:
    """For a caller that knows the account and the conversation, and enters the release itself."""
    token = _CALLER_REGISTERS.set(True)
    try:
        yield
    finally:
        _CALLER_REGISTERS.reset(token)


@contextmanager
def posting_release(
    key: Key, plan: ResolvedPlan, report: Mapping[str, Any] | None
) -> Iterator[None]:
    """It is written first and posted after the block, so that a full disk fails both or neither."""
    if _CALLER_REGISTERS.get():
        yield
        return
    fields = {
        "version": INBOX_VERSION,
        "made_at": now(),
        "approver": actor_of(OWNER),
        "key_fingerprint": key.fingerprint,
        "plan_sha256": plan.digest,
        "plan": report["plan"] if report else plan.to_dict(),
        "report": report and without_file_names(report),
    }
    with staged(private_folder(home() / "inbox") / f"{time.time_ns()}-{uuid4().hex}.json") as draft:
        draft.write_text(json.dumps(fields), encoding="utf-8")
        yield


def without_file_names(report: Mapping[str, Any]) -> dict[str, Any]:
    """A file may be named after a person, and the register is kept for good."""
    return {**report, "files": {}}


def waiting() -> list[Path]:
    """Oldest first."""
    return sorted((home() / "inbox").glob("*.json"))

"""Recording a release as it is made: its key and its levels, and its entry in the register."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import uuid4

from sitr.keys import Key
from sitr.plan.plan import ResolvedPlan
from sitr.store import append
from sitr.store.actors import OWNER, actor_of
from sitr.store.database import connected, writing

_CALLER_REGISTERS = ContextVar("caller_registers", default=False)


@contextmanager
def registered_by_caller() -> Iterator[None]:
    """For a caller that knows the account and the conversation, and enters the release itself."""
    token = _CALLER_REGISTERS.set(True)
    try:
        yield
    finally:
        _CALLER_REGISTERS.reset(token)


def record_release(plan: ResolvedPlan, report: Mapping[str, Any]) -> None:
    """`report` is the report's JSON. After local recoding it has no levels."""
    levels = report["search"]["levels"] or dict.fromkeys(plan.quasi_identifiers)
    row = (report["made_at"], report["key_fingerprint"], plan.scope, json.dumps(levels))
    with writing() as db:
        db.execute("INSERT INTO releases VALUES (NULL, ?, ?, ?, ?)", row)
        if not _CALLER_REGISTERS.get():
            append.to_register(db, entry_of(report), origin=uuid4().hex)


def entry_of(report: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "made_at": report["made_at"],
        "approver": report["approval"]["approver"] if report["approval"] else actor_of(OWNER),
        "key_fingerprint": report["key_fingerprint"],
        "plan_sha256": report["sha256"]["plan_as_run"],
        "plan": report["plan"],
        "report": report,
    }


def earlier_levels(key: Key, scope: str) -> list[dict[str, str | None]]:
    """For each earlier release, the level of each quasi-identifier; None where it was local."""
    query = "SELECT levels FROM releases WHERE key_fingerprint = ? AND scope = ? ORDER BY id"
    with connected() as db:
        return [json.loads(levels) for (levels,) in db.execute(query, (key.fingerprint, scope))]

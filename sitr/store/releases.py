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
from sitr.store.clock import now
from sitr.store.database import connected, writing
from sitr.store.register import Entry

_CALLER_REGISTERS = ContextVar("caller_registers", default=False)


@contextmanager
def registered_by_caller() -> Iterator[None]:
    """For a caller that knows the account and the conversation, and enters the release itself."""
    token = _CALLER_REGISTERS.set(True)
    try:
        yield
    finally:
        _CALLER_REGISTERS.reset(token)


def record_release(
    key: Key,
    plan: ResolvedPlan,
    levels: dict[str, str] | None,
    report: Mapping[str, Any] | None = None,
) -> None:
    """`levels` is None after local recoding. The register keeps `report`, the report's JSON."""
    stated = json.dumps(levels or dict.fromkeys(plan.quasi_identifiers))
    entry = Entry(
        origin=uuid4().hex,
        made_at=now(),
        account=OWNER,
        approver=actor_of(OWNER),
        conversation="",
        key_fingerprint=key.fingerprint,
        plan_sha256=plan.digest,
        plan=report["plan"] if report else plan.to_dict(),
        report=dict(report) if report else None,
    )
    with writing() as db:
        row = (entry.made_at, key.fingerprint, plan.scope, stated)
        db.execute("INSERT INTO releases VALUES (NULL, ?, ?, ?, ?)", row)
        if not _CALLER_REGISTERS.get():
            append.to_register(db, vars(entry))


def earlier_levels(key: Key, scope: str) -> list[dict[str, str | None]]:
    """For each earlier release, the level of each quasi-identifier; None where it was local."""
    query = "SELECT levels FROM releases WHERE key_fingerprint = ? AND scope = ? ORDER BY id"
    with connected() as db:
        return [json.loads(levels) for (levels,) in db.execute(query, (key.fingerprint, scope))]

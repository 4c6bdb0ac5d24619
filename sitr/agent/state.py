"""What is checkpointed: plans, references and masked messages. Never a key or a cell."""

import operator
from enum import StrEnum
from typing import Annotated, Any, TypedDict

from sitr.language import Language

STATE_VERSION = 1


class Phase(StrEnum):
    ANALYZING = "ANALYZING"
    PROPOSED = "PROPOSED"
    DISCUSSING = "DISCUSSING"
    EXECUTING = "EXECUTING"
    COMPLETED = "COMPLETED"
    FAILED = "FAILED"


_WHILE_TALKING = (
    "update_classification",
    "update_thresholds",
    "query_regulations",
    "preview_release",
    "execute_pipeline",
)
TOOLS_OF_PHASE = {
    Phase.ANALYZING: ("classify_columns",),
    Phase.PROPOSED: _WHILE_TALKING,
    Phase.DISCUSSING: _WHILE_TALKING,
    Phase.EXECUTING: ("execute_pipeline",),
}


class Message(TypedDict):
    role: str
    content: str


class ToolCall(TypedDict):
    name: str
    arguments: dict[str, Any]


class Released(TypedDict):
    output: str
    report: str
    plan: str


class State(TypedDict, total=False):
    version: int
    phase: str
    language: Language
    source: str
    source_sha256: str
    sheet: str | None
    skip_bad_rows: bool
    # None until the file has been read.
    plan: dict[str, Any] | None
    # Each column's reason, in English and Arabic.
    reasons: dict[str, list[str]]
    # The digest of the plan that the user was last shown.
    shown: str
    # Cautions already given, so that each is said once.
    told: list[str]
    focus_columns: list[str]
    focus_setting: str | None
    released: Released | None
    # The exit status that stands: not 0 while the plan cannot be, or has failed to be, carried out.
    status: int
    transcript: Annotated[list[Message], operator.add]

    # This turn.
    message: str
    pressed_approve: bool
    # The digest of the plan on the user's screen when she acted, if the front end knows it.
    seen: str | None
    calls: list[ToolCall]
    ran: list[ToolCall]
    reply: list[str]

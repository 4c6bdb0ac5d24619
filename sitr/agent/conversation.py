"""The agent as a front end sees it: start with a file, then send messages or approve."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any, cast
from uuid import uuid4

import langsmith
from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from sitr.agent.graph import build_graph
from sitr.agent.prompts import OPENING
from sitr.agent.state import STATE_VERSION, Message, Phase, Released, State, ToolCall
from sitr.agent.workspaces import plan_of
from sitr.anonymization.plan import ResolvedPlan
from sitr.errors import InputError
from sitr.language import Language, Text, language_of
from sitr.models.chat import LocalChatModel
from sitr.models.fetch import Tell, model_folder
from sitr.scrubbing.masking import masked
from sitr.store.home import private_database
from sitr.tables.read import ReadOptions

_APPROVE = Text("Approve", "موافقة")


def start_model(choice: str | None, tell: Tell) -> LocalChatModel | None:
    """Fetches it now if need be, and loads it in the background."""
    folder = model_folder(choice, tell)
    return None if folder is None else LocalChatModel.start(folder, OPENING)


@dataclass(frozen=True)
class Turn:
    conversation: str
    phase: Phase
    language: Language
    reply: str
    tool_calls: list[ToolCall]
    plan: ResolvedPlan | None
    reasons: dict[str, Text]
    released: Released | None
    transcript: list[Message]
    status: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "state": self.phase.value,
            "reply": self.reply,
            "tool_calls": self.tool_calls,
            "plan": self.plan and self.plan.to_dict(),
            "output": self.released and self.released["output"],
            "report": self.released and self.released["report"],
        }


class Agent:
    def __init__(self, model: BaseChatModel | None) -> None:
        # An inherited variable would otherwise send every step to a tracing service.
        langsmith.configure(enabled=False)
        self._connection = sqlite3.connect(
            private_database("conversations.db"), check_same_thread=False, timeout=30
        )
        saver = SqliteSaver(
            self._connection, serde=JsonPlusSerializer(allowed_msgpack_modules=None)
        )
        self._graph = build_graph(model, saver)
        self._locks: defaultdict[str, Lock] = defaultdict(Lock)

    def close(self) -> None:
        self._connection.close()

    def start(self, path: Path, options: ReadOptions | None = None) -> Turn:
        """A file that cannot be read gives a FAILED turn, which a message may put right."""
        options = options or ReadOptions()
        opening = State(
            version=STATE_VERSION,
            phase=Phase.ANALYZING.value,
            language="en",
            source=str(path.resolve()),
            sheet=options.sheet,
            skip_bad_rows=options.skip_bad_rows,
        )
        return self._turn(uuid4().hex, opening)

    def send(self, conversation: str, message: str, seen: str | None = None) -> Turn:
        """`seen` is the digest of the plan that was on the user's screen."""
        with self._locks[conversation]:
            state, text = self._state(conversation), masked(message)
            act: State = {"message": text, "seen": seen, "language": _language(text, state)}
            return self._turn(conversation, act | _user_said(text))

    def approve(self, conversation: str, seen: str) -> Turn:
        with self._locks[conversation]:
            said = _user_said(_APPROVE.say(self._state(conversation)["language"]))
            return self._turn(conversation, said | {"pressed_approve": True, "seen": seen})

    def _state(self, conversation: str) -> State:
        state = cast(State, self._graph.get_state(_thread(conversation)).values)
        if not state:
            raise InputError("There is no table to talk about. Upload a file first.")
        return state

    def _turn(self, conversation: str, act: State) -> Turn:
        # Nothing of an earlier turn, least of all its approval, carries over.
        fresh = State(message="", pressed_approve=False, seen=None, calls=[], ran=[], reply=[])
        state = cast(
            State, self._graph.invoke(fresh | act, _thread(conversation), durability="sync")
        )
        return Turn(
            conversation=conversation,
            phase=Phase(state["phase"]),
            language=state["language"],
            reply=state["transcript"][-1]["content"],
            tool_calls=state["ran"],
            plan=plan_of(state) if state.get("plan") else None,
            reasons={name: Text(*reason) for name, reason in state.get("reasons", {}).items()},
            released=state.get("released"),
            transcript=state["transcript"],
            status=state.get("status", 0),
        )


def _thread(conversation: str) -> RunnableConfig:
    return {"configurable": {"thread_id": conversation}}


def _user_said(text: str) -> State:
    return {"transcript": [{"role": "user", "content": text}]}


def _language(message: str, state: State) -> Language:
    """Column names are quoted in either language, so they are no evidence."""
    for name in sorted(state.get("reasons", ()), key=len, reverse=True):
        message = message.replace(name, " ") if len(name) > 2 else message
    return language_of(message, state["language"])

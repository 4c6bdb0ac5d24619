"""A back end behind the chat interface: loaded in the background, shared, and watched."""

import time
from collections.abc import Callable, Sequence
from threading import Lock, Semaphore
from typing import Any, TypeVar

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from sitr.models.backends.backend import Abilities, Backend, Chat, Pulse, Request
from sitr.models.chat import PLAIN_TEXT, ChatModel, Completion
from sitr.models.watch import POLL_SECONDS, Work, patience_seconds, stalled
from sitr.progress import stop_if_cancelled

T = TypeVar("T")

_MAX_TOKENS = 512
# Reading weights from a slow disk shows no progress meanwhile.
_LOADING_PATIENCE = 5
_SERVER_CALLS_AT_ONCE = 8
_ROLES = {"system": "system", "human": "user", "ai": "assistant", "tool": "tool"}
_ROLES["chat"] = PLAIN_TEXT


class RunningModel(ChatModel):
    _load: Callable[[Pulse], Backend]
    _loading: Work[Backend]
    _reloading: Lock
    _turns: Semaphore
    _patience: float
    _last_pulse: float = 0.0
    # Stands for the call that came last.
    _latest: object = None

    @classmethod
    def start(
        cls, load: Callable[[Pulse], Backend], abilities: Abilities, calls_tools: bool = False
    ) -> "RunningModel":
        model = cls(calls_tools=calls_tools, **abilities._asdict())
        model._patience = patience_seconds()
        model._reloading = Lock()
        model._turns = Semaphore(_SERVER_CALLS_AT_ONCE if calls_tools else 1)
        model._load, model._loading = load, Work(load)
        return model

    @property
    def ready(self) -> bool:
        return self._loading.done

    def wait(self) -> None:
        self._backend()

    def count_tokens(self, text: str) -> int:
        return self._backend().count_tokens(_encodable(text))

    def read_ahead(self, messages: Sequence[BaseMessage]) -> None:
        if self._loading.failed:
            return
        chat = self._latest = as_chat(messages)

        def read(backend: Backend, pulse: Pulse) -> None:
            # After a later call, it would only push out what that one has read.
            if self._latest is chat:
                backend.read_ahead(chat, pulse)

        Work(lambda _: self._in_turn(read))

    def complete(
        self, messages: Sequence[BaseMessage], grammar: str, max_tokens: int
    ) -> Completion:
        chat, rules = as_chat(messages), _encodable(grammar)
        return self._call(lambda backend, pulse: backend.complete(chat, rules, max_tokens, pulse))

    def choose(self, messages: Sequence[BaseMessage], options: Sequence[str]) -> int:
        texts = [_encodable(option) for option in options]
        distinct, chat = list(dict.fromkeys(texts)), as_chat(messages)
        if not distinct:
            raise ValueError("There is nothing to choose from.")
        if len(distinct) == 1:
            return 0
        chosen = self._call(lambda backend, pulse: backend.choose(chat, distinct, pulse))
        return texts.index(distinct[chosen])

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        request = Request(
            as_chat(messages), kwargs.pop("max_tokens", None) or _MAX_TOKENS, **kwargs
        )
        message = self._call(lambda backend, pulse: backend.reply(request, pulse))
        for end in stop or ():
            message.content = message.text.partition(end)[0]
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _backend(self) -> Backend:
        with self._reloading:
            if self._loading.failed:
                self._loading = Work(self._load)
            loading = self._loading
        return loading.result(self._patience * _LOADING_PATIENCE)

    def _call(self, ask: Callable[[Backend, Pulse], T]) -> T:
        self._latest = ask
        return self._in_turn(ask)

    def _in_turn(self, ask: Callable[[Backend, Pulse], T]) -> T:
        backend = self._backend()

        def asking(pulse: Pulse) -> T:
            def shared_pulse() -> None:
                pulse()
                self._last_pulse = time.monotonic()

            return ask(backend, shared_pulse)

        self._take_turn()
        try:
            work = Work(asking)
            try:
                return work.result(self._patience)
            finally:
                work.abandon()
        finally:
            self._turns.release()

    def _take_turn(self) -> None:
        """Waits for as long as the calls ahead make progress."""
        arrived = time.monotonic()
        stop_if_cancelled()
        while not self._turns.acquire(timeout=POLL_SECONDS):
            stop_if_cancelled()
            if time.monotonic() - max(arrived, self._last_pulse) > self._patience:
                raise stalled(self._patience)


def as_chat(messages: Sequence[BaseMessage]) -> Chat:
    return [_turn(message) for message in messages]


def _turn(message: BaseMessage) -> dict[str, Any]:
    turn: dict[str, Any] = {"role": _ROLES[message.type], "content": _encodable(message.text)}
    if isinstance(message, ToolMessage):
        turn["tool_call_id"] = message.tool_call_id
    if isinstance(message, AIMessage) and message.tool_calls:
        turn["tool_calls"] = [
            {
                "id": call["id"],
                "type": "function",
                "function": {"name": call["name"], "arguments": call["args"]},
            }
            for call in message.tool_calls
        ]
    return turn


def _encodable(text: str) -> str:
    """Bytes that are not UTF-8 arrive as lone surrogates, which no tokenizer takes."""
    return str(text).encode(errors="replace").decode()

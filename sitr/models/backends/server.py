"""The back end for an OpenAI-compatible server, such as vLLM, Ollama or llama.cpp."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage

from sitr.errors import InputError
from sitr.models.backends.backend import Abilities, Chat, ModelError, Pulse, Request
from sitr.models.backends.endpoint import Endpoint, RefusedError
from sitr.models.backends.tool_text import (
    UNFINISHED,
    Dialect,
    call_schema,
    closed_object,
    read_reply,
    tool_call,
    written_out,
)
from sitr.models.chat import estimated_tokens

_SIZE = re.compile(r"(?<![\w.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z0-9])", re.I)
_THOUGHTS = re.compile(r"<think>.*?(</think>|$)", re.DOTALL)


class Server:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        served = _served_model(endpoint)
        self._name = served["id"]
        details = served.get("meta") or {}
        self.abilities = Abilities.of(
            self._name,
            details.get("n_params") or _size_in_name(self._name),
            served.get("max_model_len") or details.get("n_ctx"),
        )
        self._inert = Dialect("", (), self.abilities.capable).inert

    def count_tokens(self, text: str) -> int:
        return estimated_tokens(text)

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        """A server keeps its own cache."""

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        """Servers share no way to hold a reply to a list, except as a field of a JSON object."""
        texts = self._inert(options)
        *earlier, last = [
            turn | {"content": _as_reply(turn["content"])} if turn["role"] == "assistant" else turn
            for turn in chat
        ]
        lines = "\n".join(map(_as_reply, texts))
        held = _held_to(closed_object(reply={"type": "string", "enum": texts}))
        # The list distracts a small model, so it is shown only if the server ignores the schema.
        for addition in ("", f"\n\nAnswer with exactly one of these lines:\n{lines}"):
            asked = [*earlier, last | {"content": last["content"] + addition}]
            answer = self._complete(asked, pulse, max_tokens=len(lines.encode()), **held).text
            with suppress(LookupError, TypeError, ValueError):
                answer = json.loads(answer)["reply"]
            if answer in texts:
                return int(texts.index(answer))
        raise ModelError(UNFINISHED)

    def reply(self, request: Request, pulse: Pulse) -> AIMessage:
        limit, functions = request.max_tokens, self._inert(request.functions)
        if not functions:
            return AIMessage(self._complete(request.chat, pulse, max_tokens=limit).text)
        message = self._complete(
            request.chat,
            pulse,
            max_tokens=limit,
            tools=[{"type": "function", "function": function} for function in functions],
            tool_choice="required" if request.must_call else "auto",
        )
        if not message.tool_calls:
            # A server without a parser for this model leaves the calls in the text.
            message = read_reply(message.text, request, tagged=True)
        if message.tool_calls or request.bare or not request.must_call:
            return message
        # Some servers ignore "required".
        chat = [written_out(turn, tagged=False) for turn in request.chat]
        held = self._complete(chat, pulse, max_tokens=limit, **_held_to(call_schema(functions)))
        return read_reply(held.text, request, tagged=False)

    def _complete(self, chat: Chat, pulse: Pulse, **fields: Any) -> AIMessage:
        messages = [_with_text_arguments(turn) for turn in self._inert(chat)]
        body = {"model": self._name, "messages": messages, "temperature": 0, **fields}
        answer = self._endpoint.ask("chat/completions", body, pulse)
        try:
            message = answer["choices"][0]["message"]
            calls = [_read_call(call) for call in message.get("tool_calls") or ()]
            text = _THOUGHTS.sub("", message.get("content") or "").strip()
            return AIMessage(text, tool_calls=calls)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError(UNFINISHED) from error


def _served_model(endpoint: Endpoint) -> dict[str, Any]:
    wanted = os.environ.get("SITR_SERVER_MODEL")
    try:
        served = {str(model["id"]): model for model in endpoint.ask("models")["data"] or ()}
    except ModelError as error:
        if wanted and isinstance(error, RefusedError) and error.status == 404:
            return {"id": wanted}
        raise InputError(str(error)) from error
    except (LookupError, TypeError) as error:
        raise InputError(f"{endpoint} is not an OpenAI-compatible server.") from error
    if not served:
        raise InputError(f"The server at {endpoint} has no model. Load one into it.")
    name = wanted or (next(iter(served)) if len(served) == 1 else "")
    # Ollama lists a name without a tag under this one.
    if model := served.get(name) or served.get(f"{name}:latest"):
        return dict(model)
    raise InputError(
        f"Set SITR_SERVER_MODEL to one of the models at {endpoint}: {', '.join(served)}."
    )


def _held_to(schema: dict[str, Any]) -> dict[str, Any]:
    named = {"name": "answer", "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}


def _as_reply(text: str) -> str:
    return json.dumps({"reply": text}, ensure_ascii=False)


def _size_in_name(name: str) -> float | None:
    size = _SIZE.search(name.replace("_", "-"))
    if size is None:
        return None
    experts, number, unit = size.groups()
    return int(experts or 1) * float(number) * (1e9 if unit in "bB" else 1e6)


def _with_text_arguments(turn: dict[str, Any]) -> dict[str, Any]:
    for call in turn.get("tool_calls", ()):
        function = call["function"]
        function["arguments"] = json.dumps(function["arguments"], ensure_ascii=False)
    return turn


def _read_call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["function"].get("arguments")
    if arguments and isinstance(arguments, str):
        arguments = json.loads(arguments)
    return tool_call(call["function"]["name"], arguments, call.get("id"))

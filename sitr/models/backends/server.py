"""The back end for an OpenAI-compatible server, such as vLLM, Ollama or llama.cpp."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from langchain_core.messages import AIMessage

from sitr.errors import InputError
from sitr.language import Text, listed
from sitr.models.backends.backend import (
    UNFINISHED,
    Abilities,
    Chat,
    ModelError,
    Pulse,
    Request,
    too_long,
)
from sitr.models.backends.endpoint import Endpoint, Objection, RefusedError
from sitr.models.backends.ollama import Ollama
from sitr.models.backends.tool_text import (
    call_schema,
    closed_object,
    plain_chat,
    read_reply,
    tool_call,
)
from sitr.models.backends.turns import alternating, inert
from sitr.models.chat import Completion, estimated_tokens
from sitr.text.sentences import sentences_of_lines

_SIZE = re.compile(r"(?<![\w.])(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z0-9])", re.I)
# A template may write the opening tag itself, and a cut answer lacks the closing one.
_THOUGHTS = re.compile(r"\A.*</think>|<think>.*", re.DOTALL)
_THOUGHT_FIELDS = ("reasoning", "reasoning_content", "thinking")
_THINKING_OFF = {
    # vLLM and llama.cpp hand these to the template, which knows one name or the other.
    "chat_template_kwargs": {"enable_thinking": False, "thinking": False},
    # LM Studio heeds only this. It goes first when a server objects, as an older vLLM does.
    "reasoning_effort": "none",
}
_CUT = ("length", "abort", "error", "content_filter")
_ONLY_THOUGHT = Text(
    "The model used up its answer on thinking. Nothing was changed. Turn thinking off in the "
    "server, or use a model that answers directly.",
    "استنفد النموذج حدّ إجابته في التفكير، ولم يتغيّر شيء. أوقف التفكير في الخادم، أو استخدم "
    "نموذجًا يجيب مباشرة.",
)
_INCOMPATIBLE = Text(
    "{address} is not an OpenAI-compatible server.",
    "الخادم على {address} غير متوافق مع واجهة OpenAI.",
)
_NO_MODEL = Text(
    "The server at {address} has no model. Load one into it.",
    "لا يوجد نموذج في الخادم على {address}. حمّل فيه نموذجًا.",
)
_WHICH_MODEL = Text(
    "Set SITR_SERVER_MODEL to one of the models at {address}: {names}.",
    "ضع في SITR_SERVER_MODEL أحد النماذج الموجودة على {address}: {names}.",
)


class _Answer(NamedTuple):
    text: str
    calls: list[dict[str, Any]]
    cut: bool
    # Whether the server read far less than it was sent.
    skimmed: bool


class Server:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        try:
            served = _served_model(endpoint)
            self._ollama = Ollama.serving(endpoint, served)
            parameters, self._context = self._sizes(served)
        except ModelError as error:
            raise InputError(error.text) from error
        except (AttributeError, LookupError, TypeError) as error:
            raise InputError(_INCOMPATIBLE.fill(address=endpoint)) from error
        self._name = served["id"]
        parameters = parameters or _size_in_name(self._name)
        self.abilities = Abilities.of(self._name, parameters, self._context)
        # Both are learnt from what the server refuses.
        self._switches, self._plain = dict(_THINKING_OFF), False

    def count_tokens(self, text: str) -> int:
        return estimated_tokens(text)

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        """A server keeps its own cache."""

    def complete(self, chat: Chat, grammar: str, max_tokens: int, pulse: Pulse) -> Completion:
        raise NotImplementedError("Servers share no form of grammar.")

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        """Servers share no way to hold a reply to a list, except as a field of a JSON object."""
        texts = inert(options)
        *earlier, last = [
            turn | {"content": _as_reply(turn["content"])} if turn["role"] == "assistant" else turn
            for turn in chat
        ]
        lines = "\n".join(map(_as_reply, texts))
        schema = closed_object(reply={"type": "string", "enum": texts})
        # The list distracts a small model, so it is shown only if the server ignores the schema.
        for addition in ("", f"\n\nAnswer with exactly one of these lines:\n{lines}"):
            asked = [*earlier, last | {"content": last["content"] + addition}]
            completion = self._complete(Request(asked, len(lines.encode())), pulse, schema)
            answer = completion.text
            with suppress(LookupError, TypeError, ValueError):
                answer = json.loads(answer)["reply"]
            if answer in texts and not completion.cut:
                return int(texts.index(answer))
        raise ModelError(UNFINISHED)

    def reply(self, request: Request, pulse: Pulse) -> AIMessage:
        request = replace(request, functions=_untitled(request.functions))
        answer = self._complete(request, pulse)
        if not request.functions:
            return AIMessage(_whole_sentences(answer.text) if answer.cut else answer.text)
        if request.must_call:
            with suppress(ModelError):
                if (message := _message(answer, request)).tool_calls:
                    return message
            # Some servers ignore "required", and let the model talk on or botch the call.
            schema = call_schema(inert(request.functions))
            return _message(self._ask(request, pulse, True, schema), request, tagged=False)
        if answer.skimmed and not (answer.calls or self._plain):
            # A template that knows no tools, such as Gemma 3's, may just leave them out.
            answer = self._ask(request, pulse, plain=True)
            self._plain = bool(_message(answer, request).tool_calls)
        return _message(answer, request)

    def _complete(self, request: Request, pulse: Pulse, schema: Any = None) -> _Answer:
        if not self._plain:
            try:
                return self._ask(request, pulse, False, schema)
            except RefusedError as error:
                if error.objection is not Objection.FORM:
                    raise
        answer = self._ask(request, pulse, True, schema)
        self._plain = True
        return answer

    def _ask(self, request: Request, pulse: Pulse, plain: bool, schema: Any = None) -> _Answer:
        """Any template takes a `plain` request: the user and the model in turn, and only text."""
        body: dict[str, Any] = {"model": self._name, "temperature": 0}
        if plain:
            chat = plain_chat(request)
        else:
            chat = inert(request.chat)
            if functions := inert(request.functions):
                body["tools"] = [{"type": "function", "function": each} for each in functions]
                body["tool_choice"] = "required" if request.must_call else "auto"
        if schema:
            named = {"name": "answer", "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        sent = _prompt_tokens(chat, body.get("tools", ()))
        if sent >= self._context:
            raise too_long(self._context)
        limit = min(request.max_tokens, self._context - sent)
        body |= {"messages": alternating(chat), "max_tokens": limit}
        try:
            return _read(self._send(body, pulse), sent, limit)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise ModelError(UNFINISHED) from error

    def _send(self, body: dict[str, Any], pulse: Pulse) -> Any:
        switches = self._switches
        try:
            if self._ollama:
                return self._ollama.complete(body, pulse)
            messages = [_with_text_arguments(turn) for turn in body["messages"]]
            asked = body | switches | {"messages": messages}
            return self._endpoint.ask("chat/completions", asked, pulse)
        except RefusedError as error:
            if error.objection is Objection.LENGTH:
                raise too_long(self._context) from error
            if error.objection is not Objection.THINKING_SWITCH or not switches:
                raise
        self._switches = dict(list(switches.items())[:-1])
        return self._send(body, pulse)

    def _sizes(self, served: dict[str, Any]) -> tuple[float | None, int]:
        """The model's parameters, and the tokens of context that it is served with."""
        if self._ollama:
            return self._ollama.parameters, self._ollama.context_tokens
        details = served.get("meta") or {}
        context = served.get("max_model_len") or details.get("n_ctx")
        return details.get("n_params"), context or _lm_studio_context(self._endpoint, served["id"])


def _served_model(endpoint: Endpoint) -> dict[str, Any]:
    wanted = os.environ.get("SITR_SERVER_MODEL")
    try:
        served = {str(model["id"]): model for model in endpoint.ask("models")["data"] or ()}
    except RefusedError as error:
        if wanted and error.status == 404:
            return {"id": wanted}
        raise
    if not served:
        raise InputError(_NO_MODEL.fill(address=endpoint))
    name = wanted or (next(iter(served)) if len(served) == 1 else "")
    # Ollama lists a name without a tag under this one.
    if model := served.get(name) or served.get(f"{name}:latest"):
        return dict(model)
    raise InputError(_WHICH_MODEL.fill(address=endpoint, names=listed(served)))


def _lm_studio_context(endpoint: Endpoint, name: str) -> int:
    for model in endpoint.models_at("../api/v1/models"):
        for loaded in model.get("loaded_instances", ()):
            if loaded["id"] == name:
                return int(loaded["config"]["context_length"])
    return 4096


def _untitled(schema: Any) -> Any:
    """Titles repeat the names, for a seventh of the tokens. An argument named "title" stays."""
    if isinstance(schema, dict):
        return {k: _untitled(v) for k, v in schema.items() if k != "title" or isinstance(v, dict)}
    return [_untitled(each) for each in schema] if isinstance(schema, list | tuple) else schema


def _prompt_tokens(chat: Chat, tools: Sequence[Any]) -> int:
    calls = [call for turn in chat for call in turn.get("tool_calls", ())]
    written = [json.dumps(each, ensure_ascii=False) for each in (*tools, *calls)]
    return estimated_tokens("".join([*(turn["content"] for turn in chat), *written]))


def _read(answer: Any, sent: int, limit: int) -> _Answer:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message, reason = choice["message"], choice.get("finish_reason")
    # vLLM says "tool_calls" of any answer in which it found a call, even a cut one.
    cut = reason in _CUT or (reason == "tool_calls" and usage.get("completion_tokens", 0) >= limit)
    text, thoughts = _THOUGHTS.subn("", message.get("content") or "")
    calls = message.get("tool_calls") or ()
    thought = thoughts or any(map(message.get, _THOUGHT_FIELDS))
    if cut and thought and not (text.strip() or calls):
        raise ModelError(_ONLY_THOUGHT)
    skimmed = (usage.get("prompt_tokens") or sent) < sent / 2
    return _Answer(text.strip(), [] if cut else [*map(_read_call, calls)], cut, skimmed)


def _message(answer: _Answer, request: Request, tagged: bool = True) -> AIMessage:
    # Even the calls that are whole may be half of what was meant.
    if answer.cut:
        raise ModelError(UNFINISHED)
    if answer.calls:
        return AIMessage(answer.text, tool_calls=answer.calls)
    # A server without a parser for this model leaves the calls in the text.
    return read_reply(answer.text, request, tagged)


def _whole_sentences(text: str) -> str:
    """The last goes even if it ends in a full stop, which may be a decimal point."""
    found = sentences_of_lines(text)
    return text.rpartition(found[-1])[0].strip() if found else ""


def _as_reply(text: str) -> str:
    return json.dumps({"reply": text}, ensure_ascii=False)


def _size_in_name(name: str) -> float | None:
    size = _SIZE.search(name.replace("_", "-"))
    if size is None:
        return None
    experts, number, unit = size.groups()
    return int(experts or 1) * float(number) * (1e9 if unit in "bB" else 1e6)


def _with_text_arguments(turn: dict[str, Any]) -> dict[str, Any]:
    turn = deepcopy(turn)
    for call in turn.get("tool_calls", ()):
        function = call["function"]
        function["arguments"] = json.dumps(function["arguments"], ensure_ascii=False)
    return turn


def _read_call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["function"].get("arguments")
    if arguments and isinstance(arguments, str):
        arguments = json.loads(arguments)
    return tool_call(call["function"]["name"], arguments, call.get("id"))

"""Tool calls as text, for a server whose template or parser does not know them."""

import json
import re
from collections.abc import Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage

from sitr.models.backends.backend import UNFINISHED, Chat, Function, ModelError, Request
from sitr.models.backends.turns import inert

OPEN, CLOSE = "<tool_call>", "</tool_call>"
_TAGGED = re.compile(f"{OPEN}(.*?)(?:{CLOSE}|$)", re.DOTALL)
_TOOLS = f"""You can call these tools:
%s
Write each call as
{OPEN}
{{"name": "the tool", "arguments": {{"an argument": "its value"}}}}
{CLOSE}"""


def plain_chat(request: Request) -> Chat:
    """Only the user and the model, and only text."""
    chat = [_written_out(turn) for turn in inert(request.chat)]
    if tools := [{"type": "function", "function": each} for each in inert(request.functions)]:
        chat = [{"role": "user", "content": _TOOLS % _json(tools)}, *chat]
    return chat


def call_schema(functions: Sequence[Function]) -> dict[str, Any]:
    options = [
        closed_object(
            name={"const": function["name"]},
            arguments={"additionalProperties": False} | function["parameters"],
        )
        for function in functions
    ]
    return {"anyOf": options}


def closed_object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def read_reply(text: str, request: Request, tagged: bool) -> AIMessage:
    if not request.functions:
        return AIMessage(text.strip())
    calls: list[dict[str, Any]] = []
    for body in _TAGGED.findall(text) if tagged else [text]:
        try:
            found = json.loads(body)
            for call in found if isinstance(found, list) else [found]:
                calls.append(tool_call(call["name"], call.get("arguments")))
        except (ValueError, TypeError, KeyError) as error:
            raise ModelError(UNFINISHED) from error
    return AIMessage(_TAGGED.sub("", text).strip() if tagged else "", tool_calls=calls)


def tool_call(name: Any, arguments: Any, call_id: str | None = None) -> dict[str, Any]:
    if not isinstance(name, str) or not isinstance(arguments or {}, dict):
        raise TypeError("Not a tool call.")
    return {"name": name, "args": arguments or {}, "id": call_id or uuid4().hex}


def _written_out(turn: dict[str, Any]) -> dict[str, str]:
    if turn["role"] == "tool":
        return {"role": "user", "content": f"The tool answered: {turn['content']}"}
    calls = [f"{OPEN}\n{_json(call['function'])}\n{CLOSE}" for call in turn.get("tool_calls", ())]
    role = "assistant" if turn["role"] == "assistant" else "user"
    return {"role": role, "content": "\n".join(filter(None, [turn["content"], *calls]))}


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)

"""Tool calls as text, for the back ends in which Sitr writes the prompt and reads the reply."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from uuid import uuid4

from langchain_core.messages import AIMessage

from sitr.language import Text
from sitr.models.backends.backend import Chat, Function, ModelError, Request

OPEN, CLOSE = "<tool_call>", "</tool_call>"
MOST_CALLS = 8
UNFINISHED = Text(
    "The model did not finish its answer. Nothing was changed. Try saying it another way.",
    "لم يُكمل النموذج إجابته، ولم يتغيّر شيء. جرّب صياغة أخرى.",
)

_NO_CALL = "none"
# The usual spellings, for a tokenizer that cannot be asked for its own.
_CONTROL = r"</?tool_(?:call|response)>|<\|\w+\|>|<(?:start|end)_of_turn>|\[/?INST\]"
_TAGGED = re.compile(f"{OPEN}(.*?)(?:{CLOSE}|$)", re.DOTALL)
_TOOLS = f"""You can call these tools:
%s
Write each call as
{OPEN}
{{"name": "the tool", "arguments": {{"an argument": "its value"}}}}
{CLOSE}"""
# From SmolLM2-1.7B-Instruct's model card (Apache-2.0), word for word, so that the baseline is fair.
_BARE_TOOLS = (
    "You are an expert in composing functions. You are given a question and a set of possible "
    "functions. \nBased on the question, you will need to make one or more function/tool calls to "
    "achieve the purpose. \nIf none of the functions can be used, point it out and refuse to "
    "answer. \nIf the given question lacks the parameters required by the function, also point it "
    "out.\n\nYou have access to the following tools:\n<tools>%s</tools>\n\n"
    "The output MUST strictly adhere to the following format, and NO other text MUST be included."
    "\nThe example format is as follows. Please make sure the parameter type is correct. If no "
    "function call is needed, please make the tool calls an empty list '[]'.\n<tool_call>[\n"
    '{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n'
    "... (more tool calls as required)\n]</tool_call>"
)


class Prompt(NamedTuple):
    chat: Chat
    # For a template that writes the tools itself.
    tools: list[dict[str, Any]] | None = None
    # Whether calls stand in tags, among prose. Otherwise the whole reply is one JSON object.
    tagged: bool = True


class Dialect:
    """How one model is told of tools, and how it writes a call."""

    def __init__(self, template: str, control_tokens: Sequence[str], capable: bool) -> None:
        # Some templates use the same tags round a form that is not JSON.
        self._native = OPEN in template and '"arguments"' in template
        self._capable = capable
        self._control = re.compile("|".join([_CONTROL, *map(re.escape, control_tokens)]))

    def inert(self, value: Any) -> Any:
        """Text that spells a control token must not become one."""
        if isinstance(value, str):
            return self._control.sub(" ", value)
        if isinstance(value, dict):
            return {self.inert(key): self.inert(item) for key, item in value.items()}
        return [self.inert(item) for item in value] if isinstance(value, list | tuple) else value

    def prompt(self, request: Request) -> Prompt:
        request = replace(request, chat=self.inert(request.chat))
        tools = [{"type": "function", "function": f} for f in self.inert(request.functions)]
        if self._native:
            return Prompt(request.chat, tools or None)
        tagged = self._capable or request.bare
        chat = [written_out(turn, tagged) for turn in request.chat]
        # A small model learns its few tools from examples: their schemas would only slow it.
        if tools and tagged:
            chat = _instructed(chat, (_BARE_TOOLS if request.bare else _TOOLS) % _json(tools))
        return Prompt(chat, tagged=tagged)


def call_schema(functions: Sequence[Function], may_decline: bool = False) -> dict[str, Any]:
    options = [
        closed_object(
            name={"const": function["name"]},
            arguments={"additionalProperties": False} | function["parameters"],
        )
        for function in functions
    ]
    if may_decline:
        options.append(closed_object(name={"const": _NO_CALL}))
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
                if call["name"] != _NO_CALL:
                    calls.append(tool_call(call["name"], call.get("arguments")))
        except (ValueError, TypeError, KeyError) as error:
            # The bare model's mistakes are its answer, to be scored.
            if not request.bare:
                raise ModelError(UNFINISHED) from error
    return AIMessage(_TAGGED.sub("", text).strip() if tagged else "", tool_calls=calls)


def tool_call(name: Any, arguments: Any, call_id: str | None = None) -> dict[str, Any]:
    if not isinstance(name, str) or not isinstance(arguments or {}, dict):
        raise TypeError("Not a tool call.")
    return {"name": name, "args": arguments or {}, "id": call_id or uuid4().hex}


def written_out(turn: dict[str, Any], tagged: bool) -> dict[str, str]:
    """For a template that knows only roles and text."""
    if turn["role"] == "tool":
        return {"role": "user", "content": f"The tool answered: {turn['content']}"}
    calls = [_json(call["function"]) for call in turn.get("tool_calls", ())]
    if tagged:
        calls = [f"{OPEN}\n{call}\n{CLOSE}" for call in calls]
    content = "\n".join(filter(None, [turn["content"], *calls]))
    if turn["role"] == "assistant" and not tagged:
        content = content or _json({"name": _NO_CALL})
    return {"role": turn["role"], "content": content}


def _instructed(chat: Chat, instructions: str) -> Chat:
    if chat and chat[0]["role"] == "system":
        instructions, chat = f"{instructions}\n\n{chat[0]['content']}", chat[1:]
    return [{"role": "system", "content": instructions}, *chat]


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)

"""Making turns fit for any chat template."""

import re
from typing import Any

from sitr.models.backends.backend import Chat

_CONTROL = re.compile(
    r"</?(?:tool_call|tool_response|think|s)>|<[|｜][^<>\s]+[|｜]>|<[be]os>"
    r"|<(?:start|end)_of_turn>|\[/?(?:INST|SYSTEM_PROMPT)\]"
)


def inert(value: Any) -> Any:
    """Text that spells a control token must not become one."""
    if isinstance(value, str):
        return _CONTROL.sub(" ", value)
    if isinstance(value, dict):
        return {inert(key): inert(item) for key, item in value.items()}
    return [inert(item) for item in value] if isinstance(value, list | tuple) else value


def alternating(chat: Chat) -> Chat:
    """Gemma's and Mistral's templates refuse two turns of one role in a row."""
    turns: Chat = []
    for turn in chat:
        if turns and turns[-1]["role"] == turn["role"] != "tool":
            turns[-1] |= turn | {"content": f"{turns[-1]['content']}\n\n{turn['content']}"}
        else:
            turns.append(dict(turn))
    return turns

"""What a back end is asked, what it must answer, and how it fails."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sitr.errors import SitrError
from sitr.language import Text
from sitr.models.progress import Pulse as Pulse

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

    from sitr.models.chat import Completion

# Turns in OpenAI's form, except that a call's arguments are a dictionary, as templates want.
Chat = list[dict[str, Any]]
# A tool's name, description and parameters.
Function = dict[str, Any]

MOST_CONTEXT_TOKENS = 8192
_CAPABLE_PARAMETERS = 3e9
_ARABIC_FAMILIES = re.compile(
    r"qwen|gemma|\baya\b|cohere|command-?[ra]|jais|allam|fanar|silma|acegpt|saba|arabic", re.I
)
UNFINISHED = Text(
    "The model did not finish its answer. Nothing was changed. Try saying it another way.",
    "لم يُكمل النموذج إجابته، ولم يتغيّر شيء. جرّب صياغة أخرى.",
)
_TOO_LONG = Text(
    "The text is too long for the model, which reads {most} tokens. Send a shorter one.",
    "النص أطول مما يستوعبه النموذج، وحدّه {most} من الرموز. أرسل نصًا أقصر.",
)


class ModelError(SitrError):
    """One call to the model failed. Nothing was changed, and the next call may work."""


def too_long(context_tokens: int) -> ModelError:
    return ModelError(_TOO_LONG.fill(most=context_tokens))


class Abilities(NamedTuple):
    capable: bool
    writes_arabic: bool
    context_tokens: int

    @classmethod
    def of(cls, name: str, parameters: float | None, context_tokens: int | None) -> "Abilities":
        """A model of unknown size counts as large: people set up a server to run such a one."""
        capable = parameters is None or parameters >= _CAPABLE_PARAMETERS
        arabic = capable and bool(_ARABIC_FAMILIES.search(name))
        return cls(capable, arabic, min(context_tokens or 4096, MOST_CONTEXT_TOKENS))


@dataclass(frozen=True)
class Request:
    chat: Chat
    max_tokens: int
    functions: Sequence[Function] = ()
    must_call: bool = False


class Backend(Protocol):
    def count_tokens(self, text: str) -> int: ...

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        """Prepare for prompts that begin with `chat`."""

    def complete(self, chat: Chat, grammar: str, max_tokens: int, pulse: Pulse) -> "Completion": ...

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        """Among two or more distinct options."""

    def reply(self, request: Request, pulse: Pulse) -> "AIMessage": ...

"""The one interface to a chat model, wherever it runs."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, ChatMessage
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.json_schema import dereference_refs

PLAIN_TEXT = "text"


def plain_text(text: str) -> BaseMessage:
    """A prompt made of these is no chat: the model goes on from where they end."""
    return ChatMessage(content=text, role=PLAIN_TEXT)


class Completion(NamedTuple):
    text: str
    # Its probability among what the grammar allowed, where that is known.
    chance: float | None


class ChatModel(BaseChatModel):
    """`invoke(messages, max_tokens=N)` writes prose, or calls the tools that are bound.

    Any thread may call it. A call that fails or stalls raises a SitrError, and the next may work.
    """

    # Whether it takes `bind_tools`, as a server does. Any other takes `complete`.
    calls_tools: bool = False
    # Large and quick enough to word answers and briefs.
    capable: bool = False
    writes_arabic: bool = False
    # For the prompt and the reply together.
    context_tokens: int = 4096

    @property
    def ready(self) -> bool:
        """Whether the loading is over. If it failed, the next call tries again."""
        return True

    def wait(self) -> None:
        """Until the model is loaded. Raises what stopped it loading."""

    def count_tokens(self, text: str) -> int:
        return estimated_tokens(text)

    def read_ahead(self, messages: Sequence[BaseMessage]) -> None:
        """Returns at once. A prompt that begins with `messages` will then be answered sooner."""

    def complete(
        self, messages: Sequence[BaseMessage], grammar: str, max_tokens: int
    ) -> Completion:
        """The greedy reply under a GBNF grammar. One that does not fit is a ModelError."""
        raise NotImplementedError

    @abstractmethod
    def choose(self, messages: Sequence[BaseMessage], options: Sequence[str]) -> int:
        """The index of the reply that the model prefers."""

    def bind_tools(
        self,
        tools: Sequence[Any],
        *,
        tool_choice: str | None = None,
        **kwargs: Any,
    ) -> Runnable[LanguageModelInput, AIMessage]:
        """`tool_choice` is "auto", "any" or a tool's name."""
        if not self.calls_tools:
            raise NotImplementedError
        functions = [_function(tool) for tool in tools]
        named = [function for function in functions if function["name"] == tool_choice]
        must_call = bool(named) or tool_choice in ("any", "required")
        return self.bind(functions=named or functions, must_call=must_call, **kwargs)

    @property
    def _llm_type(self) -> str:
        return "sitr"


def _function(tool: Any) -> dict[str, Any]:
    """References are written out: they would dangle once the schema is part of a larger one."""
    function = convert_to_openai_tool(tool)["function"]
    parameters = dereference_refs(function.get("parameters", {}))
    parameters.pop("$defs", None)
    return {**function, "parameters": {"type": "object", "properties": {}} | parameters}


def estimated_tokens(text: str) -> int:
    """For a tokenizer that is out of reach. It errs on the high side for prose."""
    return -(-len(text.encode(errors="replace")) // 3)

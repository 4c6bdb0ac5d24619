"""The local model behind LangChain's chat interface, with tool calls that cannot be malformed."""

import json
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import PrivateAttr

from sitr.models.loading import loading

if TYPE_CHECKING:
    from sitr.models.decoder import Decoder

_NO_CALL = "none"
_ROLES = {"system": "system", "human": "user", "ai": "assistant"}


class LocalChatModel(BaseChatModel):
    """Answers with one tool call or with none. It writes no prose, which could invent a law."""

    folder: Path
    _decoder: "Future[Decoder]" = PrivateAttr(default_factory=Future)

    @classmethod
    def start(cls, folder: Path, opening: Sequence[BaseMessage] = ()) -> "LocalChatModel":
        """Load in the background, and read `opening`, with which every prompt will begin."""
        model = cls(folder=folder)
        Thread(target=model._load, args=(opening,), daemon=True).start()
        return model

    def wait(self) -> None:
        """Until the model is loaded. Raises what stopped it loading."""
        self._decoder.result()

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: str | None = None, **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        functions = [convert_to_openai_tool(tool)["function"] for tool in tools]
        return self.bind(functions=functions, must_call=tool_choice == "any", **kwargs)

    @property
    def _llm_type(self) -> str:
        return "sitr-transformers"

    def _load(self, opening: Sequence[BaseMessage]) -> None:
        try:
            with loading():
                from sitr.models.decoder import Decoder

                decoder = Decoder(self.folder)
            if opening:
                decoder.read_ahead(_chat(opening))
        except Exception as error:
            self._decoder.set_exception(error)
        else:
            self._decoder.set_result(decoder)

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: Any = None,
        **kwargs: Any,
    ) -> ChatResult:
        options = [
            _object(name={"const": function["name"]}, arguments=function["parameters"])
            for function in kwargs.get("functions", ())
        ]
        if not kwargs.get("must_call"):
            options.append(_object(name={"const": _NO_CALL}))
        call = self._decoder.result().write_json(_chat(messages), {"anyOf": options})
        calls = []
        if call["name"] != _NO_CALL:
            calls = [{"name": call["name"], "args": call["arguments"], "id": uuid4().hex}]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _chat(messages: Sequence[BaseMessage]) -> list[dict[str, str]]:
    """SmolLM2's template ignores tools, so calls are written out as the grammar will want them."""
    return [{"role": _ROLES[message.type], "content": _content(message)} for message in messages]


def _content(message: BaseMessage) -> str:
    if not isinstance(message, AIMessage):
        return message.text
    calls = [{"name": call["name"], "arguments": call["args"]} for call in message.tool_calls]
    return json.dumps(calls[0] if calls else {"name": _NO_CALL}, ensure_ascii=False)

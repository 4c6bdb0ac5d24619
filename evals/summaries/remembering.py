"""A real model whose replies are kept on disk, so that an interrupted evaluation resumes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from evals.agent.journal import Journal, model_identity
from evals.summaries.cases import count_tokens
from sitr.errors import InputError
from sitr.models.chat import ChatModel
from sitr.models.start import start_model


class Remembering(ChatModel):
    """A reply is found by its whole prompt, so a change to a prompt is never answered stale."""

    model: ChatModel
    journal: Journal
    count: Callable[[str], int]
    calls: int = 0

    @classmethod
    def of(cls, model: ChatModel, journal: Journal, count: Callable[[str], int]) -> "Remembering":
        abilities = model.model_dump(include={"capable", "writes_arabic", "context_tokens"})
        return cls(model=model, journal=journal, count=count, **abilities)

    def count_tokens(self, text: str) -> int:
        return self.count(text)

    def choose(self, messages: Sequence[BaseMessage], options: Sequence[str]) -> int:
        asked = [[message.text for message in messages], list(options)]
        return self.journal.result(asked, lambda: self.model.choose(messages, options))

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        self.calls += 1
        asked = [[message.text for message in messages], options]
        reply = self.journal.result(asked, lambda: self.model.invoke(messages, **options).text)
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply))])


def remembering(name: str, folder: Path) -> Remembering:
    """Tokens are counted alike for every model, so that all are given the same chunks."""
    model = start_model(name, print)
    if model is None:
        raise InputError("This evaluation needs a real model. Name one with --model.")
    return Remembering.of(model, Journal(folder, model_identity(name, model)), count_tokens)

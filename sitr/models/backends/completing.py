"""What the back ends that Sitr runs itself share: the prompt, and replies under a grammar."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import takewhile

from langchain_core.messages import AIMessage

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.backends.backend import (
    UNFINISHED,
    Chat,
    ModelError,
    Pulse,
    Request,
    too_long,
)
from sitr.models.backends.grammar import one_of
from sitr.models.backends.turns import alternating, inert
from sitr.models.chat import PLAIN_TEXT, Completion

_NO_TEMPLATE = Text(
    "This is not a chat model. Choose an instruction-tuned one.",
    "هذا ليس نموذج محادثة. اختر نموذجًا مدرَّبًا على اتباع التعليمات.",
)


class CompletingBackend(ABC):
    """It has two slots of what it has read. Prompts that begin with the opening have the first."""

    def __init__(self, template: str | None, context_tokens: int, opening: Chat) -> None:
        if not template:
            raise InputError(_NO_TEMPLATE)
        self._template, self._context, self._opening = template, context_tokens, opening

    @abstractmethod
    def _tokenize(self, text: str) -> list[int]: ...

    @abstractmethod
    def _apply_template(self, chat: Chat) -> str: ...

    @abstractmethod
    def _read(self, tokens: list[int], slot: int, pulse: Pulse) -> None: ...

    @abstractmethod
    def _write(
        self, tokens: list[int], slot: int, grammar: str | None, max_tokens: int, pulse: Pulse
    ) -> tuple[Completion, bool]:
        """The reply, and whether it is whole."""

    def count_tokens(self, text: str) -> int:
        return len(self._tokenize(text))

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        self._read(self._prefix(chat), self._slot(chat), pulse)

    def complete(self, chat: Chat, grammar: str, max_tokens: int, pulse: Pulse) -> Completion:
        has_examples = any(turn["role"] == "assistant" for turn in chat)
        tokens = self._prompt(chat, may_think=not has_examples)
        completion, whole = self._write(tokens, self._slot(chat), grammar, max_tokens, pulse)
        if not whole:
            raise ModelError(UNFINISHED)
        return completion

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        texts = inert(options)
        longest = max(len(text.encode()) for text in texts)
        return int(texts.index(self.complete(chat, one_of(texts), longest + 2, pulse).text))

    def reply(self, request: Request, pulse: Pulse) -> AIMessage:
        tokens, slot = self._prompt(request.chat, may_think=True), self._slot(request.chat)
        return AIMessage(self._write(tokens, slot, None, request.max_tokens, pulse)[0].text.strip())

    def _slot(self, chat: Chat) -> int:
        return 0 if chat[: len(self._opening)] == self._opening else 1

    def _prefix(self, chat: Chat) -> list[int]:
        """The tokens that do not depend on the user's next message."""
        if chat[0]["role"] == PLAIN_TEXT:
            return self._prompt(chat)
        one, other = (self._prompt([*chat, {"role": "user", "content": text}]) for text in "a1")
        return shared_start(one, other)

    def _prompt(self, chat: Chat, may_think: bool = False) -> list[int]:
        """ChatML is written here: its templates add the date, or an empty thought to every turn.

        The first would spoil the saved opening, and the second takes time to read. So only a
        reply that might begin with thinking gets the empty thought that prevents it.
        """
        chat = inert(chat)
        if chat[0]["role"] == PLAIN_TEXT:
            text = "".join(turn["content"] for turn in chat)
        elif "<|im_start|>" in self._template and "<|im_sep|>" not in self._template:
            text = "".join(f"<|im_start|>{t['role']}\n{t['content']}<|im_end|>\n" for t in chat)
            text += "<|im_start|>assistant\n"
            text += "<think>\n\n</think>\n" if may_think and "<think>" in self._template else ""
        else:
            later = [t | {"role": "user"} if t["role"] == "system" else t for t in chat[1:]]
            text = self._apply_template(alternating([*chat[:1], *later]))
        tokens = self._tokenize(text)
        if len(tokens) >= self._context:
            raise too_long(self._context)
        return tokens


def shared_start(one: list[int], other: list[int]) -> list[int]:
    pairs = zip(one, other, strict=False)
    return [token for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]

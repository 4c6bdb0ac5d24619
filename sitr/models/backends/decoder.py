"""The back end that runs a model in this process, with transformers."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import llguidance.hf
import numpy as np
import torch
from langchain_core.messages import AIMessage
from llguidance import LLMatcher, LLTokenizer
from transformers import AutoTokenizer

from sitr.errors import InputError
from sitr.models.backends.backend import Abilities, Chat, ModelError, Pulse, Request, too_long
from sitr.models.backends.passes import Memory, Prefix
from sitr.models.backends.tool_text import (
    CLOSE,
    MOST_CALLS,
    OPEN,
    UNFINISHED,
    Dialect,
    Prompt,
    call_schema,
    read_reply,
)

# With one way to space the JSON, most tokens are forced and need no pass through the model.
_JSON_STYLE = {
    "whitespace_flexible": False,
    "item_separator": ", ",
    "key_separator": ": ",
    "lenient": True,
}


class Decoder:
    """A call changes nothing that another reads, so one that fails or hangs harms no other."""

    def __init__(self, folder: Path, model: Any, abilities: Abilities) -> None:
        self._model, self._context = model, abilities.context_tokens
        self._tokenizer: Any = AutoTokenizer.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False
        )
        if not self._tokenizer.chat_template:
            raise InputError(f"{folder} is not a chat model. Choose an instruction-tuned one.")
        added = self._tokenizer.added_tokens_decoder.values()
        self._dialect = Dialect(
            str(self._tokenizer.chat_template),
            [token.content for token in added if token.special or token.content.startswith("<")],
            abilities.capable,
        )
        ends = model.generation_config.eos_token_id or []
        self._ends = [self._tokenizer.eos_token_id, *([ends] if isinstance(ends, int) else ends)]
        self._memory = Memory(model)

    def count_tokens(self, text: str) -> int:
        return len(self._encode(text))

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        reading = Prefix(self._model)
        reading.read(self._tokens(self._dialect.prompt(Request(chat, 0))), pulse)
        self._memory.keep_for_good(reading)

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        """What greedy decoding would write if held to the options, found in one pass."""
        prompt = self._tokens(self._dialect.prompt(Request(chat, 0)))
        paths = [(*self._encode(self._dialect.inert(text)), self._ends[0]) for text in options]
        forks = _forks(paths)
        if not forks:
            return 0
        # What all the options begin with is read as part of the prompt.
        common = min(forks, key=len)
        tokens = [*prompt, *common]
        branches = sorted(
            {fork[len(common) : n + 1] for fork in forks for n in range(len(common), len(fork))}
        )
        if len(tokens) + len(branches) > self._context:
            raise too_long(self._context)
        reading = self._memory.recall(tokens)
        logits = reading.read(tokens[len(reading.tokens) :], pulse, branches)
        self._memory.keep(chat[0]["content"], reading)
        after = dict(zip([(), *branches], logits, strict=True))
        left = paths
        for n in range(len(common), max(map(len, forks)) + 1):
            if (fork := left[0][:n]) in forks:
                best = _likeliest(after[fork[len(common) :]], [path[n] for path in left])
                left = [path for path in left if path[n] == best]
        return paths.index(left[0])

    def reply(self, request: Request, pulse: Pulse) -> AIMessage:
        prompt = self._dialect.prompt(request)
        tokens = self._tokens(prompt)
        reading = Prefix(self._model) if request.bare else self._memory.recall(tokens)
        draft = _Draft(reading, tokens, min(request.max_tokens, self._context - len(tokens)), pulse)
        if request.bare or not request.functions:
            self._write_prose(draft)
        elif prompt.tagged:
            self._write_tagged_calls(draft, request)
        else:
            self._write_json(draft, call_schema(request.functions, not request.must_call))
        if not request.bare:
            self._memory.keep(request.chat[0]["content"], reading)
        return read_reply(self._decode(draft.written), request, prompt.tagged)

    def _write_prose(self, draft: "_Draft", until: Callable[[], bool] = lambda: False) -> None:
        while draft.has_room and not until():
            token = int(draft.next_logits().argmax())
            if token in self._ends:
                return
            draft.written.append(token)

    def _write_tagged_calls(self, draft: "_Draft", request: Request) -> None:
        def opened() -> bool:
            return self._decode(draft.written).rstrip().endswith(OPEN)

        if request.must_call:
            draft.written += self._encode(OPEN)
        self._write_prose(draft, until=opened)
        if not opened():
            return
        schema, line = call_schema(request.functions), self._encode("\n")
        for calls in range(1, MOST_CALLS + 1):
            if self._decode(draft.written).endswith(OPEN):
                draft.written += line
            # Tokenizers join the line's end to the last brace, so the grammar must allow that.
            self._write_json(draft, schema, "\n")
            draft.written += self._encode(CLOSE)
            if calls == MOST_CALLS or not draft.has_room:
                return
            if _likeliest(draft.next_logits(), [*self._ends, line[-1]]) in self._ends:
                return
            draft.written += self._encode(f"\n{OPEN}")

    def _write_json(self, draft: "_Draft", schema: dict[str, Any], ending: str = "") -> None:
        """The likeliest token that the schema allows, at each step."""
        grammar = LLMatcher.grammar_from_lark(
            f"start: call {json.dumps(ending) if ending else ''}\n"
            f"call: %json {json.dumps(schema | {'x-guidance': _JSON_STYLE})}"
        )
        matcher = LLMatcher(self._vocabulary, grammar, log_level=0)
        while not matcher.is_accepting():
            if matcher.is_error() or not draft.has_room:
                raise ModelError(UNFINISHED)
            tokens = matcher.compute_ff_tokens()
            if not tokens:
                allowed = np.flatnonzero(np.frombuffer(matcher.compute_logit_bias(), np.uint8))
                only = len(allowed) == 1
                tokens = [int(allowed[0]) if only else _likeliest(draft.next_logits(), allowed)]
            matcher.consume_tokens(tokens)
            draft.written += tokens

    @cached_property
    def _vocabulary(self) -> LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer)

    def _tokens(self, prompt: Prompt) -> list[int]:
        text = self._tokenizer.apply_chat_template(
            prompt.chat,
            tools=prompt.tools,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        tokens = self._encode(text)
        if len(tokens) >= self._context:
            raise too_long(self._context)
        return tokens

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens))


class _Draft:
    """A reply being written. Tokens are read only when the next one has to be chosen."""

    def __init__(self, reading: Prefix, prompt: list[int], room: int, pulse: Pulse) -> None:
        self._reading, self._prompt, self._room, self._pulse = reading, prompt, room, pulse
        self.written: list[int] = []

    @property
    def has_room(self) -> bool:
        return len(self.written) < self._room

    def next_logits(self) -> torch.Tensor:
        unread = (self._prompt + self.written)[len(self._reading.tokens) :]
        return self._reading.read(unread, self._pulse)[0]


def _forks(paths: Sequence[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """The starts after which the paths part."""
    following: dict[tuple[int, ...], set[int]] = {}
    for path in paths:
        for n, token in enumerate(path):
            following.setdefault(path[:n], set()).add(token)
    return {start for start, tokens in following.items() if len(tokens) > 1}


def _likeliest(logits: torch.Tensor, tokens: Any) -> int:
    return int(tokens[int(logits[tokens].argmax())])

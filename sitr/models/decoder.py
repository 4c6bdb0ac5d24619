"""A language model in this process, made to write JSON that fits a schema."""

import json
from pathlib import Path
from threading import Lock
from typing import Any

import llguidance.hf
import numpy as np
import torch
import transformers
from llguidance import LLMatcher

from sitr.errors import InputError, SitrError
from sitr.models.hardware import number_type

# With one way to space the JSON, most tokens are forced and need no pass through the model.
_FIXED_SPACING = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
_MOST_CHOICES = 200


class Decoder:
    _tokenizer: Any

    def __init__(self, folder: Path) -> None:
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(
                folder, local_files_only=True
            )
            self._model: Any = transformers.AutoModelForCausalLM.from_pretrained(
                folder, local_files_only=True, use_safetensors=True, dtype=number_type()
            )
        # Damaged files fail in the tokenizer's and safetensors' own ways.
        except Exception as error:
            raise InputError(
                f"The model in {folder} could not be loaded ({type(error).__name__}). "
                "Download it again, choose another with --model, or use --model none."
            ) from error
        if not self._tokenizer.chat_template:
            raise InputError(f"{folder} is not a chat model. Choose an instruction-tuned one.")
        self._vocabulary = llguidance.hf.from_tokenizer(self._tokenizer)
        self._lock = Lock()
        # For each system prompt, a cache and the tokens in it. Most of a prompt is thus reused.
        self._caches: dict[str, tuple[list[int], Any]] = {}

    def read_ahead(self, chat: list[dict[str, str]]) -> None:
        """Put the start of future prompts in the cache."""
        with self._lock:
            self._next_logits(chat[0]["content"], self._prompt(chat))

    def write_json(self, chat: list[dict[str, str]], schema: dict[str, Any]) -> Any:
        """The likeliest token that the grammar allows, at each step."""
        grammar = LLMatcher.grammar_from_json_schema(
            json.dumps(schema | {"x-guidance": _FIXED_SPACING})
        )
        with self._lock:
            matcher = LLMatcher(self._vocabulary, grammar, log_level=0)
            task, prompt = chat[0]["content"], self._prompt(chat)
            written: list[int] = []
            for _ in range(_MOST_CHOICES):
                if matcher.is_error():
                    break
                if matcher.is_accepting():
                    return json.loads(self._vocabulary.decode_bytes(written))
                tokens = matcher.compute_ff_tokens() or [
                    self._choose(matcher, task, prompt + written)
                ]
                matcher.consume_tokens(tokens)
                written += tokens
        raise SitrError("The model did not finish its tool call.")

    def _prompt(self, chat: list[dict[str, str]]) -> list[int]:
        # Text that spells a control token must not become one.
        for special in self._tokenizer.all_special_tokens:
            chat = [turn | {"content": turn["content"].replace(special, " ")} for turn in chat]
        text = self._tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _choose(self, matcher: LLMatcher, task: str, tokens: list[int]) -> int:
        allowed = np.flatnonzero(np.frombuffer(matcher.compute_logit_bias(), dtype=np.uint8))
        if len(allowed) == 1:
            return int(allowed[0])
        return int(allowed[int(self._next_logits(task, tokens)[allowed].argmax())])

    @torch.inference_mode()
    def _next_logits(self, task: str, tokens: list[int]) -> torch.Tensor:
        # Taken out, because a pass that fails leaves the cache in no known state.
        seen, cache = self._caches.pop(task, ([], None))
        shared = 0
        while shared < min(len(seen), len(tokens) - 1) and seen[shared] == tokens[shared]:
            shared += 1
        if not shared:
            cache = transformers.DynamicCache(config=self._model.config)
        elif shared < len(seen):
            cache.crop(shared - len(seen))
        output = self._model(torch.tensor([tokens[shared:]]), cache=cache, logits_to_keep=1)
        self._caches[task] = tokens, cache
        logits: torch.Tensor = output.logits[0, -1]
        return logits

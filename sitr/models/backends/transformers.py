"""The back end for a GPU, and for an architecture that Sitr cannot convert for llama.cpp."""

from functools import cached_property
from pathlib import Path
from typing import Any

import llguidance.hf
import numpy as np
import torch
from llguidance import LLMatcher, LLTokenizer
from transformers import AutoTokenizer, DynamicCache, LogitsProcessor

from sitr.models.backends.backend import UNFINISHED, Chat, ModelError, Pulse
from sitr.models.backends.completing import CompletingBackend, shared_start
from sitr.models.backends.grammar import matcher
from sitr.models.chat import Completion

_BATCH_TOKENS = 256


class Transformers(CompletingBackend):
    def __init__(self, folder: Path, model: Any, context_tokens: int, opening: Chat) -> None:
        self._model = model
        self._tokenizer: Any = AutoTokenizer.from_pretrained(
            folder, local_files_only=True, trust_remote_code=False
        )
        super().__init__(self._tokenizer.chat_template, context_tokens, opening)
        ends = model.generation_config.eos_token_id or []
        self._ends = [self._tokenizer.eos_token_id, *([ends] if isinstance(ends, int) else ends)]
        # A call takes its slot out, so that one which fails or hangs harms no other.
        self._slots: dict[int, tuple[list[int], Any]] = {}

    def _tokenize(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _apply_template(self, chat: Chat) -> str:
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return str(self._tokenizer.apply_chat_template(chat, **options))

    def _read(self, tokens: list[int], slot: int, pulse: Pulse) -> None:
        self._slots[slot] = tokens, self._cache_of(tokens, slot, pulse)

    @torch.inference_mode()
    def _write(
        self, tokens: list[int], slot: int, grammar: str | None, max_tokens: int, pulse: Pulse
    ) -> tuple[Completion, bool]:
        cache = self._cache_of(tokens[:-1], slot, pulse)
        held = _Held(matcher(grammar, self._vocabulary) if grammar else None, pulse)
        prompt = torch.tensor([tokens], device=self._model.device)
        [output] = self._model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            cache=cache,
            use_cache=True,
            do_sample=False,
            repetition_penalty=1.0,
            eos_token_id=self._ends,
            max_new_tokens=min(max_tokens, self._context - len(tokens)),
            logits_processor=[held],
        ).tolist()
        self._slots[slot] = output[:-1], cache
        whole = output[-1] in self._ends
        written = output[len(tokens) : -1 if whole else None]
        text = self._tokenizer.decode(written, clean_up_tokenization_spaces=False)
        return Completion(text, held.chance if grammar else None), whole

    @torch.inference_mode()
    def _cache_of(self, tokens: list[int], slot: int, pulse: Pulse) -> Any:
        held, cache = self._slots.pop(slot, ([], None))
        kept = len(shared_start(held, tokens))
        if not kept:
            cache = DynamicCache()
        elif kept < len(held):
            cache.crop(kept - len(held))
        for start in range(kept, len(tokens), _BATCH_TOKENS):
            pulse()
            batch = torch.tensor([tokens[start : start + _BATCH_TOKENS]], device=self._model.device)
            self._model(batch, cache=cache, use_cache=True, logits_to_keep=1)
        return cache

    @cached_property
    def _vocabulary(self) -> LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer)


class _Held(LogitsProcessor):
    """Holds greedy decoding to a grammar, if there is one."""

    def __init__(self, state: LLMatcher | None, pulse: Pulse) -> None:
        self._state, self._pulse = state, pulse
        self.chance = 1.0

    def __call__(self, input_ids: torch.Tensor, scores: torch.Tensor) -> Any:
        self._pulse()
        if self._state is None:
            return scores
        allowed = np.flatnonzero(np.frombuffer(self._state.compute_logit_bias(), np.uint8))
        held = torch.full_like(scores, -torch.inf)
        held[0, allowed] = scores[0, allowed]
        share, token = held[0].softmax(0).max(0)
        self.chance *= float(share)
        if self._state.is_error() or not self._state.consume_token(int(token)):
            raise ModelError(UNFINISHED)
        return held

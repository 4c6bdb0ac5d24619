"""Passes through a transformer that skip whatever it has already read."""

from collections.abc import Sequence
from copy import copy
from threading import Lock
from typing import Any

import torch
from transformers import DynamicCache

from sitr.models.backends.backend import Pulse

# Tokens read between two pulses.
_STRIDE = 256
_REMEMBERED_BYTES = 2**30


class Prefix:
    """Some tokens, and the model's keys and values for them."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._cache: Any = DynamicCache()
        self.tokens: list[int] = []

    @property
    def size(self) -> int:
        return sum(2 * layer.keys.untyped_storage().nbytes() for layer in self._cache.layers)

    def shared_with(self, tokens: Sequence[int]) -> int:
        pairs = zip(self.tokens, tokens, strict=False)
        return next(
            (n for n, (ours, theirs) in enumerate(pairs) if ours != theirs),
            min(len(self.tokens), len(tokens)),
        )

    def up_to(self, length: int) -> "Prefix":
        """Shares the tensors. A pass replaces tensors and never writes to them, so this is safe."""
        reading = Prefix(self._model)
        if length:
            reading.tokens = self.tokens[:length]
            reading._cache.layers = [copy(layer) for layer in self._cache.layers]
            reading._cache.crop(length - len(self.tokens))
        return reading

    def read(
        self, tokens: list[int], pulse: Pulse, branches: Sequence[tuple[int, ...]] = ()
    ) -> torch.Tensor:
        """The logits after `tokens`, and after each branch, in the same pass.

        A branch continues `tokens`, and comes after the branch that is one token shorter.
        """
        while len(tokens) > _STRIDE:
            self._pass(tokens[:_STRIDE], pulse, ())
            tokens = tokens[_STRIDE:]
        return self._pass(tokens, pulse, branches)

    @torch.inference_mode()
    def _pass(
        self, tokens: list[int], pulse: Pulse, branches: Sequence[tuple[int, ...]]
    ) -> torch.Tensor:
        pulse()
        start, end = len(self.tokens), len(self.tokens) + len(tokens)
        inputs = {
            "input_ids": torch.tensor([tokens + [branch[-1] for branch in branches]]),
            "position_ids": torch.tensor(
                [[*range(start, end), *(end + len(branch) - 1 for branch in branches)]]
            ),
            "attention_mask": _visible(start, len(tokens), branches)[None, None],
        }
        output = self._model(
            **{name: tensor.to(self._model.device) for name, tensor in inputs.items()},
            cache=self._cache,
            use_cache=True,
            logits_to_keep=1 + len(branches),
        )
        self._cache.crop(-len(branches))
        self.tokens = self.tokens + tokens
        logits: torch.Tensor = output.logits[0].float().cpu()
        return logits


def _visible(known: int, new: int, branches: Sequence[tuple[int, ...]]) -> torch.Tensor:
    """Each token sees those before it, except that a branch sees no other branch."""
    rows = new + len(branches)
    mask = torch.ones(rows, known + rows, dtype=torch.bool).tril(known)
    if branches:
        mask[new:, known + new :] = torch.tensor(
            [[branch[: len(other)] == other for other in branches] for branch in branches]
        )
    return mask


class Memory:
    """The openings for good, and the latest prompt of each task while there is room."""

    def __init__(self, model: Any) -> None:
        self._openings = [Prefix(model)]
        self._recent: dict[str, Prefix] = {}
        self._lock = Lock()

    def recall(self, tokens: list[int]) -> Prefix:
        """The longest known start of `tokens`, short of the last, whose logits are not kept."""
        with self._lock:
            known = [*self._openings, *self._recent.values()]
        best = max(known, key=lambda reading: reading.shared_with(tokens))
        return best.up_to(best.shared_with(tokens[:-1]))

    def keep_for_good(self, reading: Prefix) -> None:
        with self._lock:
            self._openings.append(reading)

    def keep(self, task: str, reading: Prefix) -> None:
        if reading.size > _REMEMBERED_BYTES:
            return
        with self._lock:
            self._recent.pop(task, None)
            self._recent[task] = reading
            while sum(kept.size for kept in self._recent.values()) > _REMEMBERED_BYTES:
                del self._recent[next(iter(self._recent))]

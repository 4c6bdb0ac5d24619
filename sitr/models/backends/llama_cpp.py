"""The back end for a GGUF file."""

from collections.abc import Iterator
from contextlib import closing, suppress
from importlib.metadata import version
from pathlib import Path
from threading import Lock
from typing import Any

from httpx import HTTPStatusError

from sitr.errors import InputError, SitrError
from sitr.files import staged, unreadable
from sitr.language import Text
from sitr.models.backends.backend import UNFINISHED, Abilities, Chat, ModelError, Pulse
from sitr.models.backends.completing import CompletingBackend
from sitr.models.backends.grammar import chance
from sitr.models.backends.llama_socket import LlamaSocket
from sitr.models.cache import cache_folder, digest, identity
from sitr.models.chat import Completion
from sitr.models.progress import Tell, reporter

_LISTED_TOKENS = 20
# For each model. One of the default's takes a quarter of a gigabyte.
_SAVED_OPENINGS = 3
_NOT_GGUF = Text(
    "{file} is not a GGUF file. Download it again.", "الملف {file} ليس بصيغة GGUF. أعد تنزيله."
)


class LlamaCpp(CompletingBackend):
    def __init__(self, file: Path, opening: Chat) -> None:
        _check(file)
        self._file, self._states = file, cache_folder()
        self._llama = LlamaSocket(file, self._states)
        self._saved: Path | None = None
        self._restarting = Lock()
        facts = self._llama.ask("/v1/models")["data"][0]["meta"]
        abilities = Abilities.of(file.name, facts["n_params"], facts["n_ctx"])
        self.abilities = abilities._replace(capable=abilities.capable and self._llama.on_gpu)
        template = self._llama.ask("/props")["chat_template"]
        super().__init__(template, abilities.context_tokens, opening)

    def read_opening(self, tell: Tell, pulse: Pulse) -> "LlamaCpp":
        """Before any other call: only now is the slot sure to hold no text of a user's."""
        if not self._opening:
            return self
        tokens, model = self._prefix(self._opening), digest(identity(self._file))
        saved = self._saved = (
            self._states / f"{model}-{digest([tokens, version('xllamacpp')])}.opening"
        )
        with suppress(HTTPStatusError):
            if self._ask_slot("restore", saved)["n_restored"] == len(tokens):
                return self
        report = reporter("The model is reading its instructions, once", tell, pulse)
        for event in self._events(tokens, 0, pulse, n_predict=0):
            report(event.get("prompt_progress", {}).get("processed", len(tokens)) / len(tokens))
        # A full disk costs only the next start its speed.
        with suppress(HTTPStatusError, OSError, SitrError):
            with staged(saved) as draft:
                self._ask_slot("save", draft)
            by_age = sorted(self._states.glob(f"{model}-*"), key=lambda file: file.stat().st_mtime)
            for old in by_age[:-_SAVED_OPENINGS]:
                old.unlink()
        return self

    def _restart_if_dead(self) -> None:
        with self._restarting:
            if not self._llama.alive:
                self._llama = LlamaSocket(self._file, self._states)
                if self._saved:
                    with suppress(HTTPStatusError):
                        self._ask_slot("restore", self._saved)

    def _ask_slot(self, action: str, file: Path) -> Any:
        return self._llama.ask(f"/slots/0?action={action}", {"filename": file.name})

    def _tokenize(self, text: str) -> list[int]:
        self._restart_if_dead()
        # llama.cpp takes the first token out of a template, and expects to add it here.
        return list(self._llama.ask("/tokenize", {"content": text, "add_special": True})["tokens"])

    def _apply_template(self, chat: Chat) -> str:
        self._restart_if_dead()
        asked = {"messages": chat, "chat_template_kwargs": {"enable_thinking": False}}
        return str(self._llama.ask("/apply-template", asked)["prompt"])

    def _read(self, tokens: list[int], slot: int, pulse: Pulse) -> None:
        list(self._events(tokens, slot, pulse, n_predict=0))

    def _write(
        self, tokens: list[int], slot: int, grammar: str | None, max_tokens: int, pulse: Pulse
    ) -> tuple[Completion, bool]:
        held = {"grammar": grammar, "n_probs": _LISTED_TOKENS} if grammar else {}
        events = list(self._events(tokens, slot, pulse, n_predict=max_tokens, **held))
        text = "".join(event["content"] for event in events)
        steps = [step for event in events for step in event.get("completion_probabilities", ())]
        whole = events[-1]["stop_type"] == "eos"
        return Completion(text, chance(grammar, steps) if grammar else None), whole

    def _events(
        self, tokens: list[int], slot: int, pulse: Pulse, **options: Any
    ) -> Iterator[dict[str, Any]]:
        asked = {"prompt": tokens, "id_slot": slot, "cache_prompt": True, "return_progress": True}
        # A GGUF file may bring its own settings for sampling.
        greedy = {"temperature": 0, "samplers": ["temperature"], "mirostat": 0}
        with closing(self._llama.stream("/completion", asked | greedy | options)) as events:
            for event in events:
                pulse()
                if "error" in event:
                    raise ModelError(UNFINISHED)
                yield event


def _check(file: Path) -> None:
    try:
        with file.open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        raise unreadable(file, error) from error
    if magic != b"GGUF":
        raise InputError(_NOT_GGUF.fill(file=file))

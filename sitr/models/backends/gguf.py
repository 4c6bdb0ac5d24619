"""The back end for a GGUF file. Nothing else imports langchain-community, which is unmaintained."""

import json
import os
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from langchain_core.messages import AIMessage, ChatMessage

from sitr.errors import InputError
from sitr.models.backends.backend import Abilities, Chat, ModelError, Pulse, Request, too_long
from sitr.models.backends.tool_text import (
    CLOSE,
    MOST_CALLS,
    OPEN,
    UNFINISHED,
    Dialect,
    Prompt,
    call_schema,
    read_reply,
    written_out,
)

_ABANDONED_CALL_SECONDS = 10
_PROBE_TOKENS = 256


class Gguf:
    def __init__(self, file: Path) -> None:
        _check(file)
        self._file = file
        probe = _open(file, _PROBE_TOKENS).client
        facts = probe.metadata
        if "tokenizer.chat_template" not in facts:
            raise InputError(f"{file} is not a chat model. Choose an instruction-tuned one.")
        family = facts["general.architecture"]
        self.abilities = Abilities.of(
            f"{family} {facts.get('general.name')} {file.name}",
            probe._model.n_params(),
            int(facts.get(f"{family}.context_length", 0)),
        )
        # Only control tokens are written as nothing.
        silent = [[token] for token in range(probe.n_vocab()) if not probe.detokenize([token])]
        control = [probe.detokenize(one, special=True).decode(errors="ignore") for one in silent]
        self._dialect = Dialect(
            facts["tokenizer.chat_template"], list(filter(None, control)), self.abilities.capable
        )
        probe.close()
        model = _open(file, self.abilities.context_tokens)
        self._tokenize = model.client.tokenize
        self._idle: SimpleQueue[Any] = SimpleQueue()
        self._idle.put(model)

    def count_tokens(self, text: str) -> int:
        return len(self._tokenize(text.encode(), add_bos=False))

    def read_ahead(self, chat: Chat, pulse: Pulse) -> None:
        self.reply(Request(chat, max_tokens=1), pulse)

    def choose(self, chat: Chat, options: Sequence[str], pulse: Pulse) -> int:
        texts = self._dialect.inert(options)
        grammar = "root ::= " + " | ".join(map(_literal, texts))
        longest = max(len(text.encode()) for text in texts)
        answer = self._write(self._dialect.prompt(Request(chat, 0)), grammar, longest + 1, pulse)
        if answer not in texts:
            raise ModelError(UNFINISHED)
        return int(texts.index(answer))

    def reply(self, request: Request, pulse: Pulse) -> AIMessage:
        prompt = self._dialect.prompt(request)
        grammar = _calls(request, prompt.tagged) if request.functions and not request.bare else None
        text = self._write(prompt, grammar, request.max_tokens, pulse, request.bare)
        return read_reply(text, request, prompt.tagged)

    def _write(
        self, prompt: Prompt, grammar: str | None, max_tokens: int, pulse: Pulse, bare: bool = False
    ) -> str:
        from llama_cpp import LlamaGrammar

        # ChatLlamaCpp would hand the template a call's arguments as a string, to be quoted twice.
        turns = [written_out(t, tagged=True) if "tool_calls" in t else t for t in prompt.chat]
        messages = [ChatMessage(role=turn["role"], content=turn["content"]) for turn in turns]
        rules = grammar and LlamaGrammar.from_string(grammar, verbose=False)
        model, text = self._take(), ""
        try:
            if bare:
                model.client.reset()
            pulse()
            for part in model.stream(
                messages, tools=prompt.tools, grammar=rules, max_tokens=max_tokens
            ):
                pulse()
                text += part.text
        except ValueError as error:
            if "context window" in str(error):
                raise too_long(self.abilities.context_tokens) from error
            raise
        finally:
            if self._idle.empty():
                self._idle.put(model)
        return text

    def _take(self) -> Any:
        """A context serves one call at a time, and a call that was given up may still hold it."""
        try:
            return self._idle.get(timeout=_ABANDONED_CALL_SECONDS)
        except Empty:
            return _open(self._file, self.abilities.context_tokens)


def _check(file: Path) -> None:
    try:
        with file.open("rb") as stream:
            magic = stream.read(4)
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error
    if magic != b"GGUF":
        raise InputError(f"{file} is not a GGUF file. Download it again.")
    if not all(map(find_spec, ("llama_cpp", "langchain_community"))):
        raise InputError(
            "A GGUF file needs llama.cpp. In Sitr's folder, run: pip install '.[gguf]'"
        )


def _open(file: Path, context_tokens: int) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        from langchain_community.chat_models.llamacpp import ChatLlamaCpp

    # llama.cpp ignores the usual limit, and its threads spin when they outnumber the free cores.
    limit = os.environ.get("OMP_NUM_THREADS", "")
    threads = int(limit) if limit.isdecimal() else None
    try:
        return ChatLlamaCpp(
            model_path=str(file),
            n_ctx=context_tokens,
            n_batch=256,
            n_gpu_layers=-1,
            n_threads=threads,
            model_kwargs={"n_threads_batch": threads},
            temperature=0,
            repeat_penalty=1,
            # Zero means the model's own. ChatLlamaCpp's defaults override it, and garble the model.
            rope_freq_base=0,
            rope_freq_scale=0,
            verbose=False,
        )
    except (OSError, RuntimeError, ValueError) as error:
        raise InputError(
            f"llama.cpp could not load {file}. Download it again, or upgrade llama-cpp-python."
        ) from error


def _calls(request: Request, tagged: bool) -> str:
    from llama_cpp.llama_grammar import json_schema_to_gbnf

    schema = call_schema(request.functions, may_decline=not (tagged or request.must_call))
    if not tagged:
        return str(json_schema_to_gbnf(json.dumps(schema)))
    rules = "\n" + json_schema_to_gbnf(json.dumps(schema))
    calls = rf'tagged ("\n" tagged){{0,{MOST_CALLS - 1}}}'
    return "\n".join(
        [
            f"root ::= {calls}" if request.must_call else f"root ::= [^<]* ({calls})?",
            rf'tagged ::= "{OPEN}\n" call "\n{CLOSE}"',
            rules.replace("\nroot ::=", "\ncall ::="),
        ]
    )


def _literal(text: str) -> str:
    return '"' + "".join(f"\\U{ord(character):08x}" for character in text) + '"'

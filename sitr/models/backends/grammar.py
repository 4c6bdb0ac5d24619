"""GBNF grammars, and how likely a reply was among those that one allows."""

import math
import re
from collections.abc import Sequence
from typing import Any

from llguidance import LLMatcher, LLTokenizer, grammar_from

_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|.)")
_ROOT = re.compile(r"^\s*root\s*::=", re.MULTILINE)


def one_of(texts: Sequence[str]) -> str:
    def literal(text: str) -> str:
        return '"' + "".join(f"\\U{ord(character):08x}" for character in text) + '"'

    return "root ::= " + " | ".join(map(literal, texts))


def matcher(grammar: str, vocabulary: LLTokenizer) -> LLMatcher:
    # llguidance never backs out of a rule, so "age" | "age band" could not be followed by a space.
    # Under another name than root, a grammar without recursion becomes one exact expression.
    whole = _ROOT.sub("\nroot ::= whole-reply\nwhole-reply ::=", _ESCAPE.sub(_unescaped, grammar))
    return LLMatcher(vocabulary, grammar_from("gbnf", whole), log_level=0)


def _unescaped(escape: re.Match[str]) -> str:
    """llguidance misreads a Unicode escape that begins with a zero."""
    if not (digits := escape[1] or escape[2]):
        return escape[0]
    code = int(digits, 16)
    return chr(code) if code > 127 or chr(code).isalnum() else f"\\x{code:02x}"


def chance(grammar: str, steps: Sequence[dict[str, Any]]) -> float | None:
    """From llama.cpp's likeliest tokens at each step, which it lists before the grammar applies.

    A token that was not among them, and not forced, counts with its own small probability.
    """
    try:
        state = matcher(grammar, LLTokenizer("byte"))
    # Its reader of GBNF raises plain Exceptions.
    except Exception:
        return None
    rest, product = b"".join(bytes(step["bytes"]) for step in steps), 1.0
    for step in steps:
        written = bytes(step["bytes"])
        allowed = [
            (text, math.exp(token["logprob"]))
            for token in step["top_logprobs"]
            if _allows(state, text := bytes(token["bytes"]))
        ]
        if any(text == written for text, _ in allowed):
            # Another way to cut the same reply into tokens is no rival.
            same = (p for text, p in allowed if rest.startswith(text) and (text or not rest))
            product *= sum(same) / sum(p for _, p in allowed)
        elif not (state.compute_ff_bytes().startswith(written) if written else state.is_stopped()):
            product *= math.exp(step["logprob"])
        if written and not state.consume_tokens(list(written)):
            return None
        rest = rest[len(written) :]
    return product


def _allows(state: LLMatcher, text: bytes) -> bool:
    """The token that ends a reply has no text."""
    return state.validate_tokens(list(text)) == len(text) if text else state.is_accepting()

"""The words that the agent knows: those of its example bank and of its glossary of columns."""

import re
from collections import Counter
from functools import cache
from importlib.resources import files

from sitr.agent.understanding.intents import Intent
from sitr.language import Language
from sitr.text.words import words

LANGUAGES: tuple[Language, ...] = ("en", "ar")


@cache
def bank(language: Language) -> list[tuple[Intent, str]]:
    """{c} stands for a column, {n} for a number, and (a|b) for alternatives."""
    examples, intent = [], Intent.REMARK
    for line in _lines(f"bank_{language}.txt"):
        if heading := re.fullmatch(r"\[(\w+)\]", line):
            intent = Intent(heading[1])
        else:
            examples.append((intent, line))
    return examples


@cache
def glossary() -> list[list[str]]:
    """Groups of words that a column could be called by, each group with one meaning."""
    return [line.split("|") for line in _lines("column_words.txt")]


@cache
def request_words() -> Counter[str]:
    lines = (line for language in LANGUAGES for _, line in bank(language))
    return Counter(words(" ".join(lines)))


@cache
def known_words() -> Counter[str]:
    return request_words() + Counter(words(" ".join(_lines("column_words.txt"))))


def _lines(name: str) -> list[str]:
    text = files(__package__).joinpath("data", name).read_text(encoding="utf-8")
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]

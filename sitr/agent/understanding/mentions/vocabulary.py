"""The words that requests are made of, and those that columns are called by."""

import re
from functools import cache
from importlib.resources import files

from sitr.text.words import words


@cache
def glossary() -> list[list[str]]:
    """Groups of words that a column could be called by. Each has one meaning, first in English."""
    return [line.split(" | ") for line in lines_of_data("column_words.txt")]


@cache
def known_words() -> frozenset[str]:
    return frozenset(
        words(" ".join(lines_of_data("request_words.txt") + lines_of_data("column_words.txt")))
    )


@cache
def dialect() -> list[tuple[re.Pattern[str], str]]:
    entries = (line.split(" → ") for line in lines_of_data("dialect.txt"))
    return [(re.compile(rf"\b(و?)(?:{said})\b"), meant) for said, meant in entries]


def lines_of_data(name: str) -> list[str]:
    text = files("sitr.agent.understanding").joinpath("data", name).read_text(encoding="utf-8")
    return [line for line in map(str.strip, text.splitlines()) if line and line[0] != "#"]

"""The words of headers: abbreviations written out, glued words parted and slips mended."""

import tomllib
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from sitr.anonymization.vocabulary import Kind
from sitr.saudi.text import without_article, words

_SHORTEST_MENDED = 5
_LONGEST_MENDED = 30


@cache
def header_examples() -> dict[Kind, list[str]]:
    bank = tomllib.loads(files(__package__).joinpath("header_examples.toml").read_text("utf-8"))
    return {
        Kind(kind): [" ".join(e.split()) for e in text.split(",")] for kind, text in bank.items()
    }


def mended(word: str, abbreviations: dict[str, str]) -> str:
    """The known words that an unknown one most likely stands for; else the word itself."""
    known = _known_words()
    if word in known or not _SHORTEST_MENDED <= len(word) <= _LONGEST_MENDED:
        return word
    if parts := _parted(word, known | abbreviations.keys(), 3):
        return " ".join(abbreviations.get(part, part) for part in parts)
    close = get_close_matches(word, sorted(known), n=1, cutoff=0.83)
    return close[0] if close and close[0][0] == word[0] else word


def _parted(word: str, known: frozenset[str], most: int) -> list[str] | None:
    if (whole := without_article(word)) in known:
        return [whole]
    for cut in range(len(word) - 2, 2, -1) if most > 1 else ():
        head = without_article(word[:cut])
        if head in known and (rest := _parted(word[cut:], known, most - 1)):
            return [head, *rest]
    return None


@cache
def _known_words() -> frozenset[str]:
    phrases = (phrase for examples in header_examples().values() for phrase in examples)
    found = {without_article(word) for phrase in phrases for word in words(phrase)}
    return frozenset({word for word in found if len(word) > 2} | {"id", "no", "date", "تاريخ"})

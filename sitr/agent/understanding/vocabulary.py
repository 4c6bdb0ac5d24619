"""The words that the agent knows: those of its example bank and of its glossary of columns."""

from collections import Counter
from functools import cache
from importlib.resources import files

from sitr.saudi.text import words


def data_text(name: str) -> str:
    return files(__package__).joinpath("data", name).read_text(encoding="utf-8")


@cache
def known_words() -> Counter[str]:
    texts = (
        path.read_text(encoding="utf-8")
        for path in files(__package__).joinpath("data").iterdir()
        if path.name.endswith(".txt")
    )
    return Counter(word for text in texts for word in words(text))


def is_everyday(word: str) -> bool:
    """Whether a folded word is one of the agent's own, and so names nobody."""
    return word in known_words()

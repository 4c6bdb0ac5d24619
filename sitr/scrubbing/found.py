"""What a finder returns. A model that is passed in needs only this, and not spaCy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """An identifier at `text[start:end]`. Its kind is the word in its placeholder: NAME, ID."""

    start: int
    end: int
    kind: str


EntityFinder = Callable[[Sequence[str]], list[list[Span]]]

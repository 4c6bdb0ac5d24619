"""A regular expression that finds one kind of identifier in folded text."""

import re
from collections.abc import Callable, Iterable, Iterator

from sitr.scrubbing.found import Span
from sitr.scrubbing.reading.note import Note

Finder = Callable[[Note], Iterable[Span]]
Check = Callable[[Note, int, int], bool]

# `\b` would not do: there is no word boundary between an Arabic letter and a digit.
START = r"(?<![a-z0-9])"
END = r"(?![a-z0-9])"
# What may stand between a label and its number: "file no. is", "رقم الملف هو".
FILLER = (
    r"(?:[ .:#=-]{0,3}(?:no|num|number|id|is|was|رقم|برقم|رقمه|رقمها|هو|هي)){0,3}[ .:#=(-]{0,4}"
)


def together(*finders: Finder) -> Finder:
    """Finders that all read the same text, so that none can leave another a useless stump."""
    return lambda note: [found for finder in finders for found in finder(note)]


class Rule:
    """Finds the group named `it`, or the whole match, wherever `check` agrees.

    `needs` is a cheap pattern that every match contains, to pass over most texts quickly.
    Repetitions are bounded or anchored at the start of a run, so that time is linear.
    """

    def __init__(self, kind: str, pattern: str, needs: str = r"\d", check: Check | None = None):
        self._kind = kind
        self._pattern = re.compile(pattern)
        self._group = self._pattern.groupindex.get("it", 0)
        self._needs = re.compile(needs)
        self._check = check

    def __call__(self, note: Note) -> Iterator[Span]:
        if self._needs.search(note.remaining):
            for match in self._pattern.finditer(note.remaining):
                start, end = match.span(self._group)
                if self._check is None or self._check(note, start, end):
                    yield Span(start, end, self._kind)

"""Whatever the release's last look would still spot in a scrubbed text.

It reads the text as the last look will, placeholders included, so that the two cannot disagree.
"""

import re
from collections.abc import Iterator, Sequence

from sitr.saudi.identifiers import EMAIL
from sitr.saudi.spotting import IBAN, WORTH_A_LOOK, email_or_iban, long_numbers
from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.numbers import kind_of_number
from sitr.text.words import plain

_WORTH_A_LOOK = re.compile(rf"{WORTH_A_LOOK}|(?i:[a-z]{{2}} ?\d\d)")
_EMAIL = re.compile(EMAIL)
_RUN = re.compile(r"\d(?:[ .,()-]{0,2}\d){8,}")
_DIGIT = re.compile(r"\d")


def find_leftovers(text: str, found: Sequence[Span], scrubbed: str) -> list[Span]:
    """`scrubbed` is `text` with placeholders for `found`. Positions are in `text`."""
    seen = plain(scrubbed)
    if not _WORTH_A_LOOK.search(seen):
        return []
    numbers = {number.digits for number in long_numbers(seen) if number.valid}
    if not numbers and not email_or_iban(seen):
        return []
    characters = list(text)
    for start, end, _ in found:
        characters[start:end] = "]" * (end - start)
    origins = [place for place, c in enumerate(characters) if c.isspace() or plain(c)]
    rest = "".join(plain(characters[place]) or characters[place] for place in origins)
    spans = (*_numbers(rest, numbers), *_emails_and_ibans(rest))
    return [Span(origins[start], origins[end - 1] + 1, kind) for start, end, kind in spans]


def _numbers(text: str, numbers: set[str]) -> Iterator[Span]:
    lengths = set(map(len, numbers))
    for run in _RUN.finditer(text):
        places = [digit.start() for digit in _DIGIT.finditer(text, *run.span())]
        digits = "".join(text[place] for place in places)
        for length in lengths:
            for first in range(len(digits) - length + 1):
                if (number := digits[first : first + length]) in numbers:
                    last = places[first + length - 1]
                    yield Span(places[first], last + 1, kind_of_number(number))


def _emails_and_ibans(text: str) -> Iterator[Span]:
    for kind, pattern in (("EMAIL", _EMAIL), ("IBAN", IBAN)):
        for match in pattern.finditer(text):
            if email_or_iban(match[0]):
                yield Span(*match.span(), kind)

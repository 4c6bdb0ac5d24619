"""A cell in the parts that are scrubbed one by one: its whole text, or the values of its JSON.

Only what is found is rewritten, so spacing, order, number formats and escapes stay as they were.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sitr.scrubbing.cells.base64_runs import readable_runs
from sitr.scrubbing.cells.escapes import Unescaped, json_unescaped, unescaped
from sitr.scrubbing.found import Span

# For Polars, to pick out the cells that `readings` could say more about.
MAY_BE_ENCODED = (
    r"""^\s*[\[{]|\\[ux"/]|[%=][0-9A-Fa-f]{2}|&#?\w+;|&#\d"""
    r"|\w{2}[a-z]\d*[A-Z]\w{2}|\w=|[A-Z]{2}[a-z]\w{5}"
)

_OPENS_JSON = re.compile(r'\s*"?[\[{]')
_NOT_SPACE = re.compile(r"\S")
_DECODER = json.JSONDecoder(strict=False, parse_int=str)
_TOKEN = re.compile(
    r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<colon>\s*:)?|(?P<number>-?\d[\d.eE+-]*)|[\[\]{}]'
)
# In {"field": "phone", "value": "…"} the first value is the key of the second.
_NAMING_KEYS = ("key", "field", "name", "label", "system", "type", "question")
_NAMED_KEYS = ("value", "answer", "old", "new", "old_value", "new_value", "oldvalue", "newvalue")


class CellPart(NamedTuple):
    reading: Unescaped
    # The keys that lead to a JSON value, the nearest last.
    keys: tuple[str, ...] = ()
    # For a JSON number: the quote that its placeholder needs, escaped for its depth.
    quote: str = ""
    # For a JSON key: where its object begins.
    key_of: int | None = None


@dataclass
class _Container:
    start: int
    path: tuple[str, ...]
    key: tuple[str, ...] = ()
    named: str = ""


class Cell:
    def __init__(self, text: str) -> None:
        self.text = text
        self.parts = list(_parts(Unescaped.of(text), (), '"'))

    def replaced(self, found: Sequence[Sequence[Span]]) -> str:
        """`found` holds the finds of each part, by their places in that part."""
        pieces, position, keys = [], 0, Counter[tuple[int, str]]()
        for part, finds in zip(self.parts, found, strict=True):
            if not finds:
                continue
            origins = part.reading.origins
            for start, end, kind in map(part.reading.in_source, finds):
                pieces += [self.text[position:start], f"{part.quote}[{kind}]{part.quote}"]
                position = end
            if part.key_of is not None:
                # Two keys that became one would lose a value to any parser.
                key = part.key_of, _with_placeholders(part.reading.text, finds)
                keys[key] += 1
                if keys[key] > 1:
                    pieces += [self.text[position : origins[-1]], f" ({keys[key]})"]
                    position = origins[-1]
        return "".join(pieces) + self.text[position:]


def _with_placeholders(text: str, found: Sequence[Span]) -> str:
    pieces, position = [], 0
    for start, end, kind in found:
        pieces += [text[position:start], f"[{kind}]"]
        position = end
    return "".join(pieces) + text[position:]


def readings(text: str) -> Iterator[str]:
    """All that a cell says, with its JSON taken apart and its escapes and Base64 undone."""
    for part in Cell(text).parts:
        yield (plain := unescaped(part.reading.text).text)
        for _, _, decoded in readable_runs(plain):
            yield from readings(decoded)


def _parts(source: Unescaped, keys: tuple[str, ...], quote: str) -> Iterator[CellPart]:
    if not _is_json(source.text):
        yield CellPart(source, keys)
        return
    stack = [_Container(0, keys)]
    for token in _TOKEN.finditer(source.text):
        inner = stack[-1]
        path = (*inner.path, *inner.key)
        if token[0] in "[{":
            stack.append(_Container(source.origins[token.start()], path))
        elif token[0] in "]}":
            stack.pop()
        elif token["number"]:
            yield CellPart(source.cut(*token.span()), path, quote)
        else:
            string = json_unescaped(source.cut(*token.span("string")))
            if token["colon"]:
                is_named = inner.named and string.text.lower() in _NAMED_KEYS
                inner.key = (inner.named if is_named else string.text,)
                yield CellPart(string, key_of=inner.start)
            else:
                if "".join(inner.key).lower() in _NAMING_KEYS:
                    inner.named = string.text
                yield from _parts(string, path, json.dumps(quote)[1:-1])


def _is_json(text: str) -> bool:
    if not _OPENS_JSON.match(text):
        return False
    # A log holds several documents, one after another.
    position = 0
    try:
        while start := _NOT_SPACE.search(text, position):
            if start[0] not in '"[{':
                return False
            position = _DECODER.raw_decode(text, start.start())[1]
    except (ValueError, RecursionError):
        return False
    return True

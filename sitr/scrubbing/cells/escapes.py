"""Text as it reads once the escapes of links, pages, logs and JSON are undone."""

import html
import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sitr.scrubbing.found import Span

_UNICODE = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}"
_JSON_ESCAPE = re.compile(rf"{_UNICODE}|\\.")
_BYTE = r"(?:%|=|\\x)"
_CONTINUATION = rf"(?:{_BYTE}[89ab][0-9a-f])"
_ESCAPE = re.compile(
    rf"(?P<utf8>{_BYTE}(?:[cd][0-9a-f]{_CONTINUATION}|e[0-9a-f]{_CONTINUATION}{{2}}"
    rf"|f[0-4]{_CONTINUATION}{{3}})|(?:%|\\x)(?:[2-7][0-9a-f]|0[9ad]))"
    # Older Arabic sites write one byte a letter.
    r"|(?P<cp1256>%[c-e][0-9a-f](?:(?=%[c-e])|(?<=%..%..)))"
    r"|(?P<entity>&(?:#\d{1,7};?|#x[0-9a-f]{1,6};?|[a-z]{2,8};))"
    # Not the \n of CORP\noura.
    rf"""|(?P<json>(?-i:{_UNICODE}|\\["/]|\\[nrt](?![a-z])|\\\\(?=[\\u"])))"""
    r"|(?P<space>(?<=\w)\+(?=\w))",
    re.IGNORECASE,
)
_MAY_ESCAPE = re.compile(r"[%&\\=]")
_IN_QUERY = re.compile(r"=[^\s&=]*$")
_EMAIL_OR_BASE64 = re.compile(r"@|%40|[a-z]\d*[A-Z]\w*[a-z]\d*[A-Z]|[a-z]\d+[A-Za-z]")
_MOST_LAYERS = 4


class Unescaped(NamedTuple):
    """Character `n` of `text` was `source[origins[n] : origins[n + 1]]`."""

    text: str
    origins: Sequence[int]

    @classmethod
    def of(cls, text: str, start: int = 0) -> "Unescaped":
        return cls(text, range(start, start + len(text) + 1))

    def in_source(self, found: Span) -> Span:
        return Span(self.origins[found.start], self.origins[found.end], found.kind)

    def in_text(self, found: Span) -> Span:
        """Every character that a span of the source touches, which may be none."""
        start = max(bisect_right(self.origins, found.start) - 1, 0)
        return Span(start, min(bisect_left(self.origins, found.end), len(self.text)), found.kind)

    def cut(self, start: int, end: int) -> "Unescaped":
        return Unescaped(self.text[start:end], self.origins[start : end + 1])


def unescaped(text: str) -> Unescaped:
    """A link inside a link is encoded twice, so this goes on until nothing changes."""
    reading = Unescaped.of(text)
    for _ in range(_MOST_LAYERS if _MAY_ESCAPE.search(text) else 0):
        reading, before = _replaced(reading, _ESCAPE, _meaning), reading
        if reading.text == before.text:
            break
    return reading


def json_unescaped(string: Unescaped) -> Unescaped:
    """`string` is what stands between the quotes, in valid JSON."""
    return _replaced(string, _JSON_ESCAPE, _json_meaning)


def _replaced(
    source: Unescaped, escapes: re.Pattern[str], meaning: Callable[[re.Match[str]], str]
) -> Unescaped:
    pieces, origins, position = [], list[int](), 0
    for escape in escapes.finditer(source.text):
        if len(character := meaning(escape)) == 1:
            pieces += [source.text[position : escape.start()], character]
            origins += source.origins[position : escape.start() + 1]
            position = escape.end()
    if not pieces:
        return source
    text = "".join(pieces) + source.text[position:]
    return Unescaped(text, [*origins, *source.origins[position:]])


def _meaning(escape: re.Match[str]) -> str:
    match escape.lastgroup:
        case "entity":
            return html.unescape(escape[0])
        case "json":
            return _json_meaning(escape)
        case "space":
            return " " if _is_space(escape.string, escape.start()) else ""
    return bytes.fromhex(re.sub(f"(?i){_BYTE}", "", escape[0])).decode(
        str(escape.lastgroup), "ignore"
    )


def _is_space(text: str, plus: int) -> bool:
    """A form writes a space as a plus."""
    query = _IN_QUERY.search(text, max(0, plus - 400), plus)
    if not query:
        return False
    value = query[0] + re.split(r"[\s&]", text[plus : plus + 200])[0]
    return not _EMAIL_OR_BASE64.search(re.sub(r"%[89a-fA-F]\w", "", value))


def _json_meaning(escape: re.Match[str]) -> str:
    # Half of a surrogate pair cannot be encoded again.
    return str(json.loads(f'"{escape[0]}"')).encode(errors="replace").decode()

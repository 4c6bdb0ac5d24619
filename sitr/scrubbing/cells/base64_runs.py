"""Base64 in a text: what it says, or that it cannot be read."""

import base64
import re
from collections.abc import Iterator
from itertools import islice

from sitr.scrubbing.found import Span

_DIGIT = r"[A-Za-z0-9+/_-]"
# Mail and certificates break it into long lines.
_RUN = re.compile(
    rf"(?<!{_DIGIT})(?={_DIGIT}{{6}})(?:{_DIGIT}{{60,}}+\r?\n(?={_DIGIT}))*+{_DIGIT}++={{0,2}}"
)
_SEPARATOR = re.compile(r"[+/_-]")
_MOST_SEPARATORS = 8
_SHORTEST = 6
_SHORTEST_OPAQUE = 20
_CHANGE_OF_KIND = re.compile(r"[a-z](?=[A-Z])|[A-Za-z](?=\d)|\d(?=[A-Za-z])")
_WORDLIKE = re.compile(r"[A-Z]?[a-z]{3,}")
_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}+(?:\.[\w=-]++){1,4}", re.ASCII)
_HEXADECIMAL = re.compile(r"(?<![0-9a-f])(?=[a-f]{0,16}\d)[0-9a-f]{64,}+", re.IGNORECASE)


def readable_runs(text: str) -> Iterator[tuple[int, int, str]]:
    """Each run that decodes to text: its start, its end and that text."""
    for run in _runs(text):
        # The alphabet's own signs also join it to a path or a prefix: /u/MDUw…, ref-MDUw…
        cuts = list(islice(_SEPARATOR.finditer(text, *run.span()), _MOST_SEPARATORS))
        starts = [run.start(), *(cut.end() for cut in cuts)]
        ends = [run.end(), *(cut.start() for cut in reversed(cuts))]
        position = 0
        for start in starts:
            for end in ends if start >= position else ():
                if end - start >= _SHORTEST and (decoded := _decoded(text[start:end])):
                    yield start, end, decoded
                    position = end
                    break


def opaque_runs(text: str) -> Iterator[Span]:
    """A token, a digest or a file, in which anything may be hidden."""
    runs = [run for run in _runs(text) if _looks_random(run[0]) and not _decoded(run[0])]
    for run in (*runs, *_WEB_TOKEN.finditer(text), *_HEXADECIMAL.finditer(text)):
        yield Span(*run.span(), "CODE")


def _runs(text: str) -> Iterator[re.Match[str]]:
    return (run for run in _RUN.finditer(text) if not _WORDLIKE.fullmatch(run[0]))


def _decoded(run: str) -> str:
    digits = "".join(run.rstrip("=").split())
    try:
        text = base64.urlsafe_b64decode(digits + "==").decode()
    except ValueError:
        return ""
    return text if "".join(text.split()).replace("\u200f", "").isprintable() else ""


def _looks_random(run: str) -> bool:
    if len(run) < _SHORTEST_OPAQUE or run.isupper() or run.islower():
        return False
    in_words = sum(map(len, _WORDLIKE.findall(run)))
    is_mixed = run.endswith("==") or 4 * len(_CHANGE_OF_KIND.findall(run)) >= len(run)
    return (is_mixed or len(run) > 3 * _SHORTEST_OPAQUE) and 2 * in_words < len(run)

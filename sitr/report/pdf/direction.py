"""Which letters run right to left: their levels in the Unicode bidirectional algorithm."""

import re
import unicodedata
from collections.abc import Iterator

from fpdf.bidi import BidiParagraph
from fpdf.enums import TextDirection

from sitr.report.typography import CLOSE, OPEN

ISOLATE = re.compile(f"{OPEN}([^{CLOSE}]*){CLOSE}")
_ARABIC = re.compile("[\u0600-\u06ff\ufdfc]")
_PLACEHOLDER = "\ufffc"
# fpdf2 recurses once for each neutral character, so it is given a long text a window at a time.
_STEP, _CONTEXT = 240, 120


def levels(text: str, rtl: bool) -> list[int]:
    """One for each character but OPEN and CLOSE. An odd level runs right to left."""
    outer, pieces = ISOLATE.sub(_PLACEHOLDER, text), iter(ISOLATE.findall(text))
    found = []
    for character, level in zip(outer, _resolved(outer, rtl), strict=True):
        if character == _PLACEHOLDER:
            piece = next(pieces)
            inner_rtl = _starts_rtl(piece)
            raised = level + 1 + ((level + 1) % 2 != inner_rtl) - inner_rtl
            found += [raised + inner for inner in _resolved(piece, inner_rtl)]
        else:
            found.append(level)
    return found


def _starts_rtl(text: str) -> bool:
    classes = map(unicodedata.bidirectional, text)
    return next((kind for kind in classes if kind in ("L", "R", "AL")), "L") != "L"


def _resolved(text: str, rtl: bool) -> Iterator[int]:
    if not rtl and not _ARABIC.search(text):
        yield from [0] * len(text)
        return
    direction = TextDirection.RTL if rtl else TextDirection.LTR
    for start in range(0, len(text), _STEP):
        before = min(start, _CONTEXT)
        window = text[start - before : start + _STEP + _CONTEXT]
        characters = BidiParagraph(window, direction, preserve_bn_chars=True).get_characters()
        yield from (character.embedding_level for character in characters[before:][:_STEP])

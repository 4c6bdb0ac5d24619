"""Breaking a paragraph into lines, each a row of runs in the order in which they are seen.

fpdf2's own line breaker shapes the line again for each character, and orders only two levels of
direction, which is too few for an Arabic name inside an English phrase inside an Arabic sentence.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

from sitr.report.pdf.direction import ISOLATE, levels
from sitr.report.typography import CLOSE, OPEN, code_point, unmarked

_UNBROKEN_SPACE = "\u00a0"
_PART = re.compile("[^_/\u00a0-]*[_/\u00a0-]+|[^_/\u00a0-]+")


class TextRun(NamedTuple):
    text: str
    rtl: bool
    ems: float


def font_file(bold: bool) -> Path:
    return Path(__file__).with_name("fonts") / ("bold.ttf" if bold else "regular.ttf")


@cache
def _font(bold: bool) -> hb.Font:
    return hb.Font(hb.Face(font_file(bold).read_bytes()))


@cache
def _drawable() -> frozenset[str]:
    return frozenset(map(chr, _font(False).face.unicodes)) | {OPEN, CLOSE}


def printable(text: str) -> str:
    """A character that the font lacks becomes its plain equivalent, or else its code."""
    if _drawable().issuperset(text):
        return text

    def drawn(character: str) -> str:
        forms = character, unicodedata.normalize("NFKC", character)
        return next(filter(_drawable().issuperset, forms), code_point(character))

    return "".join(map(drawn, unicodedata.normalize("NFC", text)))


class Typesetter:
    """One for each document, so that the text that it remembers goes with it."""

    def __init__(self, rtl: bool) -> None:
        self._rtl = rtl
        self._ems = cache(_ems)
        self.lines = cache(self._lines)

    def _lines(self, text: str, bold: bool, most_ems: float) -> list[list[TextRun]]:
        glued = ISOLATE.sub(lambda found: found[0].replace(" ", _UNBROKEN_SPACE), text)
        marked = printable(glued)
        letters, depths = unmarked(marked), levels(marked, self._rtl)

        def runs(start: int, end: int) -> Iterator[tuple[int, TextRun]]:
            for level, same in groupby(depths[start:end]):
                stop, rtl = start + len(list(same)), level % 2 == 1
                part = letters[start:stop].replace(_UNBROKEN_SPACE, " ")
                yield level, TextRun(part, rtl, self._ems(part, rtl, bold))
                start = stop

        def width(start: int, end: int) -> float:
            return sum(run.ems for _, run in runs(start, end))

        def pieces() -> Iterator[tuple[int, int]]:
            """Words; of one too long for a line, its parts; and failing that, its letters."""
            for word in re.finditer("[^ ]+", letters):
                if width(*word.span()) <= most_ems:
                    yield word.span()
                    continue
                for part in _PART.finditer(letters, *word.span()):
                    if width(*part.span()) <= most_ems:
                        yield part.span()
                    else:
                        yield from ((at, at + 1) for at in range(*part.span()))

        spans: list[tuple[int, int]] = []
        used = 0.0
        for start, end in pieces():
            if spans and (longer := used + width(spans[-1][1], end)) <= most_ems:
                spans[-1], used = (spans[-1][0], end), longer
            else:
                spans.append((start, end))
                used = width(start, end)
        ends = [start + len(letters[start:end].rstrip() or " ") for start, end in spans]
        return [
            _left_to_right(list(runs(start, end)))
            for (start, _), end in zip(spans, ends, strict=True)
        ]


def _ems(text: str, rtl: bool, bold: bool) -> float:
    buffer, font = hb.Buffer(), _font(bold)
    buffer.add_str(text)
    buffer.guess_segment_properties()
    buffer.direction = "rtl" if rtl else "ltr"
    hb.shape(font, buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)


def _left_to_right(runs: list[tuple[int, TextRun]]) -> list[TextRun]:
    """Rule L2 of the Unicode bidirectional algorithm."""
    for floor in range(max(level for level, _ in runs), 0, -1):
        stretches = groupby(runs, key=lambda run: run[0] >= floor)
        runs = [run for deep, same in stretches for run in list(same)[:: -1 if deep else 1]]
    return [run for _, run in runs]

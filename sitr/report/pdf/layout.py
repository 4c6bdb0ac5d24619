"""Placing a document's blocks on A4 pages, in points. `x` runs from the side where lines start."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitr.report.blocks import (
    Block,
    Bullets,
    Cell,
    Notice,
    Paragraph,
    ReportDocument,
    Style,
    TableBlock,
    Tiles,
)
from sitr.report.charts import Chart, Histogram, legend
from sitr.report.pdf.typesetting import TextRun, Typesetter
from sitr.report.typography import isolated, percent

PAGE_WIDTH, PAGE_HEIGHT, MARGIN = 595.28, 841.89, 48.0
WIDTH, HEIGHT = PAGE_WIDTH - 2 * MARGIN, PAGE_HEIGHT - 2 * MARGIN - 8
_PADDING = 5.0
_LETTERS_A_LINE = 100
_INK, _BRAND, _GREY = "#1c2528", "#0f4f49", "#55636a"
_RULE, _TINT, _HEAD = "#d9e0e1", "#f1f5f5", "#e6f0ee"
_TONES = {
    "plain": (_TINT, "#8a999e"),
    "warning": ("#fdf5e7", "#c9803a"),
    "danger": ("#fcebe9", "#b3362b"),
}
_SPACE_ABOVE = {"heading": 16, "subheading": 10}


class TextStyle(NamedTuple):
    size: float
    bold: bool = False
    colour: str = _INK


_LOOKS: dict[Style, TextStyle] = {
    "title": TextStyle(22, True, _BRAND),
    "heading": TextStyle(13.5, True, _BRAND),
    "subheading": TextStyle(10.5, True),
    "figure": TextStyle(19, True, _BRAND),
    "body": TextStyle(9.5),
    "strong": TextStyle(9, True),
    "small": TextStyle(8.5),
    "note": TextStyle(8.5, colour=_GREY),
}


class TextLine(NamedTuple):
    x: float
    y: float
    height: float
    runs: Sequence[TextRun]
    look: TextStyle


class Box(NamedTuple):
    x: float
    y: float
    height: float
    width: float
    colour: str


Mark = TextLine | Box


class Strip(NamedTuple):
    """Marks that stay on one page if they can, with `y` from the strip's own top."""

    marks: Sequence[Mark]
    height: float
    above: float = 0
    with_next: bool = False
    # The table's header, to repeat if this strip starts a page.
    header: "Strip | None" = None
    bookmark: str = ""


class Layout:
    def __init__(self, document: ReportDocument, type_scale: float = 1) -> None:
        self._looks = {
            style: look._replace(size=look.size * type_scale) for style, look in _LOOKS.items()
        }
        self._language = document.language
        rtl = document.language == "ar"
        self._typesetter = Typesetter(rtl)
        self._leading = 1.6 if rtl else 1.42

    def _lines(self, cell: Cell, x: float, y: float, width: float) -> tuple[list[Mark], float]:
        """The marks, and the `y` below them."""
        marks: list[Mark] = []
        for index, (text, style) in enumerate(cell):
            look = self._looks[style]
            height = look.size * (1.4 if look.size > 15 else self._leading)
            y += 1.5 * bool(index)
            for runs in self._typesetter.lines(text, look.bold, width / look.size):
                marks.append(TextLine(x, y, height, runs, look))
                y += height
        return marks, y

    def _width_of_note(self, text: str) -> float:
        look = self._looks["note"]
        [runs] = self._typesetter.lines(text, look.bold, WIDTH)
        return look.size * sum(run.ems for run in runs)

    def footer(self, text: str, page_number: str) -> list[Mark]:
        top, width = HEIGHT + 16, self._width_of_note(page_number)
        return [
            *self._lines([Paragraph(text, "note")], 0, top, WIDTH)[0],
            *self._lines([Paragraph(page_number, "note")], WIDTH - width, top, WIDTH)[0],
        ]

    def strips(self, blocks: Iterable[Block]) -> Iterator[Strip]:
        introduces = False
        for block in blocks:
            match block:
                case Paragraph():
                    heads = block.style in _SPACE_ABOVE
                    yield Strip(
                        *self._lines([block], 0, 0, WIDTH),
                        above=_SPACE_ABOVE.get(block.style, 3),
                        with_next=heads or introduces,
                        bookmark=block.text if block.style in ("title", "heading") else "",
                    )
                case TableBlock():
                    yield from self._table(block)
                case Bullets():
                    yield from map(self._bullet, block.items)
                case Tiles():
                    yield self._tiles(block)
                case Notice():
                    yield self._notice(block)
                case Chart():
                    yield self._chart(block)
                case Histogram():
                    yield self._histogram(block)
            introduces = isinstance(block, Paragraph) and block.style == "heading"

    def _cells(self, cells: Sequence[Cell], shares: Sequence[float]) -> tuple[list[Mark], float]:
        marks, x, bottom = [], 0.0, 0.0
        for cell, share in zip(cells, shares, strict=True):
            lines, end = self._lines(cell, x + _PADDING, 3, share * WIDTH - 2 * _PADDING)
            marks += lines
            x, bottom = x + share * WIDTH, max(bottom, end)
        return marks, bottom + 3

    def _table(self, table: TableBlock) -> Iterator[Strip]:
        header = None
        if table.headers:
            titles = [[Paragraph(text, "strong")] for text in table.headers]
            marks, height = self._cells(titles, table.shares)
            header = Strip([Box(0, 0, height, WIDTH, _HEAD), *marks], height, 8, with_next=True)
            yield header
        for index, row in enumerate(table.rows):
            marks, height = self._cells(row, table.shares)
            rule = Box(0, height - 0.5, 0.5, WIDTH, _RULE)
            # Neither the first row nor the last is left alone on a page.
            tied = index in (0, len(table.rows) - 2) and index < len(table.rows) - 1 and height < 40
            yield Strip([*marks, rule], height, 0 if header or index else 7, tied, header)

    def _bullet(self, text: str) -> Strip:
        dot, _ = self._lines([Paragraph("•")], 2, 0, 12)
        marks, height = self._lines([Paragraph(text)], 14, 0, WIDTH - 14)
        return Strip(dot + marks, height, 4)

    def _tiles(self, tiles: Tiles) -> Strip:
        step = (WIDTH + 8) / len(tiles.cells)
        placed = [self._lines(c, n * step + 9, 6, step - 26) for n, c in enumerate(tiles.cells)]
        height = max(bottom for _, bottom in placed) + 8
        boxes = [Box(n * step, 0, height, step - 8, _TINT) for n in range(len(placed))]
        return Strip([*boxes, *(mark for marks, _ in placed for mark in marks)], height + 4, 6)

    def _notice(self, notice: Notice) -> Strip:
        marks, bottom = self._lines(notice.paragraphs, 12, 6, WIDTH - 22)
        height, (fill, edge) = bottom + 6, _TONES[notice.tone]
        boxes = Box(0, 0, height, WIDTH, fill), Box(0, 0, height, 2.5, edge)
        return Strip([*boxes, *marks], height, 8)

    def _chart(self, chart: Chart) -> Strip:
        marks, y = self._lines([Paragraph(chart.title, "strong")], 0, 0, WIDTH)
        start, length = (share * WIDTH for share in chart.track)
        for label, bars in chart.rows:
            lines, y = self._lines([Paragraph(label, "small")], 0, y + 3, WIDTH)
            marks += lines
            for bar in bars:
                value = Paragraph(isolated(percent(bar.share)), "small")
                marks += [
                    *self._lines([Paragraph(bar.caption, "note")], 0, y, WIDTH)[0],
                    Box(start, y + 2, 8.5, length, _TINT),
                    Box(start, y + 2, 8.5, length * bar.share, bar.colour),
                    *self._lines([value], start + length + 8, y, WIDTH)[0],
                ]
                y += 13
        return Strip(marks, y + 2, 10)

    def _histogram(self, chart: Histogram) -> Strip:
        marks, y = self._lines([Paragraph(chart.title, "strong")], 0, 0, WIDTH)
        notes = [(0.0, y, f"{chart.top:,}")]
        for x, word, colour in legend(self._language):
            marks.append(Box(x * WIDTH, y + 3, 7, 7, colour))
            notes.append((x * WIDTH + 11, y, word))
        top, height = y + 15, 75
        marks += [Box(0, top - 0.5, 0.5, WIDTH, _RULE), Box(0, top + height, 0.5, WIDTH, _RULE)]
        for x, width, share, colour in chart.columns():
            marks.append(
                Box(x * WIDTH, top + height * (1 - share), height * share, width * WIDTH, colour)
            )
        for x, name in chart.ticks(_LETTERS_A_LINE):
            width = self._width_of_note(name)
            notes.append(
                (min(max(x * WIDTH - width / 2, 0), WIDTH - width), top + height + 2, name)
            )
        for x, y, text in notes:
            marks += self._lines([Paragraph(text, "note")], x, y, WIDTH)[0]
        return Strip(marks, top + height + 20, 8)

"""Filling pages with strips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sitr.report.blocks import ReportDocument
from sitr.report.pdf.layout import HEIGHT, Layout, Mark, Strip

# A taller strip, such as the row of a very long header, runs on over several pages.
_TALLEST_UNBROKEN = HEIGHT / 2


@dataclass
class Page:
    marks: list[Mark] = field(default_factory=list)
    bookmarks: list[tuple[str, float]] = field(default_factory=list)
    used: float = 0

    def add(self, strip: Strip) -> None:
        top = self.used + strip.above if self.marks else 0
        self.marks += [mark._replace(y=mark.y + top) for mark in strip.marks]
        self.bookmarks += [(strip.bookmark, top)] * bool(strip.bookmark)
        self.used = top + strip.height


def paginated(document: ReportDocument) -> list[Page]:
    layout = Layout(document)
    pages = [*_first_page(document), *_filled(list(layout.strips(document.details)))]
    for number, page in enumerate(pages, 1):
        count = document.page_number.format(number=number, pages=len(pages))
        page.marks += layout.footer(document.footer, count)
    return pages


def _first_page(document: ReportDocument) -> list[Page]:
    """In smaller type if that is what it takes to stay one page."""
    for scale in (1, 0.92, 0.84, 0.76):
        pages = list(_filled(list(Layout(document, scale).strips(document.first_page))))
        if len(pages) == 1:
            break
    return pages


def _filled(strips: Sequence[Strip]) -> Iterator[Page]:
    page = Page()
    for index, strip in enumerate(strips):
        rest: Strip | None = strip
        needed = _room_needed(strips, index)
        while rest:
            if page.marks and page.used + needed > HEIGHT:
                yield page
                page = Page()
                if strip.header:
                    page.add(strip.header)
            part, rest = _cut(rest, HEIGHT - page.used - rest.above)
            page.add(part)
            needed = HEIGHT
    yield page


def _room_needed(strips: Sequence[Strip], index: int) -> float:
    strip = strips[index]
    room = strip.above + (strip.height if strip.height <= _TALLEST_UNBROKEN else 60)
    tied = strip.with_next and index + 1 < len(strips)
    return room + _room_needed(strips, index + 1) if tied else room


def _cut(strip: Strip, room: float) -> tuple[Strip, Strip | None]:
    over = [mark for mark in strip.marks if mark.y + mark.height > room + 0.01]
    if not over:
        return strip, None
    fitting = [mark for mark in strip.marks if mark.y + mark.height <= room + 0.01]
    top = min(mark.y for mark in over)
    moved = [mark._replace(y=mark.y - top + 3) for mark in over]
    return strip._replace(marks=fitting, height=room), Strip(moved, strip.height - top + 3)

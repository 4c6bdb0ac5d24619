"""Drawing laid-out pages with fpdf2, mirrored for Arabic."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from fpdf import FPDF
from fpdf.enums import TextDirection
from fpdf.line_break import Fragment

from sitr.report.blocks import ReportDocument
from sitr.report.pdf.layout import MARGIN, PAGE_HEIGHT, PAGE_WIDTH, WIDTH, TextLine
from sitr.report.pdf.pages import paginated
from sitr.report.pdf.typesetting import font_file


class _Canvas(FPDF):
    def _preload_bidirectional_text(self, text: str, *_: Any, **__: Any) -> Sequence[Fragment]:
        """Shape a run whole. fpdf2 would cut it at each vowel mark, which unjoins the letters."""
        state = self._get_current_graphics_state()
        state.text_shaping = {**(self.text_shaping or {}), "fragment_direction": TextDirection.RTL}
        return [Fragment(text, state, self.k)]


def painted(document: ReportDocument, made_at: datetime) -> bytes:
    pdf = _Canvas(unit="pt", format=(PAGE_WIDTH, PAGE_HEIGHT))
    # Otherwise a header such as {nb} would become the number of pages.
    pdf.alias_nb_pages("")
    pdf.set_auto_page_break(False)
    pdf.c_margin = 0
    pdf.set_title(document.title)
    pdf.set_creator("Sitr")
    pdf.set_lang(document.language)
    pdf.set_creation_date(made_at)
    pdf.add_font("report", "", font_file(bold=False))
    pdf.add_font("report", "B", font_file(bold=True))
    mirrored = document.language == "ar"
    for page in paginated(document):
        pdf.add_page()
        for name, y in page.bookmarks:
            pdf.set_y(MARGIN + y)
            pdf.start_section(name)
        for mark in page.marks:
            if isinstance(mark, TextLine):
                _write(pdf, mark, mirrored)
            elif mark.width:
                pdf.set_fill_color(mark.colour)
                left = _left(mark.x, mark.width, mirrored)
                pdf.rect(left, MARGIN + mark.y, mark.width, mark.height, "F")
    return bytes(pdf.output())


def _left(x: float, width: float, mirrored: bool) -> float:
    return MARGIN + (WIDTH - x - width if mirrored else x)


def _write(pdf: FPDF, line: TextLine, mirrored: bool) -> None:
    size, bold, colour = line.look
    pdf.set_font("report", "B" if bold else "", size)
    pdf.set_text_color(colour)
    x, top = _left(line.x, size * sum(run.ems for run in line.runs), mirrored), MARGIN + line.y
    for run in line.runs:
        if run.rtl:
            pdf.set_text_shaping(True, direction="rtl", script="arab")
            pdf.set_xy(x, top)
            pdf.cell(size * run.ems, line.height, run.text)
            pdf.set_text_shaping(False)
        else:
            # The baseline that `cell` uses.
            pdf.text(x, top + line.height / 2 + 0.3 * size, run.text)
        x += size * run.ems

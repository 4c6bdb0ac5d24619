"""A document as one HTML file, with no script and nothing to fetch."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from sitr.language import Language
from sitr.report.blocks import Block, Bullets, Notice, Paragraph, ReportDocument, TableBlock, Tiles
from sitr.report.charts import Chart, Histogram, svg
from sitr.report.typography import html_text

_HEADINGS = {"title": "h1", "heading": "h2", "subheading": "h3"}


def web_page(document: ReportDocument) -> str:
    language = document.language
    style = files("sitr.report").joinpath("web_page.css").read_text(encoding="utf-8")
    return f"""<!DOCTYPE html>
<html lang="{language}" dir="{"rtl" if language == "ar" else "ltr"}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(document.title)}</title>
<style>
{style}</style>
</head>
<body>
<main>
<section class="first">
{html_of(document.first_page, language)}
</section>
<section>
{html_of(document.details, language)}
</section>
</main>
<footer class="note">{html_text(document.footer)}</footer>
</body>
</html>
"""


def html_of(blocks: Iterable[Block], language: Language) -> str:
    return "\n".join(_block(block, language) for block in blocks)


def _block(block: Block, language: Language) -> str:
    match block:
        case Paragraph():
            return _paragraphs([block])
        case TableBlock():
            return _table(block)
        case Bullets():
            return f"<ul>{''.join(f'<li>{html_text(item)}</li>' for item in block.items)}</ul>"
        case Tiles():
            tiles = "".join(f"<div>{_paragraphs(cell)}</div>" for cell in block.cells)
            return f'<div class="tiles">{tiles}</div>'
        case Notice():
            return f'<aside class="{block.tone}">{_paragraphs(block.paragraphs)}</aside>'
        case Chart() | Histogram():
            caption = f"<figcaption>{html_text(block.title)}</figcaption>"
            return f"<figure>{caption}{svg(block, language)}</figure>"


def _paragraphs(paragraphs: Iterable[Paragraph]) -> str:
    return "".join(
        f"<{tag}>{html_text(text)}</{tag}>"
        if (tag := _HEADINGS.get(style))
        else f'<p class="{style}">{html_text(text)}</p>'
        for text, style in paragraphs
    )


def _table(table: TableBlock) -> str:
    widths = "".join(f'<col style="width:{share:.0%}">' for share in table.shares)
    headers = "".join(f'<th scope="col">{html_text(text)}</th>' for text in table.headers)
    head = f"<thead><tr>{headers}</tr></thead>" if headers else ""
    rows = "\n".join(
        f'<tr><th scope="row">{_paragraphs(first)}</th>'
        + "".join(f"<td>{_paragraphs(cell)}</td>" for cell in rest)
        + "</tr>"
        for first, *rest in table.rows
    )
    # Cells of several paragraphs say what they are, so a narrow window can put one under another.
    stacks = ' class="stacks"' * any(len(cell) > 1 for row in table.rows for cell in row)
    return f"<table{stacks}><colgroup>{widths}</colgroup>{head}<tbody>\n{rows}\n</tbody></table>"

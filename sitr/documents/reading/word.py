"""Paragraphs of a DOCX file, as it reads with its tracked changes accepted."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import docx
from docx.oxml.ns import qn

from sitr.documents.reading.limits import MOST_UNZIPPED_BYTES, too_large
from sitr.errors import InputError
from sitr.language import Text

_MARKS = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_LEFT_OUT = (qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), _FALLBACK)
_SIZE = Text("{size} MiB when unpacked", "{size} ميبيبايت بعد فك الضغط")
_DAMAGED = Text(
    "{name} is damaged, or is not a Word document. Open it and save it again as DOCX.",
    "{name} تالف أو ليس مستند Word. افتحه واحفظه من جديد بصيغة DOCX.",
)


def word_paragraphs(content: bytes, name: str) -> list[str]:
    try:
        with ZipFile(BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNZIPPED_BYTES:
                raise too_large(name, _SIZE.fill(size=MOST_UNZIPPED_BYTES // 2**20))
        return list(_paragraphs(docx.Document(BytesIO(content)).element.body))
    except InputError:
        raise
    # A damaged file fails in the ways of zipfile, lxml and python-docx.
    except Exception as error:
        raise InputError(_DAMAGED.fill(name=name)) from error


def _paragraphs(element: Any) -> Iterator[str]:
    """python-docx's own list leaves out tables, content controls and tracked insertions."""
    for child in element:
        if child.tag == qn("w:p"):
            is_item = child.xpath("w:pPr/w:numPr | w:pPr/w:pStyle[starts-with(@w:val, 'List')]")
            yield ("• " if is_item else "") + _text(child)
        elif child.tag == qn("w:tr"):
            cells = [list(_paragraphs(cell)) for cell in child]
            if all(len(cell) <= 1 for cell in cells):
                yield " | ".join(text for cell in cells for text in cell if text)
            else:
                yield from (text for cell in cells for text in cell)
        elif child.tag not in _LEFT_OUT:
            yield from _paragraphs(child)


def _text(element: Any) -> str:
    if element.tag == qn("w:t"):
        return element.text or ""
    if element.tag in _LEFT_OUT or element.find(f"{qn('w:rPr')}/{qn('w:vanish')}") is not None:
        return ""
    end = " " if element.tag == qn("w:p") else _MARKS.get(element.tag, "")
    return "".join(map(_text, element)) + end

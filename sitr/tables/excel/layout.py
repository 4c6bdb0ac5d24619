"""What a sheet says beside its values, which openpyxl does not give when it streams them."""

import io
import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHEET_MAIN_NS
from openpyxl.xml.functions import iterparse

_ROW, _COLUMN, _MERGE, _FORMULA, _VALUE = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "col", "mergeCell", "f", "v")
)
# Most sheets have none of this, and are spared a second reading. A null is the mark of UTF-16.
_OF_NOTE = (b"hidden", b"mergeCell", b"<f", b":f", b"\0", rb"ht=.[0.]", rb"width=.[0.]")
_LAST_COLUMN = 16_384
# A row's height in points, or a column's width in characters, at which nothing of it shows.
_SLIVER = 0.8


@dataclass
class SheetLayout:
    """Rows and columns are counted from 1."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged: list[CellRange] = field(default_factory=list)
    # The row and the column of each formula that has no saved result.
    uncalculated: list[tuple[int, int]] = field(default_factory=list)


def layout_of(sheet: bytes, recalculates: bool) -> SheetLayout:
    """Libraries that cannot calculate save no result, or save 0 and ask Excel to recalculate."""
    layout, line, zeros, has_results = SheetLayout(), 0, [], False
    if not any(re.search(mark, sheet) for mark in _OF_NOTE):
        return layout
    for _, element in iterparse(io.BytesIO(sheet)):
        if element.tag == _ROW:
            line, column = int(float(element.get("r", line + 1))), 0
            if _is_hidden(element, "ht"):
                layout.hidden_rows.add(line)
            for cell in element if element.find(f"*/{_FORMULA}") is not None else ():
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
                if cell.find(_FORMULA) is None:
                    continue
                result = cell.findtext(_VALUE)
                if result is None or (not result and cell.get("t") != "str"):
                    layout.uncalculated.append((line, column))
                elif result == "0":
                    zeros.append((line, column))
                else:
                    has_results = True
            element.clear()
        elif element.tag == _COLUMN and _is_hidden(element, "width"):
            last = min(int(element.get("max")), _LAST_COLUMN)
            layout.hidden_columns.update(range(int(element.get("min")), last + 1))
        elif element.tag == _MERGE:
            layout.merged.append(CellRange(element.get("ref")))
    if recalculates and not has_results:
        layout.uncalculated += zeros
    return layout


def _is_hidden(element: Element, size: str) -> bool:
    """A filter and a folded outline also set `hidden`."""
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) < _SLIVER

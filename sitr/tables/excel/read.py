"""The table on a sheet, as Excel shows it."""

from collections.abc import Iterable, Iterator
from datetime import date, time

import polars as pl
from openpyxl.utils.cell import get_column_letter
from openpyxl.worksheet.cell_range import CellRange

from sitr.language import Text, joined
from sitr.tables.excel.layout import SheetLayout
from sitr.tables.excel.values import as_shown, is_hijri
from sitr.tables.excel.workbook import Workbook
from sitr.tables.limits import require_shape
from sitr.tables.questions import ReadingQuestion, about_hidden, skip_column, some_of
from sitr.tables.remarks import Remarks
from sitr.tables.rows.records import under_header
from sitr.tables.types import TEXT, ColumnType

# A cell's text, and the type of its value. Rows are kept under their numbers, unless empty.
Cell = tuple[str, type[pl.DataType]]
Grid = dict[int, list[Cell]]

_BLANK: Cell = ("", pl.Null)
# It passes for a number until it is known whether the table holds it.
_UNCALCULATED: Cell = ("0", pl.Unknown)
# Each with the type that it can also hold.
_WIDER = ((pl.Float64, pl.Int64), (pl.Datetime, pl.Date))

_HIDDEN = Text(
    "The sheet {sheet} of {name} has {what}. Should what is hidden be part of the release?",
    "في الورقة {sheet} من {name} {what}. هل يدخل المخفي في الإصدار؟",
)
_HIDDEN_ROWS = Text(
    "{count:,} hidden or filtered row(s) ({places})",
    "{count:,} من الصفوف المخفية أو المصفّاة ({places})",
)
_HIDDEN_COLUMNS = Text(
    "{count:,} hidden column(s) ({places})", "{count:,} من الأعمدة المخفية ({places})"
)
_NEVER_CALCULATED = Text(
    "The formulas in the column {column} of {name} were never calculated (row {line}), so they "
    "have no values. Open it in Excel and save it, which calculates them.",
    "الصيغ في العمود {column} من {name} لم تُحسب قط (الصف {line})، فليس لها قيم. افتح الملف في "
    "Excel واحفظه لتُحسب.",
)


def sheet_batches(content: bytes, name: str, remarks: Remarks) -> Iterator[pl.DataFrame]:
    book = Workbook(content, name)
    remarks.sheet = title = book.choose(remarks.options.sheet)
    remarks.other_sheets = [other for other in book.sheets if other != title]
    layout = book.layout(title)
    grid = _shown(_grid(book.rows(title), layout, name), layout, name, remarks)
    records = ((line, [text for text, _ in cells]) for line, cells in grid.items())
    batches = list(under_header(records, name, remarks))
    if batches:
        names = batches[0].rows.columns
        _require_results(grid, names, name, remarks)
        rows = [grid[line] for batch in batches for line in batch.lines]
        remarks.types = dict(zip(names, map(_type_of, zip(*rows, strict=True)), strict=False))
    return (batch.rows for batch in batches)


def _grid(rows: list[list[tuple[object, str]]], layout: SheetLayout, name: str) -> Grid:
    """A sheet's cells cannot slip sideways, so rows of any length are simply filled out."""
    grid = {line: [_cell(*cell) for cell in row] for line, row in enumerate(rows, start=1) if row}
    width = max([0, *map(len, grid.values()), *(column for _, column in layout.uncalculated)])
    require_shape(name, width)
    for cells in grid.values():
        cells.extend([_BLANK] * (width - len(cells)))
    for line, column in layout.uncalculated:
        grid.setdefault(line, [_BLANK] * width)[column - 1] = _UNCALCULATED
    for area in layout.merged:
        if area.min_row in grid and area.min_col <= width:
            _fill_down(grid, area, len(rows))
    return dict(sorted(grid.items()))


def _cell(value: object, number_format: str) -> Cell:
    text = as_shown(value, number_format)
    if not text:
        return _BLANK
    if isinstance(value, bool):
        return text, pl.Boolean
    if isinstance(value, int | float):
        digits = text.removeprefix("-")
        if digits.isdigit() and (len(digits) > 18 or digits != str(int(digits))):
            return text, pl.String
        return text, pl.Int64 if digits.isdigit() else pl.Float64
    if isinstance(value, date) and not is_hijri(number_format):
        return text, pl.Datetime if ":" in text else pl.Date
    return text, pl.Time if isinstance(value, time) else pl.String


def _fill_down(grid: Grid, area: CellRange, last_line: int) -> None:
    """A merged cell belongs to each of its rows, but only to the first of its columns."""
    first = area.min_col - 1
    cell = grid[area.min_row][first]
    for line in range(area.min_row, min(area.max_row, last_line) + 1):
        if cells := grid.get(line):
            covered = len(cells[first : area.max_col])
            cells[first : area.max_col] = [cell] + [_BLANK] * (covered - 1)


def _shown(grid: Grid, layout: SheetLayout, name: str, remarks: Remarks) -> Grid:
    """What is hidden is released only if the user says so. If it is empty, she is not asked."""
    options, width = remarks.options, len(next(iter(grid.values()), ()))
    if options.hidden == "include" or options.released:
        return grid
    lines = [line for line in grid if line in layout.hidden_rows and _has_text(grid[line])]
    columns = [
        position
        for position in range(width)
        if position + 1 in layout.hidden_columns and _has_text(r[position] for r in grid.values())
    ]
    letters = [get_column_letter(position + 1) for position in columns]
    if options.hidden is None and (lines or columns):
        found = (_HIDDEN_ROWS, lines), (_HIDDEN_COLUMNS, letters)
        parts = [what.fill(count=len(at), places=some_of(at)) for what, at in found if at]
        what = Text(joined(parts, " and ").en, joined(parts, " و").ar)
        text = _HIDDEN.fill(sheet=remarks.sheet, name=name, what=what)
        raise ReadingQuestion(text, about_hidden(bool(lines), bool(columns)))
    remarks.hidden_lines += lines
    remarks.skipped_columns += letters
    shown = [position for position in range(width) if position not in columns]
    return {
        line: [cells[position] for position in shown] if columns else cells
        for line, cells in grid.items()
        if line not in layout.hidden_rows
    }


def _has_text(cells: Iterable[Cell]) -> bool:
    return any(text.strip() for text, _ in cells)


def _require_results(grid: Grid, names: list[str], name: str, remarks: Remarks) -> None:
    left_out = {*remarks.heading_lines, *remarks.total_lines}
    for line, cells in grid.items():
        for column, cell in zip(names, cells, strict=False):
            wanted = cell is _UNCALCULATED and column not in remarks.options.skip_columns
            if wanted and line not in left_out:
                text = _NEVER_CALCULATED.fill(column=column, name=name, line=line)
                raise ReadingQuestion(text, [skip_column(column)])


def _type_of(cells: Iterable[Cell]) -> ColumnType:
    found = {dtype for _, dtype in cells} - {pl.Null, pl.Unknown}
    typed = found - {pl.String}
    for wide, narrow in _WIDER:
        if wide in typed:
            typed.discard(narrow)
    if len(typed) != 1:
        return TEXT if found else ColumnType(pl.Null())
    return ColumnType(typed.pop()(), mixed=pl.String in found)

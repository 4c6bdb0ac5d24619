"""Writing a table as a workbook."""

import io
import re
from datetime import datetime
from pathlib import Path

import polars as pl
import xlsxwriter

from sitr.errors import InputError

_MOST_ROWS = 1_048_575
_LONGEST_CELL = 32_767
# Written as a number only if Excel will show the same digits: no leading zero, no exponent.
_PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,8}|-?(0|[1-9]\d{0,8})\.\d{0,3}[1-9]")


def require_rows(rows: int) -> None:
    if rows > _MOST_ROWS:
        raise InputError(
            f"A sheet holds at most {_MOST_ROWS:,} rows. Write CSV or Parquet instead."
        )


def write_workbook(table: pl.DataFrame, path: Path) -> None:
    """No cell is ever written as a formula or a link."""
    require_rows(table.height)
    for cells in table:
        if (cells.str.len_chars() > _LONGEST_CELL).any():
            raise InputError(f"{cells.name} has a cell too long for Excel. Write CSV instead.")
    # Through memory, so that no cell passes through the shared temporary folder.
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # A fixed date, so that the same input, plan and key give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet()
        for position, name in enumerate(table.columns):
            sheet.write_string(0, position, name)
        for line, row in enumerate(table.iter_rows(), start=1):
            for position, cell in enumerate(row):
                if cell.isascii() and _PLAIN_NUMBER.fullmatch(cell):
                    sheet.write_number(line, position, float(cell))
                elif cell or not position:
                    sheet.write_string(line, position, cell)
    path.write_bytes(content.getvalue())

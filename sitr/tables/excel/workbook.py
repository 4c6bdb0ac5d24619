"""Reading the sheets of a workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
import polars as pl
from openpyxl.utils.escape import unescape

from sitr.errors import InputError
from sitr.tables.header import Record
from sitr.tables.limits import MOST_UNZIPPED_BYTES, require_shape, require_size

_SIZED_ROWS = 30
_CURE = "Open it in Excel and save it again as .xlsx, without a password, or as CSV."


class Workbook:
    def __init__(self, content: bytes, name: str) -> None:
        self._name = name
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                size = sum(member.file_size for member in archive.infolist())
            require_size(name, size, MOST_UNZIPPED_BYTES, " unzipped")
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        except InputError:
            raise
        # A damaged archive fails in the ways of zipfile, of the XML parser and of openpyxl.
        except Exception as error:
            raise InputError(f"{name} is not a workbook that Sitr can read. {_CURE}") from error
        shown_first = sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        self._sheets: dict[str, Any] = {sheet.title: sheet for sheet in shown_first}

    @property
    def sheets(self) -> list[str]:
        return list(self._sheets)

    def choose(self, wanted: str | None) -> str:
        """The sheet of that name, or else the first that is more than a cover note."""
        if wanted is None:
            sizes = {title: self._size(title) for title in self._sheets}
            return next(title for title, size in sizes.items() if 4 * size >= max(sizes.values()))
        for title in self._sheets:
            if title.strip().casefold() == wanted.strip().casefold():
                return title
        raise InputError(
            f"{self._name} has no sheet {wanted!r}. Its sheets are: {', '.join(self._sheets)}."
        )

    def records(self, title: str) -> Iterator[Record]:
        sheet = self._sheets[title]
        # The stated size of a sheet is often wrong, and may be all of Excel's 17 billion cells.
        sheet.reset_dimensions()
        try:
            for line, cells in enumerate(sheet.iter_rows(), start=1):
                filled = len(cells)
                while filled and cells[filled - 1].value is None:
                    filled -= 1
                require_shape(self._name, filled)
                yield line, [_text(cell) for cell in cells[:filled]]
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"The sheet {title} of {self._name} is damaged. {_CURE}") from error

    def _size(self, title: str) -> int:
        """Filled cells in the first rows. A hidden sheet is the last resort."""
        filled = sum(sum(map(bool, row)) for _, row in islice(self.records(title), _SIZED_ROWS))
        return filled if self._sheets[title].sheet_state == "visible" else 0


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        dated_only = value.time() == time() and "h" not in cell.number_format.lower()
        return str(value.date() if dated_only else value.replace(microsecond=0))
    if isinstance(value, int | float) and value == int(value):
        # A format such as 0000000000 is how Excel keeps the zero before a phone number.
        zeros = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return f"{int(value):0{zeros}}"
    return f"{value:.15g}" if isinstance(value, float) else unescape(str(value))


def read_workbook_back(path: Path) -> pl.DataFrame:
    book = Workbook(path.read_bytes(), path.name)
    (_, names), *records = book.records(book.sheets[0])
    rows = [row + [""] * (len(names) - len(row)) for _, row in records]
    return pl.DataFrame(rows, schema=dict.fromkeys(names, pl.String), orient="row")

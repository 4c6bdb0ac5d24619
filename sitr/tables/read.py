"""Reading a table as people save it. Every cell is text, and a blank is ""."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import polars as pl

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.tables.decoding import SAVE_AS_CSV
from sitr.tables.delimited import delimited_records
from sitr.tables.footer import without_footer
from sitr.tables.header import SNIFFED_ROWS, Record, column_names, find_header
from sitr.tables.limits import require_shape, require_size
from sitr.tables.parquet import read_parquet

_BATCH_CELLS = 500_000
_LONGEST_LONE_HEADER_WORDS = 7
# An empty row, or the line of dashes that a database puts under its header.
_RULED = re.compile(r"\s*|[\s=+|]*(?:-{2}|={2})[\s=+|-]{3,}")
_NEEDS_ROWS = "Give a file with a header row and rows of data."


class LongRowError(InputError):
    """A row has more fields than the header. Leaving such rows out is the user's decision."""


@dataclass(frozen=True)
class ReadOptions:
    sheet: str | None = None
    skip_bad_rows: bool = False
    # In a released file every row is a person's, even one of blanks.
    released: bool = False


@dataclass
class Remarks:
    """What was done to get a table out of the file."""

    suffix: str = ".csv"
    sheet: str | None = None
    other_sheets: list[str] = field(default_factory=list)
    skipped_lines: list[int] = field(default_factory=list)
    short_lines: list[int] = field(default_factory=list)
    footer_lines: list[int] = field(default_factory=list)


def read_content(path: Path) -> bytes:
    if path.is_file():
        require_size(path.name, path.stat().st_size)
    return read_bytes(path)


def read_table(path: Path, options: ReadOptions | None = None) -> pl.DataFrame:
    return parse_table(read_content(path), path.name, options)[0]


def parse_table(
    content: bytes, name: str, options: ReadOptions | None = None
) -> tuple[pl.DataFrame, Remarks]:
    """The content, not the file's name, tells the format."""
    options = options or ReadOptions()
    if content.startswith(b"PK\x03\x04"):
        from sitr.tables.workbook import Workbook

        book = Workbook(content, name)
        sheet = book.choose(options.sheet)
        remarks = Remarks(".xlsx", sheet, [title for title in book.sheets if title != sheet])
        return _assembled(_squared(book.records(sheet)), name, options, remarks), remarks
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        return read_parquet(content, name), Remarks(".parquet")
    remarks = Remarks()
    return _assembled(delimited_records(content, name), name, options, remarks), remarks


def _squared(records: Iterator[Record]) -> Iterator[Record]:
    """A sheet's cells cannot slip sideways, so rows of any length are simply filled out."""
    rows = [record for record in records if record[1]]
    width = max((len(row) for _, row in rows), default=0)
    return ((line, row + [""] * (width - len(row))) for line, row in rows)


def _assembled(
    records: Iterator[Record], name: str, options: ReadOptions, remarks: Remarks
) -> pl.DataFrame:
    if not options.released:
        records = (record for record in records if not _RULED.fullmatch("".join(record[1])))
    first = list(islice(records, SNIFFED_ROWS))
    header, body = _split_at_header(first, name)
    names = column_names(header)
    # Some programs end every data row with a separator.
    trailing = all(len(row) == len(header) + 1 and not row[-1].strip() for _, row in body)

    def fitted() -> Iterator[list[str]]:
        data: Iterator[Record] = chain(body, records)
        if not options.released:
            data = without_footer(data, len(names), remarks.footer_lines)
        for line, row in data:
            if trailing and len(row) == len(names) + 1 and not row[-1].strip():
                row.pop()
            if len(row) > len(names):
                if not options.skip_bad_rows:
                    raise _long_row(line, name, len(row), len(names))
                remarks.skipped_lines.append(line)
            elif len(row) < len(names):
                remarks.short_lines.append(line)
                yield row + [""] * (len(names) - len(row))
            # Exports repeat the header on each page.
            elif row != header or len(row) == 1:
                yield row

    rows, schema = fitted(), dict.fromkeys(names, pl.String)
    batches = iter(lambda: list(islice(rows, _BATCH_CELLS // len(names))), [])
    frames = [pl.DataFrame(batch, schema=schema, orient="row") for batch in batches]
    if not frames:
        raise InputError(f"No row of {name} fits its header. {_NEEDS_ROWS}")
    return pl.DataFrame(
        cells
        for cells, title in zip(pl.concat(frames, rechunk=True), header, strict=True)
        if title.strip() or (cells.str.strip_chars() != "").any()
    )


def _split_at_header(first: list[Record], name: str) -> tuple[list[str], list[Record]]:
    if not first:
        raise InputError(f"{name} is empty. {_NEEDS_ROWS}")
    require_shape(name, max(len(row) for _, row in first))
    heading = find_header([row for _, row in first])
    if heading is None:
        raise InputError(
            f"{name} seems to have no header: its first row looks like data. "
            "Add a first row that names the columns."
        )
    header, body = first[heading.start][1], first[heading.stop :]
    if len(header) == 1 and _is_a_sentence(header[0]):
        raise InputError(f"{name} looks like running text, not a table. {SAVE_AS_CSV}")
    if not body:
        raise InputError(f"{name} has a single row, so it is not a table. {_NEEDS_ROWS}")
    return header, body


def _long_row(line: int, name: str, fields: int, width: int) -> LongRowError:
    return LongRowError(
        f"Line {line} of {name} has {fields} fields but the header has {width}, so its cells would "
        "land in the wrong columns. Put quotation marks around the cell that holds a separator, or "
        "leave such rows out: give --skip-bad-rows, or in the chat say “leave those rows out”."
    )


def _is_a_sentence(cell: str) -> bool:
    count = len(cell.split())
    return count > _LONGEST_LONE_HEADER_WORDS or (count > 2 and cell.rstrip()[-1] in ".!")

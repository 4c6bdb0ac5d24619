"""Reading a table as people save it. Every cell is text, and a blank is ""."""

import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import polars as pl

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.tables.decoding import SAVE_AS_CSV
from sitr.tables.delimited import Delimited
from sitr.tables.footer import without_footer
from sitr.tables.header import SNIFFED_ROWS, Record, column_names, find_header
from sitr.tables.limits import require_shape
from sitr.tables.parquet import parquet_batches

_BATCH_CELLS = 500_000
_LONGEST_LONE_HEADER_WORDS = 7
# An empty row, or the line of dashes that a database puts under its header.
_RULED = re.compile(r"\s*|[\s=+|]*(?:-{2}|={2})[\s=+|-]{3,}")
_NEEDS_ROWS = "Give a file with a header row and rows of data."


class LongRowError(InputError):
    """A row has more fields than the header. Leaving such rows out is the user's decision."""


class NoRowsError(InputError):
    """A file without data, which is no fault in one part of a folder."""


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
    # Columns with neither a header nor a value, which are left out.
    unused_columns: list[str] = field(default_factory=list)


def read_table(path: Path, options: ReadOptions | None = None) -> pl.DataFrame:
    return parse_table(read_bytes(path), path.name, options)[0]


def parse_table(
    content: bytes, name: str, options: ReadOptions | None = None
) -> tuple[pl.DataFrame, Remarks]:
    remarks = Remarks()
    batches = read_batches(io.BytesIO(content), name, options or ReadOptions(), remarks)
    return pl.concat(batches, rechunk=True).drop(remarks.unused_columns), remarks


def read_batches(
    file: BinaryIO, name: str, options: ReadOptions, remarks: Remarks
) -> Iterator[pl.DataFrame]:
    """The content, not the file's name, tells the format. `remarks` is whole at the end."""
    start = file.read(4)
    file.seek(max(file.seek(0, io.SEEK_END) - 4, 0))
    if start == b"PK\x03\x04":
        from sitr.tables.excel.workbook import Workbook

        file.seek(0)
        book = Workbook(file.read(), name)
        remarks.suffix, remarks.sheet = ".xlsx", book.choose(options.sheet)
        remarks.other_sheets = [title for title in book.sheets if title != remarks.sheet]
        batches = _assembled(_squared(book.records(remarks.sheet)), name, options, remarks)
    elif start == file.read(4) == b"PAR1":
        remarks.suffix, batches = ".parquet", parquet_batches(file, name)
    else:
        batches = _assembled(Delimited(file, name), name, options, remarks)
    if (first := next(batches, None)) is not None:
        yield from chain([first], batches)
    elif remarks.suffix == ".parquet":
        raise NoRowsError(f"{name} is empty. Give a file with rows of data.")
    else:
        raise NoRowsError(f"No row of {name} fits its header. {_NEEDS_ROWS}")


def _squared(records: Iterator[Record]) -> Iterator[Record]:
    """A sheet's cells cannot slip sideways, so rows of any length are simply filled out."""
    rows = [record for record in records if record[1]]
    width = max((len(row) for _, row in rows), default=0)
    return ((line, row + [""] * (width - len(row))) for line, row in rows)


def _assembled(
    source: Iterable[Record | pl.DataFrame], name: str, options: ReadOptions, remarks: Remarks
) -> Iterator[pl.DataFrame]:
    records = (
        record
        for record in source
        if options.released
        or isinstance(record, pl.DataFrame)
        or not _RULED.fullmatch("".join(record[1]))
    )
    first = [record for record in islice(records, SNIFFED_ROWS) if isinstance(record, tuple)]
    header, body = _split_at_header(first, name)
    names = column_names(header)
    # Some programs end every data row with a separator.
    trailing = all(len(row) == len(header) + 1 and not row[-1].strip() for _, row in body)
    if isinstance(source, Delimited):
        source.expect(len(names) + trailing, partial(_is_plain, header=header))

    def fitted() -> Iterator[list[str] | pl.DataFrame]:
        data: Iterator[Record | pl.DataFrame] = chain(body, records)
        if not options.released:
            data = without_footer(data, len(names), remarks.footer_lines)
        for record in data:
            if isinstance(record, pl.DataFrame):
                yield pl.DataFrame(map(pl.Series.alias, record, names))
                continue
            line, row = record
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

    unused = [name for name, title in zip(names, header, strict=True) if not title.strip()]
    for batch in _batched(fitted(), names):
        unused = [name for name in unused if (batch.get_column(name).str.strip_chars() == "").all()]
        remarks.unused_columns = unused
        yield batch


def _is_plain(rows: pl.DataFrame, header: list[str]) -> bool:
    """Whether no row can be empty, ruled, a repeat of the header, or longer than it."""
    if rows.width > len(header) and (rows.to_series(-1) != "").any():
        return False
    ruled = repeats = rows
    for position, title in enumerate(header):
        ruled = ruled.filter(ruled.to_series(position).str.contains(r"^[\s\x1c-\x1f=+|-]*$"))
        repeats = repeats.filter(repeats.to_series(position) == title)
        if ruled.is_empty() and repeats.is_empty():
            return True
    return False


def _batched(rows: Iterator[list[str] | pl.DataFrame], names: list[str]) -> Iterator[pl.DataFrame]:
    schema = dict.fromkeys(names, pl.String)
    waiting: list[list[str]] = []
    for row in rows:
        if isinstance(row, pl.DataFrame):
            yield pl.concat([pl.DataFrame(waiting, schema=schema, orient="row"), row])
            waiting = []
            continue
        waiting.append(row)
        if len(waiting) * len(names) >= _BATCH_CELLS:
            yield pl.DataFrame(waiting, schema=schema, orient="row")
            waiting = []
    if waiting:
        yield pl.DataFrame(waiting, schema=schema, orient="row")


def _split_at_header(first: list[Record], name: str) -> tuple[list[str], list[Record]]:
    if not first:
        raise NoRowsError(f"{name} is empty. {_NEEDS_ROWS}")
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
        raise NoRowsError(f"{name} has a single row, so it is not a table. {_NEEDS_ROWS}")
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

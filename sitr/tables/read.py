"""Reading a table as people save it. Every cell is text, and a blank is ""."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polars as pl

from sitr.files import read_bytes
from sitr.language import Text
from sitr.tables.header.find import SNIFFED_ROWS, rows_of_labels
from sitr.tables.header.people import require_no_people
from sitr.tables.options import ReadOptions
from sitr.tables.questions import header_at
from sitr.tables.remarks import Remarks
from sitr.tables.rows.delimited import Delimited
from sitr.tables.rows.non_data import NonData
from sitr.tables.rows.outline import settled
from sitr.tables.rows.records import EMPTY, NoRowsError, under_header
from sitr.tables.rows.rounded import RoundedKeys

__all__ = ["ReadOptions", "Remarks", "parse_table", "read_batches", "read_frames", "read_table"]

_NO_ROW_FITS = Text("No row of {name} fits its header.", "لا صف في {name} يوافق عناوينه.")
_NO_COLUMN_LEFT = Text("No column of {name} is left.", "لم يبق من {name} أي عمود.")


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
    remarks.options, start = options, file.read(4)
    file.seek(max(file.seek(0, io.SEEK_END) - 4, 0))
    if start == b"PK\x03\x04":
        from sitr.tables.excel.read import sheet_batches

        file.seek(0)
        remarks.suffix = ".xlsx"
        return _checked(sheet_batches(file.read(), name, remarks), name, remarks)
    if start == file.read(4) == b"PAR1":
        from sitr.tables.parquet import parquet_batches

        remarks.suffix = ".parquet"
        return read_frames(parquet_batches(file, name, remarks), name, remarks)
    batches = under_header(Delimited(file, name), name, remarks)
    return _checked((batch.rows for batch in batches), name, remarks)


def read_frames(
    frames: Iterable[pl.DataFrame], name: str, remarks: Remarks
) -> Iterator[pl.DataFrame]:
    """Of a table whose columns have their names already. Its lines are its rows, from 1."""
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        raise NoRowsError.of(EMPTY, name)
    frames = chain([first], frames)
    if not remarks.options.released:
        frames = _only_data(frames, first, name, remarks)
    return _checked(frames, name, remarks)


def _only_data(
    frames: Iterator[pl.DataFrame], first: pl.DataFrame, name: str, remarks: Remarks
) -> Iterator[pl.DataFrame]:
    sample = [list(row) for row in first.head(SNIFFED_ROWS).iter_rows()]
    labels = rows_of_labels(first.columns, list(enumerate(sample, start=1)), name)
    if remarks.options.header_rows is None:
        require_no_people(first.columns, name, header_at(1, 1))
    non_data, line = NonData(sample[labels:], [first.columns, *sample[:labels]], remarks), 1
    remarks.heading_lines += range(1, labels + 1)
    for frame in frames:
        lines = pl.int_range(line, line + frame.height, eager=True)
        rows, _ = non_data.without(frame[labels:], lines[labels:])
        line, labels = line + frame.height, 0
        if rows.height:
            yield rows


def _checked(
    batches: Iterator[pl.DataFrame], name: str, remarks: Remarks
) -> Iterator[pl.DataFrame]:
    """Without the columns that the user leaves out, and with no key that Excel has rounded."""
    options = remarks.options
    batches = settled(batches, name, options)
    if (first := next(batches, None)) is None:
        raise NoRowsError.of(_NO_ROW_FITS, name)
    skipped = [column for column in first.columns if column in options.skip_columns]
    if len(skipped) == first.width:
        raise NoRowsError.of(_NO_COLUMN_LEFT, name)
    remarks.skipped_columns += skipped
    exempt = first.columns if options.released else (*options.measurements, *options.unused)
    rounded = RoundedKeys(first.drop(skipped), name, frozenset(exempt))
    for batch in chain([first], batches):
        rounded.require_none(batch)
        yield batch.drop(skipped)
    remarks.unused_columns = [name for name in remarks.unused_columns if name not in skipped]

"""Reading a delimited file as people save it. Every cell is text, and a blank is ""."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import polars as pl

from sitr.errors import InputError
from sitr.files import read_bytes
from sitr.tables.decoding import SAVE_AS_CSV, decode
from sitr.tables.header import column_names, find_header, usual_width

SEPARATORS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_SNIFFED_ROWS = 200
_BATCH_ROWS = 50_000
_LONGEST_CELL = 10_000_000
_LONGEST_LONE_HEADER_WORDS = 7

Record = tuple[int, list[str]]


def read_table(path: Path, *, keep_blank_rows: bool = False) -> pl.DataFrame:
    return parse_table(read_bytes(path), path.name, keep_blank_rows=keep_blank_rows)


def parse_table(content: bytes, name: str, *, keep_blank_rows: bool = False) -> pl.DataFrame:
    """`keep_blank_rows` is for released files, where a row of blanks may still be a person."""
    text = decode(content, name)
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _sniff_separator(text)

    records = _records(text, separator, name)
    if not keep_blank_rows:
        records = (record for record in records if "".join(record[1]).strip())
    first = list(islice(records, _SNIFFED_ROWS))
    if not first:
        raise InputError(f"{name} is empty. Give a CSV file with a header row and rows of data.")
    header_at = find_header([row for _, row in first])
    if header_at is None:
        raise InputError(
            f"{name} seems to have no header: its first row looks like data. "
            "Add a first row that names the columns."
        )
    header, body = first[header_at][1], first[header_at + 1 :]
    if len(header) == 1 and _is_a_sentence(header[0]):
        raise InputError(f"{name} looks like running text, not a table. {SAVE_AS_CSV}")
    if not body:
        raise InputError(
            f"{name} has a single row, so it is not a table. "
            "Give a CSV file with a header row and rows of data."
        )

    # Some programs end every data row with a separator.
    trailing = all(len(row) == len(header) + 1 and not row[-1].strip() for _, row in body)
    names = column_names(header)
    rows = _fitted(chain(body, records), len(names), trailing, name)
    batches = iter(lambda: list(islice(rows, _BATCH_ROWS)), [])
    schema = dict.fromkeys(names, pl.String)
    table = pl.concat(pl.DataFrame(batch, schema=schema, orient="row") for batch in batches)
    unused = [
        column
        for column, title in zip(names, header, strict=True)
        if not title.strip() and (table.get_column(column).str.strip_chars() == "").all()
    ]
    return table.drop(pl.selectors.by_name(unused)).rechunk()


def _sniff_separator(text: str) -> str:
    sample = text[:1_000_000]

    def fit(separator: str) -> tuple[bool, float, int]:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        rows = [row for row in islice(reader, _SNIFFED_ROWS) if "".join(row).strip()]
        if not rows:
            return False, 0, 0
        width = usual_width(rows)
        return width > 1, sum(len(row) == width for row in rows) / len(rows), width

    best = max(SEPARATORS, key=fit)
    return best if fit(best)[0] else ","


def _records(text: str, separator: str, name: str) -> Iterator[Record]:
    """Each row with the line on which it starts."""
    # Skipping spaces would change kept cells, so it is done only where they precede quotes.
    padded = bool(re.search(rf'(?m)^"[^"\n]*"{re.escape(separator)} +"', text[:100_000]))
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=padded
    )
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"The row at line {line} of {name} has a quotation mark that is not closed where the "
            f"cell ends. Correct that row. {SAVE_AS_CSV}"
        ) from None


def _fitted(
    records: Iterator[Record], width: int, trailing: bool, name: str
) -> Iterator[list[str]]:
    for line, row in records:
        if trailing and len(row) == width + 1 and not row[-1].strip():
            row.pop()
        if len(row) > width:
            raise InputError(
                f"Line {line} of {name} has {len(row)} fields but the header has {width}, so its "
                "cells would land in the wrong columns. Put quotation marks around the cell that "
                "holds a separator, or remove the row."
            )
        yield row if len(row) == width else row + [""] * (width - len(row))


def _is_a_sentence(cell: str) -> bool:
    count = len(cell.split())
    return count > _LONGEST_LONE_HEADER_WORDS or (count > 2 and cell.rstrip()[-1] in ".!")

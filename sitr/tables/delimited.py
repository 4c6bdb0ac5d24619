"""The rows of CSV, TSV and the like."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from sitr.errors import InputError
from sitr.tables.decoding import SAVE_AS_CSV, decode
from sitr.tables.header import SNIFFED_ROWS, Record, usual_width
from sitr.tables.limits import LONGEST_CELL, cell_too_long

_SEPARATORS = ",;\t|،؛"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)


def delimited_records(content: bytes, name: str) -> Iterator[Record]:
    text = decode(content, name)
    csv.field_size_limit(LONGEST_CELL)
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _sniff_separator(text)
    # Skipping spaces could change kept cells, so it is done only if one follows each separator.
    unquoted = re.sub(r'"[^"]*"', "x", text[:20_000])
    padded = not re.search(rf"{re.escape(separator)}[^ \r\n]", unquoted)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=padded
    )
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise cell_too_long(f"Line {line} of {name}") from None
        raise InputError(
            f"The row at line {line} of {name} has a quotation mark that is not closed where the "
            f"cell ends. Correct that row. {SAVE_AS_CSV}"
        ) from None


def _sniff_separator(text: str) -> str:
    sample = text[:1_000_000]

    def fit(separator: str) -> tuple[bool, bool, float, int]:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator)
        rows = [row for row in islice(reader, SNIFFED_ROWS) if "".join(row).strip()]
        if not rows:
            return False, False, 0, 0
        width = usual_width(rows)
        # Commas in every address must not outvote the separator that the header uses too.
        heads = any(len(row) > 1 and not any(map(str.isdigit, "".join(row))) for row in rows[:30])
        steady = sum(len(row) == width for row in rows) / len(rows)
        return width > 1, heads or len(rows[0]) > 1, steady, width

    best = max(_SEPARATORS, key=fit)
    return best if fit(best)[0] else ","

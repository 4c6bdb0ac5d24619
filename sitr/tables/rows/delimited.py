"""The rows of CSV, TSV and the like.

Python's `csv` module decides what a file means. Polars reads the blocks on which they must agree.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import polars as pl

from sitr.errors import InputError
from sitr.language import Text
from sitr.tables import limits
from sitr.tables.header.find import SNIFFED_ROWS, usual_width
from sitr.tables.header.top_row import Record
from sitr.tables.rows.regular import Regular, regular_rows, whole_lines
from sitr.tables.rows.text_file import SAVE_AS_CSV, as_text, encoding_of, utf8_blocks

_SEPARATORS = ",;\t|،؛"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_FIRST_BLOCK_BYTES = 2**16
_MOST_BLOCKS_AT_ONCE = 2
_HEAD_BYTES = 2**21
_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": Text(
        "an old .xls workbook, a password-protected one or another Office file",
        "مصنف xls قديم أو محمي بكلمة مرور أو ملف Office آخر",
    ),
    b"PAR1\x15": Text("a Parquet file that was cut short", "ملف Parquet مبتور"),
    b"%PDF": Text("a PDF", "ملف PDF"),
    b"\x1f\x8b": Text("a compressed file", "ملف مضغوط"),
}
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{"]|<(!doctype|html|\?xml|table)\b)', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_BINARY = Text("binary data", "بيانات ثنائية")
_DOCUMENT = Text("JSON, HTML or XML", "JSON أو HTML أو XML")
_NO_TABLE = Text(
    "{name} is {what}, not a table that Sitr reads. {cure}",
    "{name} هو {what}، وليس جدولًا يقرؤه ستر. {cure}",
)
_OPEN_QUOTE = Text(
    "The row at line {line} of {name} has a quotation mark that is not closed where the cell "
    "ends. Correct that row. {cure}",
    "في الصف الذي يبدأ بالسطر {line} من {name} علامة تنصيص لا تُغلق عند نهاية الخلية. صحّح ذلك "
    "الصف. {cure}",
)


@dataclass(frozen=True)
class Batch:
    rows: pl.DataFrame
    # The line on which each starts.
    lines: pl.Series


class Delimited:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name, self._hint = file, name, b""
        self._encoding, head = _head_of(file, name)
        csv.field_size_limit(limits.LONGEST_CELL)
        if hint := _EXCEL_HINT.match(head):
            head, self._separator, self._hint = head[hint.end() :], hint[1], hint[0].encode()
        else:
            self._separator = _sniff_separator(head)
        # Skipping spaces could change kept cells, so it is done only if one follows each separator.
        unquoted = re.sub(r'"[^"]*"', "x", head[:20_000])
        self._padded = not re.search(rf"{re.escape(self._separator)}[^ \r\n]", unquoted)
        self._line = 1
        self._width = 0
        self._is_plain: Callable[[pl.DataFrame], bool] = lambda rows: False

    def expect(self, width: int, is_plain: Callable[[pl.DataFrame], bool]) -> None:
        """From now on, blocks whose rows all have this width come whole if they are plain."""
        if width > 1 and self._separator.isascii() and not self._padded:
            self._width, self._is_plain = width, is_plain

    def __iter__(self) -> Iterator[Record | Batch]:
        blocks = whole_lines(utf8_blocks(self._file, self._encoding, _block_sizes()))
        yield from self._records(next(blocks, b"").removeprefix(self._hint), blocks)
        ahead = self._read_ahead(blocks)
        for block, regular in ahead:
            if not regular or not self._is_plain(regular[0]):
                yield from self._records(block, (following for following, _ in ahead))
                continue
            rows, lines = regular
            yield Batch(rows, pl.Series(self._line + lines[:-1]))
            self._line += int(lines[-1])

    def _read_ahead(self, blocks: Iterator[bytes]) -> Iterator[tuple[bytes, Regular | None]]:
        """Each block, with its rows if they are regular. The next ones are begun meanwhile."""
        begun: deque[tuple[bytes, Future[Regular | None]]] = deque()
        at_once = min(pl.thread_pool_size(), _MOST_BLOCKS_AT_ONCE)
        with ThreadPoolExecutor(at_once) as threads:
            for block in blocks:
                if not self._width:
                    yield block, None
                    continue
                rows = threads.submit(regular_rows, block, self._separator, self._width)
                begun.append((block, rows))
                if len(begun) == at_once:
                    first, rows = begun.popleft()
                    yield first, rows.result()
            yield from ((block, rows.result()) for block, rows in begun)

    def _records(self, block: bytes, following: Iterator[bytes]) -> Iterator[Record]:
        """The records of a block, and of those that follow for as long as a cell runs on."""
        first, waiting = self._line, deque(self._lines(block, self._line))

        def lines() -> Iterator[str]:
            while waiting:
                yield waiting.popleft()
                if not waiting:
                    waiting.extend(self._lines(next(following, b""), first + reader.line_num))

        reader = csv.reader(
            lines(), delimiter=self._separator, strict=True, skipinitialspace=self._padded
        )
        try:
            while waiting:
                if row := next(reader):
                    yield self._line, row
                self._line = first + reader.line_num
        except csv.Error as error:
            if "field limit" in str(error):
                place = Text("Line {line} of {name}", "السطر {line} من {name}")
                raise limits.cell_too_long(place.fill(line=self._line, name=self._name)) from None
            text = _OPEN_QUOTE.fill(line=self._line, name=self._name, cure=SAVE_AS_CSV)
            raise InputError(text) from None

    def _lines(self, block: bytes, first: int) -> Iterator[str]:
        return io.StringIO(as_text(block, self._name, first), newline="")


def _head_of(file: BinaryIO, name: str) -> tuple[str, str]:
    """The encoding and the start of the text, unless the file is plainly something else."""

    def no_table(what: Text) -> InputError:
        return InputError(_NO_TABLE.fill(name=name, what=what, cure=SAVE_AS_CSV))

    file.seek(0)
    start = file.read(_HEAD_BYTES)
    for signature, what in _SIGNATURES.items():
        if start.startswith(signature):
            raise no_table(what)
    encoding = encoding_of(file, name)
    head = start.decode(encoding, errors="replace").lstrip("\ufeff").removesuffix("\x1a")
    sample = head[:_FIRST_BLOCK_BYTES]
    if len(_CONTROL.findall(sample)) > len(sample) / 100:
        raise no_table(_BINARY)
    if _MARKUP.match(sample):
        raise no_table(_DOCUMENT)
    return encoding, head


def _block_sizes() -> Iterator[int]:
    """Small at first, since the blocks that hold the header are read the slow way."""
    size = _FIRST_BLOCK_BYTES
    while True:
        yield min(size, limits.BLOCK_BYTES)
        size = min(4 * size, limits.BLOCK_BYTES)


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

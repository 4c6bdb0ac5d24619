"""The rows of CSV, TSV and the like.

Python's `csv` module decides what a file means. Polars reads the blocks on which they must agree.
"""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import BinaryIO

import polars as pl

from sitr.errors import InputError
from sitr.tables import limits
from sitr.tables.decoding import SAVE_AS_CSV, TextFile, as_text
from sitr.tables.footer import MOST_FOOTER_ROWS
from sitr.tables.header import SNIFFED_ROWS, Record, usual_width
from sitr.tables.regular import Regular, regular_rows, whole_lines

_SEPARATORS = ",;\t|،؛"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[^\w\r\n]*(?=[\r\n])', re.IGNORECASE)
_FIRST_BLOCK_BYTES = 2**16
_MOST_BLOCKS_AT_ONCE = 2


class Delimited:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._text, self._name = TextFile(file, name), name
        head, self._hint = self._text.head, b""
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

    def __iter__(self) -> Iterator[Record | pl.DataFrame]:
        blocks = whole_lines(self._text.blocks(_block_sizes()))
        yield from self._records(next(blocks, b"").removeprefix(self._hint), blocks)
        ahead = self._read_ahead(blocks)
        for block, regular in ahead:
            if not regular or not self._is_plain(regular[0]):
                yield from self._records(block, (following for following, _ in ahead))
                continue
            rows, lines = regular
            # The last rows may turn out to be a footer, which is judged record by record.
            last = rows.tail(MOST_FOOTER_ROWS)
            if rows.height > last.height:
                yield rows.head(rows.height - last.height)
            for line, row in zip(lines[-last.height - 1 :], last.iter_rows(), strict=False):
                yield self._line + int(line), list(row)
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
                raise limits.cell_too_long(f"Line {self._line} of {self._name}") from None
            raise InputError(
                f"The row at line {self._line} of {self._name} has a quotation mark that is not "
                f"closed where the cell ends. Correct that row. {SAVE_AS_CSV}"
            ) from None

    def _lines(self, block: bytes, first: int) -> Iterator[str]:
        return io.StringIO(as_text(block, self._name, first), newline="")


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

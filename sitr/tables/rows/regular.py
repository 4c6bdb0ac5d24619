"""Blocks of delimited text so regular that Polars, which forgives too much, can be trusted."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.tables.limits import LONGEST_CELL

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_LINES_STEPPED_BACK = 200

# The rows, and how many lines lie before each of them and before the block's end.
Regular = tuple[pl.DataFrame, NDArray[np.intp]]


def whole_lines(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Cut afresh at the ends of lines, and outside quotation marks where that can be told."""
    rest = b""
    for block in blocks:
        # Most blocks are cut at their last line, and copied only once.
        if b'"' not in rest and b'"' not in block and (cut := block.rfind(b"\n") + 1):
            yield b"".join((rest, memoryview(block)[:cut]))
            rest = block[cut:]
            continue
        text = rest + block
        cut = _last_break(text)
        rest = text[cut:]
        if cut:
            yield text[:cut]
    if rest:
        yield rest


def _last_break(text: bytes) -> int:
    # A final carriage return may be the first half of a line's end.
    last = cut = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
    quotes = text.count(b'"', 0, cut) if b'"' in text else 0
    for _ in range(_LINES_STEPPED_BACK):
        if quotes % 2 == 0:
            return cut or last
        earlier = text.rfind(b"\n", 0, cut - 1) + 1
        quotes, cut = quotes - text.count(b'"', earlier, cut), earlier
    return last


def regular_rows(block: bytes, separator: str, width: int) -> Regular | None:
    """None unless every row has `width` fields and every quotation mark is where it belongs."""
    text = np.frombuffer(block, np.uint8)
    if text[-1] != _LINE_FEED:
        return None
    if _RETURN in block and (text[np.flatnonzero(text == _RETURN) + 1] != _LINE_FEED).any():
        return None
    breaks, separators = np.flatnonzero(text == _LINE_FEED), text == ord(separator)
    lines = np.arange(len(breaks))
    if _QUOTE in block:
        quotes = np.flatnonzero(text == _QUOTE)
        beside = np.concatenate((text[quotes[0::2] - 1], text[quotes[1::2] + 1]))
        allowed = (ord(separator), _QUOTE, _LINE_FEED, _RETURN)
        if len(quotes) % 2 or not np.isin(beside, allowed).all():
            return None
        positions = np.flatnonzero(separators)
        separators[positions[quotes.searchsorted(positions) % 2 == 1]] = False
        lines = lines[quotes.searchsorted(breaks) % 2 == 0]
    ends = breaks[lines]
    if (np.diff(_count_before(separators, ends), prepend=0) != width - 1).any():
        return None
    if np.diff(ends, prepend=0).max() > LONGEST_CELL:
        return None
    # Polars could take the first bytes for the mark of a compressed file, or of an encoding.
    risky = not block[:1].isalnum() or block.startswith(b"x")
    header = separator.join(f"c{position}" for position in range(width)).encode() + b"\n"
    content = header + block if risky else block
    try:
        rows = pl.read_csv(content, has_header=risky, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    return (rows.fill_null(""), np.append(0, lines + 1)) if rows.height == len(ends) else None


def _count_before(marks: NDArray[np.bool_], positions: NDArray[np.intp]) -> NDArray[np.int64]:
    """The marks before each position, counted 64 at a time."""
    packed = np.packbits(marks, bitorder="little")
    words = np.pad(packed, (0, -len(packed) % 8)).view("<u8")
    word, bit = np.divmod(positions, 64)
    through_word = np.bitwise_count(words).cumsum(dtype=np.int64)[word]
    before: NDArray[np.int64] = through_word - np.bitwise_count(words[word] >> bit.astype("<u8"))
    return before

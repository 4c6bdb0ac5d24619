"""A text file as blocks of UTF-8. charset-normalizer tells its encoding."""

import codecs
import io
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from sitr.errors import InputError
from sitr.language import Text

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1256", "cp1252"]
_MOST_MESS = 0.2
_BLOCK_BYTES = 2**16
_SAMPLE_BYTES = 4096
_PIECE_BYTES = 64
SAVE_AS_CSV = Text(
    "Save the table as CSV (UTF-8) and try again.",
    "احفظ الجدول بصيغة CSV بترميز UTF-8 ثم أعد المحاولة.",
)
_NOT_TEXT = Text(
    "{name} is not a text in an encoding that Sitr reads: it is binary or damaged. {cure}",
    "{name} ليس نصًا بترميز يقرؤه ستر، فهو ثنائي أو تالف. {cure}",
)
_DAMAGED = Text(
    "Line {line} of {name} is damaged or in another encoding than the rest. {cure}",
    "السطر {line} من {name} تالف أو بترميز يخالف بقية الملف. {cure}",
)

# Damage becomes a byte that is not UTF-8, so that whoever reads the line can say which it is.
codecs.register_error("sitr-damage", lambda error: ("\udcff", getattr(error, "end", 0)))


def encoding_of(file: BinaryIO, name: str, cure: Text = SAVE_AS_CSV) -> str:
    from charset_normalizer import from_bytes

    found = from_bytes(
        _sample(file), cp_isolation=_ENCODINGS, preemptive_behaviour=False, threshold=1
    )
    # The library finds symbols such as € and ✓ messier than what a code page would make of them.
    usable = (each for each in found if each.encoding == "utf_8" or each.chaos < _MOST_MESS)
    match = max(
        usable, key=lambda e: e.encoding == "utf_8" and e.multi_byte_usage > 0, default=None
    )
    if match is None:
        raise InputError(_NOT_TEXT.fill(name=name, cure=cure))
    return match.encoding


def decoded(content: bytes, name: str, cure: Text = SAVE_AS_CSV) -> str:
    encoding = encoding_of(io.BytesIO(content), name, cure)
    return content.decode(encoding, errors="replace").removeprefix("\ufeff")


def _sample(file: BinaryIO) -> bytes:
    """The library weighs only a few kilobytes, so it is given the first that are not all ASCII."""
    file.seek(0)
    sample = b""
    for block in iter(partial(file.read, _BLOCK_BYTES), b""):
        for start in range(0, 0 if block.isascii() else len(block), _PIECE_BYTES):
            piece = block[start : start + _PIECE_BYTES]
            sample += b"" if piece.isascii() else piece
            # It must not end in the middle of a character.
            if len(sample) >= _SAMPLE_BYTES and sample[-1:].isascii():
                return sample
    file.seek(0)
    return sample or file.read(_SAMPLE_BYTES)


def utf8_blocks(file: BinaryIO, encoding: str, sizes: Iterator[int]) -> Iterator[bytes]:
    """Without byte-order marks. A block may end anywhere."""
    blocks = _transcoded(file, encoding, sizes)
    block = next(blocks).removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8)
    for following in filter(None, blocks):
        yield block
        block = following
    # Old Windows programs end a file with Ctrl-Z.
    yield block.removesuffix(b"\x1a")


def _transcoded(file: BinaryIO, encoding: str, sizes: Iterator[int]) -> Iterator[bytes]:
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)("sitr-damage")
    for size in sizes:
        block = file.read(size)
        if encoding == "utf_8":
            yield block
        else:
            yield decoder.decode(block, not block).encode(errors="surrogateescape")
        if not block:
            return


def as_text(block: bytes, name: str, first_line: int) -> str:
    try:
        return block.decode()
    except UnicodeDecodeError as error:
        line = first_line + block.count(b"\n", 0, error.start)
        raise InputError(_DAMAGED.fill(line=line, name=name, cure=SAVE_AS_CSV)) from None

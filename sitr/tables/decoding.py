"""From a file's bytes, in whatever encoding, to blocks of UTF-8."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import repeat
from typing import BinaryIO

from sitr.errors import InputError

_SIGNATURES = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, a password-protected one or another Office file",
    b"PAR1\x15": "a Parquet file that was cut short",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "a compressed file",
}
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{"]|<(!doctype|html|\?xml|table)\b)', re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SAMPLE = 65_536
_HEAD_BYTES = 2**21
_TELLING_BLOCKS = 64
SAVE_AS_CSV = "Save the table as CSV (UTF-8) and try again."


# Damage becomes a byte that is not UTF-8, so that whoever reads the line can say which it is.
codecs.register_error("sitr-damage", lambda error: ("\udcff", getattr(error, "end", 0)))


class TextFile:
    def __init__(self, file: BinaryIO, name: str) -> None:
        file.seek(0)
        start = file.read(_HEAD_BYTES)
        for signature, what in _SIGNATURES.items():
            if start.startswith(signature):
                raise InputError(f"{name} is {what}, not a table that Sitr reads. {SAVE_AS_CSV}")
        self._file = file
        self._encoding = _stated_encoding(start) or _guessed_encoding(file)
        text = start.decode(self._encoding, errors="replace")
        sample = text[:_SAMPLE]
        if len(_CONTROL.findall(sample)) > len(sample) / 100:
            raise InputError(f"{name} holds binary data, not a table. {SAVE_AS_CSV}")
        if _MARKUP.match(sample):
            raise InputError(f"{name} holds JSON, HTML or XML, not a CSV table. {SAVE_AS_CSV}")
        self.head = text.removeprefix("\ufeff").removesuffix("\x1a")

    def blocks(self, sizes: Iterator[int]) -> Iterator[bytes]:
        """Without byte-order marks. A block may end anywhere."""
        blocks = self._transcoded(sizes)
        block = next(blocks).removeprefix(codecs.BOM_UTF8).removeprefix(codecs.BOM_UTF8)
        for following in filter(None, blocks):
            yield block
            block = following
        # Old Windows programs end a file with Ctrl-Z.
        yield block.removesuffix(b"\x1a")

    def _transcoded(self, sizes: Iterator[int]) -> Iterator[bytes]:
        self._file.seek(0)
        decoder = codecs.getincrementaldecoder(self._encoding)("sitr-damage")
        for size in sizes:
            block = self._file.read(size)
            if self._encoding.startswith("utf-8"):
                yield block
            else:
                yield decoder.decode(block, not block).encode(errors="surrogateescape")
            if not block:
                return


def decode(content: bytes, name: str) -> str:
    blocks = TextFile(io.BytesIO(content), name).blocks(repeat(_HEAD_BYTES))
    return as_text(b"".join(blocks), name)


def as_text(block: bytes, name: str, first_line: int = 1) -> str:
    try:
        return block.decode()
    except UnicodeDecodeError as error:
        line = first_line + block.count(b"\n", 0, error.start)
        raise InputError(
            f"Line {line} of {name} is damaged or in another encoding than the rest. {SAVE_AS_CSV}"
        ) from None


def guess_encoding(content: bytes) -> str:
    return _stated_encoding(content) or _guessed_encoding(io.BytesIO(content))


def _stated_encoding(start: bytes) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if start.startswith(mark):
            return encoding
    sample = start[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 20 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guessed_encoding(file: BinaryIO) -> str:
    """By the first stretches that are not plain ASCII, however deep in the file they lie."""
    file.seek(0)
    telling: list[bytes] = []
    while len(telling) < _TELLING_BLOCKS and (block := file.read(_SAMPLE) + file.readline(_SAMPLE)):
        if not block.isascii():
            telling.append(block)
    content = b"".join(telling)
    if _is_mostly_utf8(content):
        return "utf-8"
    # Either code page decodes nearly anything. An accent touches a Latin letter; Arabic does not.
    letters = len(re.findall(rb"[\xc0-\xff]", sample := content[: 16 * _SAMPLE]))
    accents = len(re.findall(rb"(?<=[A-Za-z])[\xc0-\xff]|[\xc0-\xff](?=[A-Za-z])", sample))
    return "cp1252" if accents > letters / 2 else "cp1256"


def _is_mostly_utf8(content: bytes) -> bool:
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        text = content.decode("utf-8", errors="replace")
        beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
        return text.count("\ufffd") < beyond_ascii / 4
    return True

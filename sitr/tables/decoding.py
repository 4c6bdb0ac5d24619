"""From a file's bytes to its text."""

import codecs
import re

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
SAVE_AS_CSV = "Save the table as CSV (UTF-8) and try again."


def decode(content: bytes, name: str) -> str:
    for signature, what in _SIGNATURES.items():
        if content.startswith(signature):
            raise InputError(f"{name} is {what}, not a table that Sitr reads. {SAVE_AS_CSV}")
    encoding = guess_encoding(content)
    text = content.decode(encoding, errors="replace")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > len(sample) / 100:
        raise InputError(f"{name} holds binary data, not a table. {SAVE_AS_CSV}")
    if _MARKUP.match(sample):
        raise InputError(f"{name} holds JSON, HTML or XML, not a CSV table. {SAVE_AS_CSV}")
    if "\ufffd" in text:
        _refuse_damage(content, encoding, name)
    # Old Windows programs end a file with Ctrl-Z.
    return text.removeprefix("\ufeff").removesuffix("\x1a")


def guess_encoding(content: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    sample = content[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 20 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-be" if even > odd else "utf-16-le"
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


def _refuse_damage(content: bytes, encoding: str, name: str) -> None:
    try:
        content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, errors="replace").count("\n") + 1
        raise InputError(
            f"Line {line} of {name} is damaged or in another encoding than the rest. {SAVE_AS_CSV}"
        ) from None

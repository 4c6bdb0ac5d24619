"""Emails, links, network addresses and map coordinates."""

import ipaddress

from sitr.scrubbing.patterns.rule import END, START, Rule
from sitr.scrubbing.reading.note import Note

_MAILBOX = r"(?<![a-z0-9])[a-z0-9][a-z0-9._%+'-]{0,63}"
_LABEL = r"[a-z0-9-]{1,63}"
_TOP_LEVEL = r"(?:com|net|org|edu|gov|info|biz|io|sa|ly|xyz|example|test|invalid)"
# These are also words that follow a stop with no space, so they need a path after them.
_WORDLIKE_TOP_LEVEL = r"(?:[a-z]{2}|app|link|site|top|online)"
_DOT = r"(?:\.| dot | ?[\[(]dot[\])] ?)"
# A link ends before the punctuation of the sentence around it.
_PATH = r"""[^\s<>"\0]*[^\s<>"\0.,;:!?)\]'؛؟»]"""
_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_DEGREES = (
    r"""\d{1,3} ?° ?(?:\d{1,2}(?:\.\d{1,9})? ?['′] ?)?(?:\d{1,2}(?:\.\d{1,9})? ?["′']{1,2} ?)?"""
)
_AXIS = r"(?:latitude|longitude|lat|long|lon|lng|خط العرض|خط الطول)"


def _is_ipv6(note: Note, start: int, end: int) -> bool:
    text = note.text[start:end]
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    return any(map(str.isdigit, text))


RULES = (
    Rule("URL", rf"(?:(?:h[tx]{{2}}ps?|ftp)://|{START}www\.){_PATH}", needs=r"://|www\."),
    Rule("EMAIL", rf"{_MAILBOX}@{_LABEL}(?:\.{_LABEL}){{1,8}}", needs="@"),
    Rule("EMAIL", r"(?<![\w.+-])[\w.+-]{1,64}@[^\W\d_][\w-]{1,62}(?:\.[\w-]{2,63}){0,8}", "@"),
    Rule(
        "EMAIL",
        rf"{_MAILBOX}(?: ?@ ?| at (?=[a-z.]{{1,40}} dot |gmail|hotmail|outlook|yahoo)"
        rf"| ?[\[(]at[\])] ?)(?:{_LABEL}{_DOT}){{1,4}}{_TOP_LEVEL}{END}",
        needs=r"@|dot|at[\])]|\.(?:com|net|org|edu|gov|sa)",
    ),
    Rule("URL", rf"{START}@[a-z_][a-z0-9_.]{{1,30}}[a-z0-9_]", needs="@"),
    Rule(
        "URL",
        rf"(?<![a-z0-9.-])(?:{_LABEL}(?:\.|\[\.\])){{1,6}}(?:{_WORDLIKE_TOP_LEVEL}/{_PATH}"
        rf"|{_TOP_LEVEL}{END}(?:(?:[/?]|:(?=\d)){_PATH}|/)?)",
        needs=rf"\.\]?(?:{_TOP_LEVEL}|{_WORDLIKE_TOP_LEVEL}/)",
    ),
    Rule("IP", rf"(?<![\d.])(?:{_OCTET}\.){{3}}{_OCTET}(?!\.?\d)(?::\d{{2,5}})?", r"\.\d+\."),
    Rule("IP", rf"{START}(?:[0-9a-f]{{2}}:){{5}}[0-9a-f]{{2}}{END}", needs=r":\w\w:"),
    Rule("IP", rf"{START}(?:[0-9a-f]{{0,4}}:){{2,7}}[0-9a-f]{{1,4}}{END}", r":\w*:", _is_ipv6),
    Rule(
        "COORDINATES",
        r"(?<![\d.])-?\d{1,2}\.\d{3,16}(?: ?°)?(?: ?[ns])?[,;/ ]{1,3}(?:و ?)?(?:[ew] ?)?"
        rf"-?\d{{1,3}}\.\d{{3,16}}(?: ?°)?(?: ?[ew]{END})?",
        needs=r"\.\d{3}",
    ),
    Rule("COORDINATES", rf"{START}{_DEGREES}[ns][, ]{{0,2}}{_DEGREES}[ew]{END}", needs="°"),
    Rule("COORDINATES", rf"{START}{_AXIS}[:= ]{{0,3}}(?P<it>-?\d{{1,3}}\.\d{{2,16}})", r"\.\d\d"),
)

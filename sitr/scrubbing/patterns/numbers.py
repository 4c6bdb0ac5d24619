"""Long numbers, however they are spaced. Shape decides the kind; check digits never clear one."""

import re
from collections.abc import Iterator, Sequence

from sitr.saudi.phones import BARE_MOBILE, PHONE
from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.quantities import has_unit, is_quantity
from sitr.scrubbing.patterns.rule import END, START, Rule
from sitr.scrubbing.reading.note import Note

_SHAPES = re.compile(
    # Saudi; then a service number or a foreign one.
    rf"(?P<PHONE>{PHONE.pattern}|{BARE_MOBILE.pattern}|92[05]\d{{6}}|800\d{{7}}"
    r"|(?:\+|00)[1-9]\d{7,14})"
    # National ID, iqama, border number, commercial registration, unified number; then VAT.
    r"|(?P<ID>[1-57]\d{9}|3\d{13}3)"
    r"|(?P<CARD>[2-69]\d{15}|3[47]\d{13}|[46]\d{18})"
)
_RUN = re.compile(
    r"(?<!\d)(?:\d{1,3}(?:,\d{3}){3}(?!,?\d)"
    r"|\+?\d{1,4}(?:[./]\d{2,7}){2,5}(?!\d)"
    r"|(?:\(?\+ ?|\((?=\d{2,5}\)))?\d+(?:(?:\)[ -]?|[ -]?\((?=\d{1,4}\))| ?- ?|  ?)\d+)*)"
)
_GROUP = re.compile(r"(?:\(?\+ ?|\()?(\d+)")
_MOST_GROUPS = 19
# A group this long is a whole number: what follows it is something else.
_WHOLE = 9
_SHORTEST_CODE = 6
_SHORTEST_SPACED_CODE = 9
_LABEL_OR_MEASURE = re.compile(r"(?:loan|deposit|refund|قرض|تمويل|عداد):? ?$")
_MASK = r"[x*•#]"

IBAN_RULES = (
    Rule("IBAN", rf"{START}sa[ -]?\d\d(?:[ -]{{0,2}}\d){{20}}(?!\d)", needs=r"sa[ -]?\d"),
    Rule("IBAN", rf"{START}sa\d\d[ -]?\d\d[a-z0-9]{{2}}(?:[ -][a-z0-9]{{4}}){{4}}{END}", r"sa\d"),
    # Mistyped, masked or foreign, or with letters in the account number.
    Rule(
        "IBAN",
        rf"(?<![0-9])(?:sa|{START}[a-z]{{2}})\d\d(?:[a-z0-9*]{{11,30}}"
        rf"|(?:[ -][a-z0-9*]{{4}}(?=[ -](?:[a-z]{{0,3}}[\d*]|xxxx))){{2,7}}"
        rf"[ -][a-z0-9*]{{1,4}}){END}",
        needs=r"[a-z]\d\d",
        check=lambda note, start, end: sum(c in "0123456789*x" for c in note.text[start:end]) > 11,
    ),
)
MASKED_CARD = Rule(
    "CARD",
    rf"{START}(?:\d{{4}}[ -]?(?:\d\d)?)?{_MASK}{{2,12}}"
    rf"(?:[ -]{_MASK}{{2,6}}){{0,3}}[ -]?\d{{4}}(?!\d)",
    needs=_MASK * 2,
)


def find_numbers(note: Note) -> Iterator[Span]:
    for run in _RUN.finditer(note.remaining):
        if len(run[0]) >= _SHORTEST_CODE:
            groups = list(_GROUP.finditer(note.remaining, *run.span()))
            yield from _split_run(note, groups)


def kind_of_number(digits: str) -> str:
    shape = _SHAPES.fullmatch(digits)
    return shape.lastgroup if shape and shape.lastgroup else "CODE"


def _split_run(note: Note, groups: Sequence[re.Match[str]]) -> Iterator[Span]:
    """Numbers may stand side by side, with only a space between them as within them."""
    first = unshaped = 0
    while first < len(groups):
        kind, count = _longest_shape(note, groups[first : first + _MOST_GROUPS])
        if count:
            yield from _codes(note, groups[unshaped:first])
            yield Span(groups[first].start(), groups[first + count - 1].end(), kind)
            unshaped = first + count
        first += count or 1
    yield from _codes(note, groups[unshaped:])


def _longest_shape(note: Note, groups: Sequence[re.Match[str]]) -> tuple[str, int]:
    digits = "+" if "+" in groups[0][0] else ""
    best = ("", 0)
    for count, group in enumerate(groups, start=1):
        if count > 1 and "+" in digits and len(group[1]) < 3 and has_unit(note, group.end()):
            break
        digits += group[1]
        if (kind := kind_of_number(digits)) != "CODE" and not _are_amounts(note, groups[:count]):
            best = (kind, count)
        if len(group[1]) >= _WHOLE:
            break
    return best


def _are_amounts(note: Note, groups: Sequence[re.Match[str]]) -> bool:
    if groups[0][0].startswith(("0", "+", "(")):
        return False
    if len(groups) > 1 and all(group[1].endswith("00") for group in groups):
        return True
    could_be_amount = groups[-1][1].endswith("000") or "," in note.before(groups[-1].start(), 1)
    return could_be_amount and is_quantity(note, groups[0].start(), groups[-1].end())


def _codes(note: Note, groups: Sequence[re.Match[str]]) -> Iterator[Span]:
    """What has no known shape is an account or a reference, if it is long and no quantity."""
    if not groups:
        return
    start, end = groups[0].start(1), groups[-1].end()
    text = note.text[start:end]
    if _is_one_code(text, [group[1] for group in groups]) and not is_quantity(note, start, end):
        yield Span(start, end, "CODE")
        return
    for group in groups:
        if len(group[1]) < _SHORTEST_CODE:
            continue
        # The longer a number, the more it takes to believe that it is an amount.
        signs_of_amount = is_quantity(note, *group.span(1)) + group[1].endswith("000")
        # "Loan 70446043" names the loan, where "loan 450000" gives its size.
        is_named = _LABEL_OR_MEASURE.search(note.before(group.start(1), 12))
        if is_named and not group[1].endswith("00") and not has_unit(note, group.end()):
            signs_of_amount = 0
        if signs_of_amount < (2 if len(group[1]) > _WHOLE else 1):
            yield Span(*group.span(1), "CODE")


def _is_one_code(text: str, groups: list[str]) -> bool:
    if len(groups) < 2 or "," in text or all(group.endswith("00") for group in groups):
        return False
    length = sum(map(len, groups))
    # Readings in a row are short (120 80 72 37), unlike the groups of one number.
    could_be_readings = len(groups) < length <= 3 * len(groups) and "-" not in text
    return length >= _SHORTEST_SPACED_CODE and (text[0] == "0" or not could_be_readings)

"""The numbered parts of an address: a house, a flat, a post box, a postal code."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sitr.scrubbing.found import Span
from sitr.scrubbing.patterns.quantities import has_no_unit, has_unit, is_quantity
from sitr.scrubbing.patterns.rule import END, START, Rule
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note, words_of
from sitr.scrubbing.reading.vocabulary import any_of, context
from sitr.text.clitics import PREFIXES

_LONGEST_STREET = 90
_NUMBER_BEFORE = re.compile(r"(?<![\d.,:/])\d{1,5}[a-z]?,? $")
_NUMBER_AFTER = re.compile(r",? (?:رقم |no\.? ?)?\d{1,4}(?![\d:/]|[.,]\d)")
_POSTAL_CODE = re.compile(r"(?:,? | ?- ?)([1-8]\d{4}(?: ?- ?\d{4})?)(?!\d)")
_STOREY = re.compile(
    r"[ ,-]{1,3}((?:\d{1,2}(?:st|nd|rd|th)|ground|first|second|third|fourth|top) floor"
    r"|(?:الفرعي|العام|السريع|الدايري)(?!\w)"
    r"|(?:ال)?(?:دور|طابق) ال(?:ارضي|اول|ثاني|ثالث|رابع|خامس|سادس|سابع|علوي)"
    r"|(?:unit|room|floor|office|suite|gate|block|lot|lane|بلوك|وحده|غرفه|مكتب|بوابه|مدخل|(?:ال)?دور)"
    r" (?:no\.? ?|رقم )?(?:[a-z]?\d{1,4}[a-z]?|[b-h])(?!\w))"
)
_ROOM_BEFORE = re.compile(
    r"(?<!\w)((?:room|unit|office|shop|غرفه|(?:ال)?وحده|مكتب|محل)"
    r" (?:no\.? ?|رقم )?\d{1,4}[a-z]?),? $"
)
# The national address needs no word for "street": 7259 Wadi Hanifah, Al Olaya.
_BUILDING_AND_STREET = re.compile(
    r"(?<![\w.,/-])(?!(?:19|20|14)\d\d|\d\d00)\d{4}(?: [^\W\d]{2,20}(?:-[a-z]{2,20})?){1,6}"
    r"(?:,(?: [^\W\d]{2,20}){1,3})?(?=, $)"
)
_BRIDGE = re.compile(r"[ ,-]{1,3}((?:[^\W_]{1,20}[ ,-]{1,3}){0,3}[^\W_]{1,20})[ ,-]{1,3}")

_PART = (
    r"(?:villa|building|bldg|apartment|apt|flat|house|plot|street|(?:p\.? ?o\.? ?|post )box"
    r"|zip(?: code)?|post(?:al)? ?code|(?:additional|secondary) (?:number|no|code)"
    r"|blk|bld|pob|p\.o\.b|chalet|barangay|brgy|purok"
    r"|(?:ال)?(?:شارع|بيت|بنايه|فيلا|فله|مبني|عماره|شقه|منزل|استراحه|شاليه|مخطط)"
    r"|ص\.? ?ب|صندوق (?:ال)?بريد|(?:ال)?رمز (?:ال)?بريدي?"
    r"|(?:ال)?رقم (?:ال)?(?:اضافي|فرعي)|رقم (?:ال)?(?:مبني|وحده|شقه|منزل|عماره|قطعه))"
)
# Blood comes in units too, so these count only at the end of a phrase.
_DOUBTFUL_PART = (
    r"(?:unit|block|floor|suite|office|shop|warehouse|tower|camp|compound|exit|km|lot|sector|zone|phase|box"
    r"|(?:ال)?(?:وحده|قطعه|بلك|دور|طابق|مكتب|محل|مستودع|برج|مخرج|كيلو))"
)
_WORD_START = r"(?:(?<!\w)|(?<=(?<!\w)[وبل]))"
_PART_NUMBER = (
    rf"[ .:#]{{0,3}}(?:no\.? ?|number |رقم )?"
    rf"\(?(?:[a-z]-?)?\d{{1,6}}(?:-\d{{4}}|/\d{{1,3}})?(?:-?[a-z])?{END}(?![,.]\d)"
)
_STREET_WORD = rf"(?!{any_of(context('function') | context('units'))} )[a-z'-]{{2,20}} "


def _is_capitalized(note: Note, start: int, end: int) -> bool:
    return note.uses_capitals and note.written(start, end).istitle()


ABBREVIATED_STREET = Rule("ADDRESS", r"(?<![\w/])ش[./] ?ال\w{3,20}", needs="ش[./]")
RULES = (
    # These are ordinary words too, so they need capitals.
    Rule(
        "ADDRESS",
        rf"{START}(?<![.,:/])\d{{1,5}},? (?:{_STREET_WORD}){{1,3}}"
        rf"(?:drive|close|way|court|place|square|terrace|gardens|lane){END}",
        needs=r" (?:drive|close|way|court|place|square|terrace|gardens|lane)",
        check=_is_capitalized,
    ),
    Rule("ADDRESS", rf"{START}(?:building|bldg|block|tower) [b-h](?=,)", needs=" [b-h],"),
    # With a house number or an ordinal, any words can name a street.
    Rule(
        "ADDRESS",
        rf"{START}(?<![.,:/])(?:\d{{1,5}},? (?:{_STREET_WORD}){{1,3}}"
        rf"|(?:\d{{1,5}} )?\d{{1,3}}(?:st|nd|rd|th) )(?:street|st|road|rd|avenue|ave|blvd){END}"
        r"(?! elevation| depression)",
        needs=rf" (?:street|st|road|rd|avenue|ave|blvd){END}",
    ),
    Rule(
        "ADDRESS",
        rf"{_WORD_START}(?:{_PART}{_PART_NUMBER}"
        rf"|{_DOUBTFUL_PART}{_PART_NUMBER}(?! (?!in |on |at |near )[a-z]))",
        check=has_no_unit,
    ),
)


def with_house_number(note: Note, found: Span) -> Span:
    """A street takes in a number on either side of it."""
    if found.kind != "ADDRESS":
        return found
    if before := _NUMBER_BEFORE.search(note.before(found.start, 9)):
        found = found._replace(start=found.start - len(before[0]))
    after = _NUMBER_AFTER.match(note.remaining, found.end)
    return found._replace(end=after.end()) if after and not has_unit(note, after.end()) else found


def find_postal_codes(note: Note) -> Iterator[Span]:
    """Five digits straight after a town or a street."""
    for _, end, kind in note.found:
        code = kind in ("PLACE", "ADDRESS") and _POSTAL_CODE.match(note.remaining, end)
        if code and not has_unit(note, code.end()):
            yield Span(*code.span(1), "ADDRESS")


def find_rest_of_addresses(note: Note) -> Iterator[Span]:
    """A storey or a room beside an address, and the few words between two of its parts."""
    for found in note.found:
        before, end = note.before(found.start, 24), found.end
        if found.kind == "ADDRESS" and (room := _ROOM_BEFORE.search(before)):
            start = found.start - len(room[0])
            yield Span(start, start + len(room[1]), "ADDRESS")
        while found.kind == "ADDRESS" and (storey := _STOREY.match(note.remaining, end)):
            yield Span(*storey.span(1), "ADDRESS")
            end = storey.end()
    for first, second in pairwise(sorted(note.found)):
        if first.kind == "ADDRESS" and second.kind in ("ADDRESS", "PLACE"):
            between = _BRIDGE.fullmatch(note.remaining, first.end, second.start)
            if between and not any(map(_ends_address, words_of(between[1]))):
                yield Span(*between.span(1), "ADDRESS")


def find_unheaded_streets(note: Note) -> Iterator[Span]:
    """A building's four digits and a few words, and then a district or a town."""
    for end, _, kind in note.found:
        first = max(0, end - _LONGEST_STREET)
        street = kind == "PLACE" and _BUILDING_AND_STREET.search(note.remaining, first, end)
        if street and not is_quantity(note, street.start(), street.start() + 4):
            words = [word for word in words_of(street[0]) if not cues(word) & Cue.PARTICLE]
            if not any(map(_ends_address, words)):
                yield Span(*street.span(), "ADDRESS")


def _ends_address(word: str) -> bool:
    return word in PREFIXES or bool(cues(word) & (Cue.FUNCTION | Cue.VERB | Cue.ROLE))

"""The numbered parts of an address: a house, a flat, a post box, a postal code."""

import re
from collections.abc import Iterator

from sitr.scrubbing.found import Found
from sitr.scrubbing.note import Note
from sitr.scrubbing.quantities import has_no_unit, has_unit
from sitr.scrubbing.rule import END, START, Rule
from sitr.scrubbing.vocabulary import any_of, context

_NUMBER_BEFORE = re.compile(r"(?<![\d.,:/])\d{1,5}[a-z]?,? $")
_NUMBER_AFTER = re.compile(r",? (?:رقم |no\.? ?)?\d{1,4}(?![\d:/]|[.,]\d)")
_POSTAL_CODE = re.compile(r",? ([1-8]\d{4})(?!\d)")

_PART = (
    r"(?:villa|building|bldg|apartment|apt|flat|house|plot|street|(?:p\.? ?o\.? ?|post )box"
    r"|zip(?: code)?|post(?:al)? ?code|additional number"
    r"|(?:ال)?(?:شارع|بيت|بنايه|فيلا|فله|مبني|عماره|شقه|منزل)"
    r"|ص\.? ?ب|صندوق (?:ال)?بريد|الرمز البريدي)"
)
# Blood comes in units too, so these count only at the end of a phrase.
_DOUBTFUL_PART = (
    r"(?:unit|block|floor|suite|office|shop|warehouse|tower|camp|compound|exit|km"
    r"|(?:ال)?(?:وحده|قطعه|بلك|دور|طابق|مكتب|محل|مستودع|برج|مخرج|كيلو))"
)
_WORD_START = r"(?:(?<!\w)|(?<=(?<!\w)[وبل]))"
_PART_NUMBER = (
    rf"[ .:#]{{0,3}}(?:no\.? ?|number |رقم )?"
    rf"(?:[a-z]-?)?\d{{1,6}}(?:-\d{{4}})?[a-z]?{END}(?![,.]\d)"
)
_STREET_WORD = rf"(?!{any_of(context('function') | context('units'))} )[a-z'-]{{2,20}} "

RULES = (
    Rule("ADDRESS", rf"{START}(?:building|bldg|block|tower) [b-h](?=,)", needs=" [b-h],"),
    # With a house number or an ordinal, any words can name a street.
    Rule(
        "ADDRESS",
        rf"{START}(?<![.,:/])(?:\d{{1,5}},? (?:{_STREET_WORD}){{1,3}}"
        rf"|(?:\d{{1,5}} )?\d{{1,3}}(?:st|nd|rd|th) )(?:street|st|road|rd|avenue|ave){END}"
        r"(?! elevation| depression)",
        needs=rf" (?:street|st|road|rd|avenue|ave){END}",
    ),
    Rule(
        "ADDRESS",
        rf"{_WORD_START}(?:{_PART}{_PART_NUMBER}"
        rf"|{_DOUBTFUL_PART}{_PART_NUMBER}(?! (?!in |on |at |near )[a-z]))",
        check=has_no_unit,
    ),
)


def with_house_number(note: Note, found: Found) -> Found:
    """A street takes in a number on either side of it."""
    if found.kind != "ADDRESS":
        return found
    if before := _NUMBER_BEFORE.search(note.before(found.start, 9)):
        found = found._replace(start=found.start - len(before[0]))
    after = _NUMBER_AFTER.match(note.remaining, found.end)
    return found._replace(end=after.end()) if after and not has_unit(note, after.end()) else found


def find_postal_codes(note: Note) -> Iterator[Found]:
    """Five digits straight after a town or a street."""
    for _, end, kind in note.found:
        code = kind in ("PLACE", "ADDRESS") and _POSTAL_CODE.match(note.remaining, end)
        if code and not has_unit(note, code.end()):
            yield Found(*code.span(1), "ADDRESS")

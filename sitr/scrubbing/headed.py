"""Streets, districts and organizations that no list holds, known by a word such as "Hospital".

That word leads in Arabic (مستشفى النور) and trails in English (Al Noor Hospital).
"""

import re
from collections.abc import Iterator
from functools import cache

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.cues import Cue, cues
from sitr.scrubbing.found import Found
from sitr.scrubbing.note import Note
from sitr.scrubbing.quantities import has_unit
from sitr.scrubbing.rule import END, START, Rule
from sitr.scrubbing.vocabulary import context, prefixed

_KINDS = {"street": "ADDRESS", "district": "PLACE", "organization": "ORGANIZATION"}
_LONGEST_NAME = 5
_NAMES = (Grade.NAME, Grade.NAME_OR_WORD, Grade.FAMILY_SHAPED)
_HONORIFICS = frozenset(
    "king prince princess imam saudi national الملك الامير الاميره الامام الدكتور د".split()
)
# After these, طريق is "by way of" or "on the way to".
_NOT_A_ROAD = ("عن", "وعن")
_HOUSE_NUMBER = re.compile(r"(?<![\d.,:/])\d{1,5},? $")

_POSTAL_CODE = re.compile(r",? ([1-8]\d{4})(?!\d)")

_UNIT = (
    r"(?:villa|building|bldg|apartment|apt|flat|house|plot|street|p\.? ?o\.? ?box|zip(?: code)?"
    r"|post(?:al)? ?code|additional number)"
)
_ARABIC_UNIT = (
    r"(?:(?:ال)?(?:شارع|فيلا|فله|مبني|عماره|شقه|منزل)|ص\.? ?ب|صندوق (?:ال)?بريد|الرمز البريدي)"
)
NUMBERED_ADDRESS = Rule(
    "ADDRESS",
    rf"(?:^|\W|(?<!\w)[وبل])(?P<it>(?:{START}{_UNIT}|{_ARABIC_UNIT})[ .:#]{{0,3}}(?:no\.? ?|رقم )?"
    rf"\d{{1,6}}(?:-\d{{4}})?[a-z]?){END}(?![,.]\d)",
    check=lambda note, start, end: not has_unit(note, end),
)


def find_headed(note: Note) -> Iterator[Found]:
    heads, tails = _heads(), _tails()
    for index, word in enumerate(note.words):
        if word.key in tails and note.key(index):
            kind, first = tails[word.key], _name_before(note, index)
            if first < index:
                yield _with_number(note, Found(note.words[first].start, word.end, kind))
        elif word.key in heads and note.key(index) and note.key(index - 1) not in _NOT_A_ROAD:
            (kind, prefix), last = heads[word.key], _name_after(note, index)
            if last > index:
                yield _with_number(note, Found(word.start + prefix, note.words[last].end, kind))


def find_postal_codes(note: Note) -> Iterator[Found]:
    """Five digits straight after a town or a street."""
    for _, end, kind in note.found:
        code = kind in ("PLACE", "ADDRESS") and _POSTAL_CODE.match(note.remaining, end)
        if code and not has_unit(note, code.end()):
            yield Found(*code.span(1), "ADDRESS")


def _with_number(note: Note, found: Found) -> Found:
    number = found.kind == "ADDRESS" and _HOUSE_NUMBER.search(note.before(found.start, 9))
    return found._replace(start=found.start - len(number[0])) if number else found


def _name_before(note: Note, tail: int) -> int:
    """The first word of the name that ends at `tail`, or `tail` if the words only describe."""
    first = tail
    by_capitals = note.words[tail].written.istitle() and note.uses_capitals
    # No ordinary phrase ends in "LLC", so there is no need for a capital to mark the name.
    takes_any_word = not by_capitals and note.key(tail) in context("legal_forms")
    for index in range(tail - 1, max(-1, tail - 1 - _LONGEST_NAME), -1):
        key, gap = note.key(index), note.gap(index + 1)
        if not (key.isascii() and key.isalpha() and (note.joined(index + 1) or gap == " & ")):
            break
        if cues(key) & (Cue.FUNCTION | Cue.VERB):
            break
        if key in context("generic") or (key in _tails() and not by_capitals):
            continue
        is_capitalized = by_capitals and note.words[index].written[0].isupper()
        if _is_distinctive(key) or is_capitalized or (takes_any_word and not cues(key)):
            first = index
        elif not _is_distinctive(note.key(index - 1)) or by_capitals:
            break
    return first


def _name_after(note: Note, head: int) -> int:
    """The last word of the name that begins at `head`, or `head` if the words only describe."""
    last = head
    for index in range(head + 1, head + 1 + _LONGEST_NAME):
        key, before = note.key(index), note.key(index - 1)
        if not key.isalpha() or not (note.joined(index) or before == "د"):
            break
        if (cues(key) & (Cue.FUNCTION | Cue.VERB) and not _is_distinctive(key)) or key in _heads():
            break
        if index == head + 1:
            if {key, key.removeprefix("ال").removeprefix("لل")} & context("generic"):
                break
            if key.startswith("ي") and grade(key) not in _NAMES and key != "ينبع":
                break
        elif not (
            _is_distinctive(key)
            or cues(before) & Cue.PARTICLE
            or before in _HONORIFICS
            or (key.startswith(("ال", "لل")) and not cues(key) and index <= head + 3)
        ):
            break
        last = index
    return last


def _is_distinctive(key: str) -> bool:
    if key in _HONORIFICS or cues(key) & Cue.PARTICLE:
        return True
    is_rare = key.isascii() and len(key) > 3 and grade(key) is Grade.UNKNOWN
    return (grade(key) in _NAMES or is_rare) and key not in _tails()


@cache
def _heads() -> dict[str, tuple[str, int]]:
    return {
        word: (kind, prefix)
        for name, kind in _KINDS.items()
        for head in context(f"{name}_heads")
        for prefix, word in [(0, head), *prefixed(head)]
    }


@cache
def _tails() -> dict[str, str]:
    return {tail: kind for name, kind in _KINDS.items() for tail in context(f"{name}_tails")}

"""Streets, districts and organizations that no list holds, known by a word such as "Hospital".

That word leads in Arabic (مستشفى النور) and trails in English (Al Noor Hospital).
"""

import re
from collections.abc import Iterator
from functools import cache

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, is_attested_word, is_listed_name, is_listed_word
from sitr.saudi.places import find_place
from sitr.scrubbing.found import Span
from sitr.scrubbing.names.neighbours import next_word
from sitr.scrubbing.names.word_forms import could_be_adjective, could_be_name
from sitr.scrubbing.places.addresses import with_house_number
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context
from sitr.text.clitics import prefixed
from sitr.text.words import without_article

_KINDS = {"street": "ADDRESS", "district": "PLACE", "organization": "ORGANIZATION"}
_LONGEST_NAME = 7
_NAMES = (Grade.NAME, Grade.NAME_OR_WORD, Grade.FAMILY_SHAPED)
_HONORIFICS = frozenset(
    "king prince princess imam saudi national الملك الامير الاميره الامام الدكتور د".split()
)
# After these, طريق is "by way of" or "on the way to".
_NOT_A_ROAD = ("عن", "وعن")
_SPECIALTY = re.compile(r"(?:ology|iatry|iatrics?|pa?edics?|therapy)$")
_AT = ("at", "for", "by", "في", "لدي")


def find_headed(note: Note) -> Iterator[Span]:
    heads, tails = _heads(), _tails()
    for index, word in enumerate(note.words):
        if word.key in tails and note.key(index):
            kind, first = tails[word.key], _name_before(note, index)
            if first < index:
                yield with_house_number(note, Span(note.words[first].start, word.end, kind))
        elif word.key in heads and note.key(index) and note.key(index - 1) not in _NOT_A_ROAD:
            (kind, prefix), last = heads[word.key], _name_after(note, index)
            if last > index:
                yield with_house_number(note, Span(word.start + prefix, note.words[last].end, kind))


def find_employers(note: Note) -> Iterator[Span]:
    """An unlisted name after "works at" or يعمل في."""
    for index, word in enumerate(note.words):
        if word.key in context("employing") and note.key(index + 1) in _AT:
            end = index + 2
            while note.joined(end) and end < index + _LONGEST_NAME and _is_proper(note, end):
                end += 1
            if end > index + 2:
                yield Span(note.words[index + 2].start, note.words[end - 1].end, "ORGANIZATION")


def _is_proper(note: Note, index: int) -> bool:
    key = note.key(index)
    if not key.isalpha() or cues(key) & (Cue.FUNCTION | Cue.VERB | Cue.ROLE) or find_country(key):
        return False
    return grade(key) is not Grade.WORD or note.stands_out(index)


def _name_before(note: Note, tail: int) -> int:
    """The first word of the name that ends at `tail`, or `tail` if the words only describe."""
    first = tail
    by_capitals = note.words[tail].written.istitle() and note.uses_capitals
    # Few ordinary phrases end in "LLC", so it needs no capital to mark a name.
    takes_any_word = not by_capitals and note.key(tail) in context("legal_forms")
    is_street = _tails()[note.key(tail)] == "ADDRESS"
    for index in range(tail - 1, max(-1, tail - 1 - _LONGEST_NAME), -1):
        key, gap = note.key(index), note.gap(index + 1)
        if not (key.isascii() and key.isalpha() and (note.joined(index + 1) or gap == " & ")):
            break
        if cues(key) & (Cue.FUNCTION | Cue.VERB):
            break
        is_generic = key in context("generic") or (key in _tails() and not by_capitals)
        is_generic |= bool(_SPECIALTY.search(key))
        if is_generic and not (is_street and by_capitals and note.stands_out(index)):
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
            if {key, without_article(key)} & context("generic"):
                break
            if key.startswith("ي") and grade(key) not in _NAMES and key != "ينبع":
                break
            if _describes(note, head):
                break
        elif not (
            _is_distinctive(key)
            or cues(before) & Cue.PARTICLE
            or (grade(key) is not Grade.WORD and before.startswith("ال") and key[0] not in "وبلي")
            or before in _HONORIFICS
            or (index <= head + 3 and (key[:2] == "لل" or (key[:2] == "ال" and not cues(key))))
        ):
            break
        last = index
    return last


def _describes(note: Note, head: int) -> bool:
    """An adjective that agrees with the head, a verb or a new phrase is no name: بنك ممتاز."""
    key, is_feminine = note.key(head + 1), note.key(head).endswith(("ه", "ات"))
    is_adjective = key in context("adjectives")
    is_word = grade(key) is Grade.WORD or (not is_listed_name(key) and is_attested_word(key))
    if key.isascii() or key.startswith("ال") or not (is_word or is_adjective) or find_place(key):
        return False
    if key.startswith(("و", "بال", "لل")) and not is_listed_word(key) and key != "وادي":
        return True
    if _heads()[note.key(head)][0] != "ORGANIZATION":
        return is_adjective
    # مؤسسة ركن البناء
    if next_word(note, head + 1).startswith("ال") or key in _HONORIFICS or cues(key) & Cue.PARTICLE:
        return False
    if is_adjective or could_be_adjective(key):
        return key.endswith("ه") or not is_feminine
    return not could_be_name(key) and not key.endswith("نا")


def _is_distinctive(key: str) -> bool:
    if key in _HONORIFICS or cues(key) & Cue.PARTICLE:
        return True
    is_rare = key.isascii() and len(key) > 3 and grade(key) is Grade.UNKNOWN
    is_rare &= not is_attested_word(key)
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

"""People's names: find one word that must be a name, then take in the rest.

The less a word looks like a name by itself, the more its neighbours have to say.
"""

from collections.abc import Iterator
from functools import lru_cache

from sitr.saudi.lexicon import (
    Grade,
    grade,
    is_attested_name,
    is_attested_word,
    is_family_name,
    is_listed_word,
    is_usual_name,
)
from sitr.scrubbing.found import Span
from sitr.scrubbing.names.arabic import is_arabic_name
from sitr.scrubbing.names.extent import name_end, name_start
from sitr.scrubbing.names.latin import is_latin_name
from sitr.scrubbing.names.neighbours import (
    LIKELY,
    continues_list,
    has_title,
    next_word,
    second_half,
)
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note, words_of
from sitr.scrubbing.reading.vocabulary import context
from sitr.scrubbing.row.own import Own, read_own
from sitr.text.clitics import unprefixed

_LISTED = (Grade.NAME, Grade.NAME_OR_WORD)
_SHAPED = (Grade.FAMILY_SHAPED, Grade.RARELY_A_NAME)


def find_people(note: Note) -> Iterator[Span]:
    own = read_own(note.own)
    previous_end = 0
    for index, word in enumerate(note.words):
        if index < previous_end or not note.key(index).isalpha():
            continue
        prefix = _own_prefix(note, index, own) if own.name_parts else None
        if prefix is None:
            prefix, key = _likeliest_reading(word.key)
            if not _is_name(note, index, key, previous_end):
                continue
        first, prefix = (index, prefix) if prefix else name_start(note, index, previous_end)
        previous_end = name_end(note, index, own)
        yield Span(note.words[first].start + prefix, note.words[previous_end - 1].end, "NAME")


def find_repeated_names(note: Note) -> Iterator[Span]:
    """An unlisted word that was part of a name once in a text is one throughout."""
    names = {
        word
        for start, end, kind in note.found
        if kind == "NAME"
        for word in words_of(note.text[start:end])
        if len(word) > 2 and grade(word) in (Grade.UNKNOWN, Grade.FAMILY_SHAPED) and not cues(word)
        if word.isascii() or not is_attested_word(word)
    }
    for index, word in enumerate(note.words if names else ()):
        for prefix, key in [(0, word.key), *unprefixed(word.key)]:
            if key in names and note.key(index):
                yield Span(word.start + prefix, word.end, "NAME")


def _own_prefix(note: Note, index: int, own: Own) -> int | None:
    """The length of the prefix before a part of the row's own name, if the word is one."""
    key = note.key(index)
    if cues(key) & Cue.FUNCTION and not note.words[index].written.istitle():
        return None
    if own.names(key) or key + second_half(note, index) in own.name_parts:
        return 0
    if key.isascii() or grade(key) in _LISTED:
        return None
    return next((prefix for prefix, rest in unprefixed(key) if own.names(rest)), None)


@lru_cache(maxsize=200_000)
def _likeliest_reading(key: str) -> tuple[int, str]:
    """How many letters of a word are an attached prefix, and the rest."""
    # A word that is listed whole is not taken apart: كريم is not ك and ريم.
    if grade(key) in (*_LISTED, Grade.RARELY_A_NAME) or is_listed_word(key):
        return 0, key
    readings = unprefixed(key)
    if is_attested_word(key):
        # فلوسي is "my money" and not "so Lucy", but بعلي is more often "with Ali" than a word.
        readings = [r for r in readings if key[0] in "وبل" and grade(r[1]) in _LISTED + _SHAPED]
        readings += [
            r for r in unprefixed(key) if cues(r[1]) & (Cue.LINEAGE | Cue.OPENER | Cue.SERVANT)
        ]
    for wanted in (*LIKELY, Grade.RARELY_A_NAME):
        for prefix, rest in readings:
            if grade(rest) is wanted:
                return prefix, rest
    others = [r for r in readings if cues(r[1]) & (Cue.KUNYA | Cue.SERVANT | Cue.LINEAGE)]
    if not is_attested_word(key) and not is_attested_name(key):
        others += [r for r in readings if is_usual_name(r[1]) and len(r[1]) > 3]
    # Few names begin with و, so before an unknown word it is "and".
    is_conjoined = key.startswith("و") and grade(key) is Grade.UNKNOWN and len(key) > 4
    is_conjoined &= not is_usual_name(key)
    is_conjoined &= is_attested_word(key[1:]) or not is_attested_word(key)
    return next(iter(others), (1, key[1:]) if is_conjoined else (0, key))


def _is_name(note: Note, index: int, key: str, previous_end: int) -> bool:
    if (rest := second_half(note, index)) and grade(key + rest) is Grade.NAME:
        # الدين is also "the debt".
        is_phrase = key in context("blessings") | context("measures") | context("of_debts")
        return not (is_phrase or key.startswith("ال") or cues(key) & Cue.FUNCTION)
    if key == "o" and rest:
        return has_title(note, index)
    if cues(key) & Cue.PARTICLE:
        return _opens_name(note, index, key)
    in_list = continues_list(note, previous_end, index)
    if key.isascii():
        return is_latin_name(note, index, in_list)
    return is_arabic_name(note, index, key, in_list)


def _opens_name(note: Note, index: int, particle: str) -> bool:
    """Abu Fahad, عبد الله and Al-Wabel, but not "أم لا" or "abd pain"."""
    following = next_word(note, index)
    if not following.isalpha() or cues(following) & Cue.FUNCTION:
        return False
    if particle == "ال" and "آ" not in note.words[index].written:
        # The article, typed apart from its word.
        return grade(following) in _LISTED and not following.isascii()
    if cues(particle) & Cue.SERVANT:
        return particle != "abd" or grade(following) in LIKELY or following in ("al", "el", "allah")
    if cues(particle) & Cue.OPENER:
        return grade(following) is not Grade.WORD or not (particle.isascii() or cues(following))
    if cues(particle) & Cue.LINEAGE:
        return is_family_name(following) or grade(following) is Grade.RARELY_A_NAME
    is_plain = grade(following) is Grade.WORD or following in context("mostly_words")
    is_plain |= grade(following) is Grade.UNKNOWN and is_attested_word(following)
    could_be_child = not is_plain and not following.startswith("ال") and not particle.isascii()
    return bool(cues(particle) & Cue.KUNYA) and (grade(following) in _LISTED or could_be_child)

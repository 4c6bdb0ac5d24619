"""People's names: find one word that must be a name, then take in the rest.

The less a word looks like a name by itself, the more its neighbours have to say.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, is_family_name, is_listed_word
from sitr.scrubbing.cues import Cue, cues
from sitr.scrubbing.found import Found
from sitr.scrubbing.name_extent import LIKELY, could_be_name, name_end, name_start
from sitr.scrubbing.neighbours import (
    acts,
    continues_list,
    cue_before,
    has_family_name,
    has_title,
    is_eponym,
    next_word,
    second_half,
)
from sitr.scrubbing.note import Note, words_of
from sitr.scrubbing.own import Own, read_own
from sitr.scrubbing.vocabulary import context, unprefixed

_LISTED = (Grade.NAME, Grade.NAME_OR_WORD)
# Spellings that English and the names of drugs hardly use.
_ROMANIZED_ARABIC = re.compile(
    r"(?=\w{5})\w*?(?:kh|dh[aeiou]|q[aeio]|aa|^gh[aeiu]|ee[bfmq]|[^a]ah$)"
)


def find_people(note: Note) -> Iterator[Found]:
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
        yield Found(note.words[first].start + prefix, note.words[previous_end - 1].end, "NAME")


def find_repeated_names(note: Note) -> Iterator[Found]:
    """An unlisted word that was part of a name once in a text is one throughout."""
    names = {
        word
        for start, end, kind in note.found
        if kind == "NAME"
        for word in words_of(note.text[start:end])
        if len(word) > 2 and grade(word) in (Grade.UNKNOWN, Grade.FAMILY_SHAPED) and not cues(word)
    }
    for index, word in enumerate(note.words if names else ()):
        for prefix, key in [(0, word.key), *unprefixed(word.key)]:
            if key in names and note.key(index):
                yield Found(word.start + prefix, word.end, "NAME")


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
    for wanted in (*LIKELY, Grade.RARELY_A_NAME):
        for prefix, rest in readings:
            if grade(rest) is wanted:
                return prefix, rest
    particles = (r for r in readings if cues(r[1]) & (Cue.KUNYA | Cue.SERVANT))
    return next(particles, (0, key))


def _is_name(note: Note, index: int, key: str, previous_end: int) -> bool:
    if (rest := second_half(note, index)) and grade(key + rest) is Grade.NAME:
        return True
    if key == "o" and rest:
        return has_title(note, index)
    if cues(key) & Cue.PARTICLE:
        return _opens_name(note, index, key)
    likelihood = grade(key)
    if likelihood is Grade.WORD:
        return key.isascii() and _is_word_as_name(note, index)
    if likelihood is Grade.NAME:
        return not is_eponym(note, index)
    in_list = continues_list(note, previous_end, index)
    if likelihood is Grade.UNKNOWN:
        return _is_unknown_name(note, index, in_list)
    if likelihood is Grade.RARELY_A_NAME or key in context("mostly_words"):
        if key.isascii():
            return _is_rare_latin_name(note, index, in_list)
        return _is_rare_arabic_name(note, index, key)
    if key.isascii():
        return not is_eponym(note, index)
    return _is_doubtful_arabic_name(note, index, key, in_list)


def _opens_name(note: Note, index: int, particle: str) -> bool:
    """Abu Fahad, عبد الله and Al-Wabel, but not "أم لا" or "abd pain"."""
    following = next_word(note, index)
    if not following.isalpha() or cues(following) & Cue.FUNCTION:
        return False
    if cues(particle) & Cue.SERVANT:
        return particle != "abd" or grade(following) in LIKELY or following in ("al", "el", "allah")
    if cues(particle) & Cue.OPENER:
        return grade(following) is not Grade.WORD or not (particle.isascii() or cues(following))
    return bool(cues(particle) & Cue.KUNYA) and grade(following) in _LISTED


def _is_doubtful_arabic_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    if has_title(note, index) or has_family_name(note, index):
        return True
    following, before = next_word(note, index), cue_before(note, index)
    if note.key(index - 1) in context("before_words") or (key == "عمر" and following.isdigit()):
        return False
    if grade(key) is Grade.FAMILY_SHAPED:
        return bool(before & (Cue.PERSONAL | Cue.NAMING | Cue.ROLE)) or (
            bool(before or not note.joined(index)) and acts(note, index)
        )
    is_adjective = key in context("adjectives")
    if is_adjective and (following in context("complements") or following[:3] == "بال"):
        return bool(before & (Cue.VERB | Cue.NAMING))
    has_preposition = note.key(index) != key and note.key(index)[0] != "و"
    if in_list or before or has_preposition or grade(following) in _LISTED:
        return True
    # It governs the next word, as a name cannot: عمر المريض, "the patient's age".
    if following.startswith("ال") and not cues(following) & Cue.FUNCTION:
        return grade(following) is not Grade.WORD
    opens_clause = not note.joined(index) or note.key(index) != key
    if key.startswith("ال") or is_adjective:
        return acts(note, index) or (not note.joined(index) and note.key(index) == key)
    return opens_clause or not following or bool(cues(following))


def _is_rare_arabic_name(note: Note, index: int, key: str) -> bool:
    if cues(key) & (Cue.FUNCTION | Cue.TITLE):
        return False
    following, before = next_word(note, index), cue_before(note, index)
    if before & Cue.NAMING or has_title(note, index):
        return True
    if has_family_name(note, index) and not cues(key):
        return True
    if cues(key) or key in context("calendar") or following.startswith(("ال", "امس")):
        return False
    if before & Cue.ROLE:
        return not following or acts(note, index)
    return bool(before & Cue.PERSONAL) or (not note.joined(index) and acts(note, index))


def _is_rare_latin_name(note: Note, index: int, in_list: bool) -> bool:
    word, following = note.words[index], next_word(note, index)
    is_capitalized = word.written.istitle()
    is_function = cues(word.key) & Cue.FUNCTION
    if has_title(note, index) or has_family_name(note, index):
        return is_capitalized or not is_function
    if word.key in context("calendar"):
        return acts(note, index) and not cues(note.key(index - 1)) & Cue.FUNCTION
    if is_eponym(note, index) or (find_country(word.key) and not acts(note, index)):
        return False
    if note.stands_out(index) or acts(note, index):
        return is_capitalized or not is_function
    if is_function and not is_capitalized:
        return False
    if in_list or cue_before(note, index) & (Cue.NAMING | Cue.PERSONAL):
        return not is_family_name(word.key)
    # "Grace from billing", but not "Bill from the clinic".
    is_placed = following in ("from", "in", "at") and not cues(note.key(index + 2)) & Cue.FUNCTION
    return is_capitalized and is_placed and not is_family_name(word.key)


def _is_unknown_name(note: Note, index: int, in_list: bool) -> bool:
    key = note.key(index)
    if len(key) < 3 or cues(key):
        return False
    before = cue_before(note, index)
    if has_title(note, index) or before & Cue.NAMING:
        return key.isascii() or not key.startswith(("ي", "بال", "لل")) or could_be_name(key)
    if not could_be_name(key) or is_eponym(note, index):
        return False
    if has_family_name(note, index) or before & (Cue.ROLE | Cue.PERSONAL):
        return not _is_abbreviation(note, index)
    if not key.isascii():
        return bool(before or not note.joined(index)) and acts(note, index)
    if in_list or acts(note, index):
        return not _is_abbreviation(note, index)
    return bool(_ROMANIZED_ARABIC.match(key)) or _is_capitalized_as_name(note, index)


def _is_capitalized_as_name(note: Note, index: int) -> bool:
    """Drugs and products have capitals too, so an unlisted word needs one more sign."""
    following = next_word(note, index)
    if not note.words[index].written.istitle() or not note.uses_capitals or following.isdigit():
        return False
    if following in context("after_people"):
        return True
    if note.key(index - 1) in ("by", "to", "from", "with"):
        return note.key(index - 2) not in context("prescribing")
    is_pair = bool(following) and note.stands_out(index + 1)
    return is_pair and grade(following) is not Grade.WORD and could_be_name(following)


def _is_word_as_name(note: Note, index: int) -> bool:
    """Only a capital can make a name of a word that no list of names holds: Dr Stone."""
    word = note.words[index]
    if not word.written.istitle() or cues(word.key) or not note.uses_capitals:
        return False
    is_named = note.key(index - 1) == "named" and note.stands_out(index)
    return is_named or has_title(note, index)


def _is_abbreviation(note: Note, index: int) -> bool:
    written = note.words[index].written
    return (
        written.isascii()
        and not written.istitle()
        and (len(written) <= 3 or (written.isupper() and note.uses_capitals))
    )

"""What Arabic grammar says about a word, from the words on either side."""

import re

from sitr.saudi.lexicon import (
    Grade,
    grade,
    is_attested_word,
    is_listed_name,
    is_listed_word,
)
from sitr.scrubbing.names.extent import LIKELY
from sitr.scrubbing.names.neighbours import (
    acts,
    cue_before,
    next_word,
)
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

DEFINITE = re.compile(r"^[وبفك]?(?:ال|لل)|(?:ه|ها|هم|ي|ك|نا)$")
STRONG = Cue.NAMING | Cue.ROLE | Cue.PERSONAL


def has_verb(note: Note, index: int) -> bool:
    """One of the things that people do follows, and not as a new clause."""
    following = next_word(note, index)
    is_conjoined = following.startswith("و") and bool(cues(following[1:]) & Cue.VERB)
    return bool(cues(following) & Cue.VERB) and not is_conjoined


def has_owner(note: Note, index: int) -> bool:
    """بطاقة سعيد, or مع سعيد. Other prepositions take a thing as often as a person."""
    before = note.key(index - 1) if cue_before(note, index) else ""
    return before in context("possessions") or before in context("personal_prepositions")


def is_name_too(following: str) -> bool:
    if cues(following) & Cue.SERVANT:
        return True
    is_word = grade(following) is Grade.FAMILY_SHAPED and is_attested_word(following)
    return grade(following) in LIKELY and not is_word and following not in context("adjectives")


def governs(following: str) -> bool:
    """A noun can own the next one, as a name cannot: عمر المريض, "the patient's age"."""
    if not following.startswith("ال") or is_listed_name(following):
        return False
    is_common = is_listed_word(following) or is_attested_word(following)
    return is_common and not cues(following) & Cue.FUNCTION


def is_lone_family_name(note: Note, index: int, key: str) -> bool:
    """After a noun, a word with the article is its adjective: القسط الشهري, راتبه الشهري."""
    if cue_before(note, index) & (STRONG | Cue.VERB) or note.key(index) != key:
        return note.key(index)[0] != "و" or grade(key) is Grade.NAME_OR_WORD or acts(note, index)
    previous = note.key(index - 1) if note.joined(index) else ""
    if not previous or cues(previous) & (Cue.FUNCTION | Cue.PREPOSITION):
        return True
    # Only a definite noun takes such an adjective, so after any other the word is its owner.
    return grade(key) is not Grade.RARELY_A_NAME and not DEFINITE.search(previous)

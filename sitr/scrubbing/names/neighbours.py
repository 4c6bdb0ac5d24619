"""What the words on either side say about whether a word is someone's name."""

import re

from sitr.saudi.lexicon import (
    Grade,
    grade,
    is_attested_word,
    is_family_name,
    is_listed_name,
    is_listed_word,
)
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

LIKELY = (Grade.NAME, Grade.NAME_OR_WORD, Grade.FAMILY_SHAPED)
DEFINITE = re.compile(r"^[وبفك]?(?:ال|لل)|(?:ه|ها|هم|ي|ك|نا)$")
STRONG = Cue.NAMING | Cue.ROLE | Cue.PERSONAL

_AFTER_TITLE = frozenset((" ", ".", ". ", " . ", "/", "/ ", " / ", " /", ":", ": ", " : "))
_AFTER_LABEL = _AFTER_TITLE - {".", ". ", " . "} | {", ", " (", " - ", ' "'}
_INTRODUCING = Cue.NAMING | Cue.ROLE | Cue.VERB | Cue.PERSONAL | Cue.PREPOSITION
# The masculine present and the feminine past, which few nouns resemble.
_ARABIC_VERB = re.compile(r"ي(?!وم)\w{3,}|(?!ال)\w{2,}[^اوي]ت")
_LIST_GAPS = (", ", "/", " / ", " & ")


def next_word(note: Note, index: int) -> str:
    """Empty where punctuation or an identifier comes first."""
    return note.key(index + 1) if note.joined(index + 1) else ""


def second_half(note: Note, index: int) -> str:
    """The rest of a name that is written in two pieces, as Sa'ad and ضيف الله are, if any."""
    following = next_word(note, index)
    if following and note.gap(index + 1) == "'":
        return "" if following in ("s", "d", "t", "ll", "ve") else following
    return following if following in context("second_halves") else ""


def cue_before(note: Note, index: int) -> int:
    if note.key(index - 1) in ("is", "was") and note.key(index - 2) == "name":
        return Cue.NAMING
    if note.key(index - 1) in ("to", "2", "with", "w", "مع") and note.key(index - 2) in context(
        "addressing"
    ):
        return Cue.PERSONAL
    if note.key(index - 1) in ("w", "sr") and note.gap(index) in ("/", "/ ", ". "):
        return Cue.ROLE if note.words[index].written.istitle() else 0
    return cues(note.key(index - 1)) & _INTRODUCING if note.gap(index) in _AFTER_LABEL else 0


def has_title(note: Note, index: int) -> bool:
    before, gap = note.key(index - 1), note.gap(index)
    if gap not in _AFTER_TITLE:
        return False
    if before in context("short_titles"):
        # After a number, م is the era or "p.m.".
        return (gap != " " or before == "د") and not note.key(index - 2).isdigit()
    # A stop after a whole word ends a sentence; after Dr it does not.
    return bool(cues(before) & Cue.TITLE) and ("." not in gap or len(before) <= len("prof"))


def has_family_name(note: Note, index: int) -> bool:
    following = next_word(note, index)
    if cues(following) & Cue.OPENER:
        after = next_word(note, index + 1)
        is_name = after.isalpha() and grade(after) is not Grade.WORD
        return (
            not cues(following) & Cue.KUNYA and is_name and after.isascii() == following.isascii()
        )
    if grade(following) is Grade.NAME:
        return is_family_name(following)
    # After a word with the article, another is its adjective: القسط الشهري.
    return not note.key(index).startswith("ال") and (
        grade(following) is Grade.FAMILY_SHAPED
        or (grade(following) is Grade.NAME_OR_WORD and is_family_name(following))
    )


def acts(note: Note, index: int) -> bool:
    """Whether a verb follows that only a person could be the subject of."""
    following = next_word(note, index)
    if following in ("ما", "لم", "لا", "قد"):
        following = next_word(note, index + 1)
    if _ARABIC_VERB.fullmatch(following) and not cues(following) & Cue.FUNCTION:
        return grade(following) in (Grade.WORD, Grade.UNKNOWN)
    return bool(cues(following) & Cue.VERB) and following not in context("impersonal_verbs")


def follows_job_title(note: Note, index: int) -> bool:
    """A role of two words: عامل النظافة, مدير الفرع."""
    is_phrase = note.joined(index) and note.joined(index - 1) and note.key(index - 1)[:2] == "ال"
    return is_phrase and bool(cues(note.key(index - 2)) & Cue.ROLE)


def continues_list(note: Note, previous_end: int, index: int) -> bool:
    """Whether a word is the next item after the name that ended at `previous_end`."""
    if previous_end == 0:
        return False
    if index == previous_end:
        is_conjoined = note.gap(index) in (" ", ", ") and note.key(index).startswith("و")
        is_marked = note.stands_out(index) or (
            not note.key(index).isascii() and not next_word(note, index)
        )
        return is_conjoined or (note.gap(index) in _LIST_GAPS and is_marked)
    return index == previous_end + 1 and note.key(previous_end) in ("and", "و")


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

"""Whether a word in Latin letters is a name where it stands. A capital helps, if there is one."""

import re

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, is_attested_word, is_family_name
from sitr.scrubbing.names.clinical import is_clinical_term, is_eponym
from sitr.scrubbing.names.neighbours import acts, cue_before, has_family_name, has_title, next_word
from sitr.scrubbing.names.word_forms import could_be_name
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

# Spellings that English and the names of drugs hardly use.
_ROMANIZED_ARABIC = re.compile(
    r"(?=\w{5})\w*?(?:kh|dh[aeiou]|q[aeio]|aa|^gh[aeiu]|ee[bfmq]|[^a]ah$)"
)


def is_latin_name(note: Note, index: int, in_list: bool) -> bool:
    key = note.key(index)
    if note.key(index + 1) == "t" and note.gap(index + 1) == "'":
        return False
    if grade(key) is not Grade.WORD and is_clinical_term(note, index):
        return has_title(note, index) or has_family_name(note, index)
    if grade(key) is Grade.WORD:
        return _is_word_as_name(note, index)
    is_unlisted = grade(key) in (Grade.UNKNOWN, Grade.FAMILY_SHAPED)
    if is_unlisted and is_attested_word(key) and not note.stands_out(index):
        return has_title(note, index) or bool(cue_before(note, index) & Cue.NAMING)
    if grade(key) is Grade.UNKNOWN:
        return _is_unknown_name(note, index, in_list)
    if grade(key) is Grade.RARELY_A_NAME or key in context("mostly_words"):
        return _is_rare_name(note, index, in_list)
    return not is_eponym(note, index)


def _is_rare_name(note: Note, index: int, in_list: bool) -> bool:
    word, following = note.words[index], next_word(note, index)
    is_capitalized = word.written.istitle()
    is_function = cues(word.key) & Cue.FUNCTION
    if has_title(note, index) or has_family_name(note, index):
        return is_capitalized or not is_function
    if is_capitalized and cue_before(note, index) & Cue.ROLE and note.gap(index) == " ":
        return note.stands_out(index)
    if word.key in context("calendar"):
        return acts(note, index) and not cues(note.key(index - 1)) & Cue.FUNCTION
    if is_eponym(note, index) or (find_country(word.key) and not acts(note, index)):
        return False
    if note.stands_out(index) or acts(note, index):
        return is_capitalized or not is_function
    if in_list or cue_before(note, index) & (Cue.NAMING | Cue.PERSONAL):
        return not is_family_name(word.key)
    # "Grace from billing", but not "Bill from the clinic".
    is_placed = (
        following in ("from", "in", "at", "on") and not cues(note.key(index + 2)) & Cue.FUNCTION
    )
    return is_capitalized and is_placed and not is_family_name(word.key)


def _is_unknown_name(note: Note, index: int, in_list: bool) -> bool:
    key = note.key(index)
    if len(set(key)) < 2 or len(key) < 3 or cues(key):
        return False
    before = cue_before(note, index)
    if has_title(note, index) or before & Cue.NAMING:
        return True
    if not could_be_name(key) or is_eponym(note, index):
        return False
    is_introduced = in_list or before & (Cue.ROLE | Cue.PERSONAL)
    if is_introduced or has_family_name(note, index) or acts(note, index):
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
    if note.key(index + 1) == "s" and note.gap(index + 1) == "'":
        return True
    if _is_subject(note, index):
        return True
    is_pair = bool(following) and note.stands_out(index + 1)
    return is_pair and grade(following) is not Grade.WORD and could_be_name(following)


def _is_subject(note: Note, index: int) -> bool:
    """What follows is more often said of people than of drugs."""
    following = next_word(note, index)
    is_verb = following.endswith("ed") or bool(cues(following) & Cue.VERB)
    return is_verb or following in ("can", "cannot", "known", "on", "and", "is", "was", "had")


def _is_word_as_name(note: Note, index: int) -> bool:
    """Only a capital can make a name of a word that no list of names holds: Dr Stone."""
    word = note.words[index]
    if not word.written.istitle() or cues(word.key) or not note.uses_capitals:
        return False
    is_named = note.key(index - 1) == "named" and note.stands_out(index)
    has_role = cue_before(note, index) & Cue.ROLE and note.gap(index) == " "
    # The role is in lower case, so this is no heading such as "Customer Care".
    is_introduced = (
        has_role and note.words[index - 1].written.islower() and word.key not in context("calendar")
    )
    is_alone = not next_word(note, index) or not note.stands_out(index + 1)
    return (
        is_named
        or has_title(note, index)
        or bool(is_introduced and is_alone)
        or _has_surname(note, index)
    )


def _has_surname(note: Note, index: int) -> bool:
    """Blessing Alharbi, in the middle of a sentence."""
    following = next_word(note, index)
    is_surname = grade(following) is Grade.NAME and is_family_name(following)
    return is_surname and note.stands_out(index) and note.stands_out(index + 1)


def _is_abbreviation(note: Note, index: int) -> bool:
    written = note.words[index].written
    return not written.istitle() and (
        len(written) <= 3 or (written.isupper() and note.uses_capitals)
    )

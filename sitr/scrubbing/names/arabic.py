"""Whether an Arabic word is a name where it stands. Many names are words, and there is no case."""

import re

from sitr.saudi.lexicon import Grade, grade, is_attested_word, is_listed_name
from sitr.scrubbing.names.arabic_unlisted import is_unlisted_name
from sitr.scrubbing.names.clinical import is_arabic_eponym
from sitr.scrubbing.names.neighbours import (
    DEFINITE,
    STRONG,
    acts,
    cue_before,
    follows_job_title,
    governs,
    has_family_name,
    has_owner,
    has_title,
    has_verb,
    is_lone_family_name,
    is_name_too,
    next_word,
)
from sitr.scrubbing.names.word_forms import could_be_name
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

_VERB_FORM = re.compile(r"[وف]?(?:(?:ب?[يت]|ان)\w{3,}|(?!ال)\w{2,}(?:[^اوي]ت|وا|ون))")


def is_arabic_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    """`key` is the word without an attached prefix."""
    likelihood = grade(key)
    if is_arabic_eponym(note, index):
        return False
    if key == "على":
        # A common spelling of علي, but far more often "on".
        is_introduced = cue_before(note, index) & (Cue.ROLE | Cue.NAMING) or not note.joined(index)
        return has_title(note, index) or (bool(is_introduced) and has_family_name(note, index))
    if _is_sure(key):
        return True
    if likelihood is not Grade.WORD and _heads_list(note, index, key):
        return True
    is_word = likelihood is Grade.FAMILY_SHAPED and is_attested_word(key)
    if is_word or likelihood in (Grade.UNKNOWN, Grade.WORD):
        return is_unlisted_name(note, index, key, in_list)
    if cues(key) & (Cue.FUNCTION | Cue.TITLE):
        return has_title(note, index) and has_family_name(note, index)
    if has_title(note, index) or cue_before(note, index) & Cue.NAMING:
        return True
    if has_family_name(note, index) or _is_pair(note, index, key):
        return True
    if note.key(index - 1) in context("before_words") and note.joined(index):
        return False
    if likelihood is Grade.RARELY_A_NAME:
        return _is_rare_name(note, index, key, in_list)
    if key.startswith("ال"):
        return in_list or is_lone_family_name(note, index, key)
    return _is_doubtful_name(note, index, key, in_list)


def _is_doubtful_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    following, before = next_word(note, index), cue_before(note, index)
    if key == "عمر" and following.isdigit():
        return False
    if note.key(index) == "علي" and not in_list and _is_preposition(note, index):
        return False
    is_adjective = key in context("adjectives")
    if is_adjective and following.startswith("بال"):
        return bool(before & Cue.VERB)
    if in_list or _has_preposition(note, index, key) or is_name_too(following):
        return True
    if is_adjective:
        return _is_adjective_as_name(note, index)
    if before & (STRONG | Cue.VERB) or has_owner(note, index):
        return True
    return not governs(following)


def _is_preposition(note: Note, index: int) -> bool:
    """علي is also "on me", and a common spelling of على, "on"."""
    following, before = next_word(note, index), cue_before(note, index)
    if before & (STRONG | Cue.PREPOSITION) or is_listed_name(following):
        return False
    if before & Cue.VERB:
        return not following and note.key(index - 1) in ("رد", "ردت", "ردوا", "يرد", "ترد")
    is_word = grade(following) is Grade.WORD or is_attested_word(following)
    has_object = is_word and (following.startswith(("ا", "ه")) or DEFINITE.search(following))
    previous = note.key(index - 1) if note.joined(index) else ""
    return bool(has_object or (_VERB_FORM.fullmatch(previous) and not acts(note, index)))


def _is_adjective_as_name(note: Note, index: int) -> bool:
    """جميل opens many a review, and follows many a noun."""
    following = next_word(note, index)
    if before := cue_before(note, index):
        return bool(before & STRONG) or (note.key(index - 1) != "و" and not governs(following))
    if note.joined(index):
        return has_verb(note, index)
    if not following:
        # Alone, or as the label of what follows.
        return not note.key(index + 1).isalpha() or ":" in note.gap(index + 1)
    return acts(note, index) or _is_topic(note, index) or following.endswith(("هم", "ني"))


def _is_topic(note: Note, index: int) -> bool:
    """It opens a clause about someone: جميل تعامله ممتاز, "Jamil, his manner is excellent"."""
    following = next_word(note, index)
    pronoun = "ها" if note.key(index).endswith("ه") else "ه"
    is_owned = note.words[index + 1].written.endswith(pronoun)
    return is_owned or following == note.key(index)


def _is_pair(note: Note, index: int, key: str) -> bool:
    """Two words that are each doubtful are seldom side by side by chance: ظفر إقبال."""
    following = next_word(note, index)
    is_listed = grade(following) in (Grade.NAME_OR_WORD, Grade.RARELY_A_NAME)
    is_listed &= following not in context("adjectives") or key not in context("adjectives")
    if not is_listed or key.startswith("ال") or cues(following) & (Cue.FUNCTION | Cue.VERB):
        return False
    return not {key, following} <= context("mostly_words")


def _heads_list(note: Note, index: int, key: str) -> bool:
    """What "and" joins to a sure name is a name too: الصقري وتوفيق."""
    following = next_word(note, index)
    is_joined = following.startswith("و") and _is_given_name(note, index + 1, following[1:])
    return is_joined and not cues(key) and could_be_name(key) and key not in context("mostly_words")


def _is_given_name(note: Note, index: int, key: str) -> bool:
    return _is_sure(key) or (grade(key) is Grade.NAME_OR_WORD and has_family_name(note, index))


def _is_sure(key: str) -> bool:
    is_word_too = key in context("adjectives") or cues(key) & Cue.FUNCTION
    return grade(key) is Grade.NAME and not is_word_too


def _is_rare_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    following, before = next_word(note, index), cue_before(note, index)
    is_mostly_word = key in context("mostly_words") or key in context("calendar") or key[:2] == "ال"
    if in_list and not following and not cues(key):
        return True
    if cues(key):
        # صديق is "friend", but a name straight after another such word.
        return bool(before & (Cue.ROLE | Cue.PERSONAL)) and acts(note, index)
    if before & Cue.ROLE and key not in context("adjectives"):
        # It may be the object in طلب العميل خطاب تعريف, or the verb in العميل وعد بالسداد.
        has_other_part = cues(note.key(index - 2)) & Cue.VERB or following.startswith(
            ("ب", "ان", "على")
        )
        return not (is_mostly_word and following and has_other_part) or acts(note, index)
    if governs(following):
        return False
    if not note.joined(index) and acts(note, index):
        return True
    if is_mostly_word:
        return bool(before & Cue.PERSONAL) and key not in context("calendar")
    if follows_job_title(note, index):
        return True
    if is_name_too(following):
        return True
    is_introduced = before & (STRONG | Cue.VERB) or has_owner(note, index)
    is_alone = not following and (bool(before) or not note.joined(index))
    return bool(is_introduced or in_list or is_alone)


def _has_preposition(note: Note, index: int, key: str) -> bool:
    """بعلي and بعيد can both be read whole, so they need a verb."""
    written = note.key(index)
    if written in (key, f"و{key}", f"ف{key}", f"ك{key}"):
        return False
    return not is_attested_word(written) or bool(cue_before(note, index) & Cue.VERB)

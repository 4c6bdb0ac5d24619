"""Whether an Arabic word that no list of names holds is a name all the same."""

import re

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import (
    Grade,
    grade,
    is_attested_name,
    is_attested_word,
    is_listed_word,
    is_usual_name,
)
from sitr.scrubbing.names.neighbours import (
    DEFINITE,
    LIKELY,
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
from sitr.scrubbing.names.word_forms import (
    could_be_adjective,
    could_be_name,
    is_done_to_me,
    is_foreign,
    is_inflected,
    is_state,
)
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context

_RELATIVE = re.compile(r"(?:اخو|اخي|اخت|ابن|ابنت|بنت|ولد|زوج|زوجت|والد|والدت|زميل|زميلت)ها?")
# These only end like a family name: المباني, الأغاني.
_PLURAL = re.compile(r"ال[ما].ا.ي")
_TO_NUMBER = re.compile(r"[ ,:(-]{1,3}(?:(?:رقم )?(?:هوي|اقام|جوال)\w{0,3}[ :]{1,2})?")


def is_unlisted_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    if len(key) < 3 or cues(key):
        return False
    if is_attested_name(key) and _stands_as_name(note, index, key, in_list):
        return True
    if grade(key) is not Grade.WORD:
        decide = _is_word_as_name if is_attested_word(key) else _is_unknown_name
        return decide(note, index, key, in_list)
    return (
        _is_declared(note, index, key)
        or _begins_full_name(note, index, key)
        or _is_relative(note, index, key)
        or (not is_listed_word(key) and _is_inflection_by_chance(note, index, key))
    )


def _stands_as_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    """Someone is known to bear the name, so any place where a person is expected will do."""
    before, following = cue_before(note, index), next_word(note, index)
    if has_title(note, index) or before & (Cue.NAMING | Cue.PERSONAL):
        return True
    if _follows_person(note, index):
        is_placed = not following or acts(note, index)
        return (
            not could_be_adjective(key)
            or (is_placed and not is_state(key))
            or has_verb(note, index)
        )
    if governs(following) or is_inflected(key):
        return False
    if is_usual_name(key):
        return True
    if could_be_adjective(key):
        return has_verb(note, index) and (bool(before) or not note.joined(index))
    if acts(note, index) and (before or not note.joined(index)):
        return True
    if key.startswith("ال") and (is_listed_word(key) or is_listed_word(key[2:])):
        # موعد الصباح is the morning's appointment.
        return False
    # A noun with the article is the usual object of a verb.
    is_object = before & (Cue.ROLE | Cue.VERB) and not (following and key.startswith("ال"))
    return in_list or has_owner(note, index) or bool(is_object)


def _follows_person(note: Note, index: int) -> bool:
    """After a bare role, a noun only completes it: عامل نظافة."""
    return bool(cue_before(note, index) & Cue.ROLE and DEFINITE.search(note.key(index - 1)))


def _is_word_as_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    """Many a rare name is a word too, so it must stand where little else would."""
    before, following = cue_before(note, index), next_word(note, index)
    if key.startswith(("بال", "لل", "هال")):
        return False
    has_family = has_family_name(note, index) or (is_usual_name(following) and bool(before))
    if (has_family and before & STRONG) or _is_declared(note, index, key):
        return True
    if is_inflected(key) and not key.startswith("ال"):
        return has_family and has_title(note, index)
    if has_title(note, index):
        is_role = is_state(key) and note.key(index - 1) in context("titles_as_roles")
        is_named = could_be_name(key) or not following
        return has_family or has_verb(note, index) or (is_named and not is_role)
    if not could_be_name(key):
        return _follows_person(note, index) and (not following or has_verb(note, index))
    if key.startswith("ال"):
        return _is_word_as_family_name(note, index, key, in_list)
    if has_family_name(note, index):
        return not is_attested_word(following) or bool(before) or has_verb(note, index + 1)
    if before & Cue.NAMING or (in_list and (not following or has_verb(note, index))):
        return True
    if _begins_foreign_name(note, index) and (before & STRONG or has_verb(note, index + 1)):
        return True
    if (before and _is_identified(note, index)) or (before & STRONG and is_name_too(following)):
        return True
    if could_be_adjective(key):
        # العميل زعلان يبي تعويض says how the customer is, and المندوب فايق سلم who he is.
        has_past_verb = has_verb(note, index) and not following.startswith(("ي", "ت"))
        is_subject = before & Cue.PERSONAL and not is_state(key) and not before & Cue.ROLE
        return bool(is_subject) or (bool(before & STRONG) and has_past_verb)
    if _follows_person(note, index) or before & Cue.PERSONAL:
        is_verb = is_attested_word(f"ي{key}") and not has_verb(note, index) and bool(following)
        return not is_verb and not governs(following)
    return has_verb(note, index) and (bool(before) or not note.joined(index))


def _is_word_as_family_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    """An adjective such as البستاني needs a noun before it. النحاس is a noun itself."""
    before = cue_before(note, index)
    if grade(key) is not Grade.FAMILY_SHAPED or _PLURAL.fullmatch(key):
        # Things act too, and most of their nouns have these forms: الشحنة تأخرت, المطعم يقدم.
        is_thing = key.startswith("الم") or key.endswith("ه")
        return (
            bool(before & (Cue.NAMING | Cue.PERSONAL))
            or (_follows_person(note, index) and not is_state(key[2:]))
            or (has_verb(note, index) and not note.joined(index) and not is_thing)
        )
    if in_list or before & STRONG or has_owner(note, index):
        return True
    if not key.endswith("ي"):
        return has_verb(note, index) and is_lone_family_name(note, index, key)
    # With no noun before it, it describes nothing.
    is_apart = bool(before) or not note.joined(index) or note.key(index) == f"ل{key[1:]}"
    is_likely = is_apart or is_attested_name(key)
    return is_likely and is_lone_family_name(note, index, key)


def _is_identified(note: Note, index: int) -> bool:
    """An ID or a phone number follows, with its label or without."""
    end = note.words[index].end
    return any(
        kind in ("ID", "PHONE") and start >= end and _TO_NUMBER.fullmatch(note.text, end, start)
        for start, _, kind in note.found
    )


def _is_unknown_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    before = cue_before(note, index)
    if is_done_to_me(key) and not has_family_name(note, index):
        return False
    if has_title(note, index) or before & Cue.NAMING:
        return not key.startswith(("ي", "بال", "لل"))
    if is_foreign(key) and _is_foreign_name(note, index):
        return True
    if not could_be_name(key):
        # تهاني and يعرب are shaped like verbs.
        return _follows_person(note, index)
    if has_family_name(note, index) or before & STRONG:
        return True
    following = next_word(note, index)
    if key.startswith("ال"):
        is_subject = not note.joined(index) and acts(note, index)
        return not key.endswith("ه") and (in_list or is_subject or has_owner(note, index))
    if is_name_too(following) or following in context("second_halves"):
        return key not in context("blessings") and not key.endswith("و")
    is_placed = in_list or bool(before) or follows_job_title(note, index)
    return is_placed or acts(note, index) or _begins_foreign_name(note, index)


def _is_foreign_name(note: Note, index: int) -> bool:
    before, following = cue_before(note, index), next_word(note, index)
    if before & STRONG or has_owner(note, index) or has_verb(note, index):
        return True
    # With its title and its nationality before it: اللاعب الهندي راجو.
    follows_nationality = note.joined(index) and find_country(note.key(index - 1))
    return bool(follows_nationality) or (is_foreign(following) and following[0] != "و")


def _begins_foreign_name(note: Note, index: int) -> bool:
    """Two words that no list holds, where a person is expected."""
    following = next_word(note, index)
    is_unlisted = grade(following) is Grade.UNKNOWN and could_be_name(following)
    is_unlisted &= not is_attested_word(following) or not is_attested_word(note.key(index))
    if not is_unlisted or following.startswith(("ال", "و")):
        return False
    return acts(note, index + 1) or bool(cue_before(note, index))


def _is_inflection_by_chance(note: Note, index: int, key: str) -> bool:
    """An unlisted name can look like a known word with affixes, so strong context overrules."""
    if not could_be_name(key) or key.startswith(("ال", "و", "ب", "ل")):
        return False
    if _follows_person(note, index) and not next_word(note, index):
        return not could_be_adjective(key)
    is_introduced = has_title(note, index) or cue_before(note, index) & STRONG
    return bool(is_introduced) and (
        has_family_name(note, index) or acts(note, index) or _begins_foreign_name(note, index)
    )


def _is_declared(note: Note, index: int, key: str) -> bool:
    """After "his name is", even an ordinary word is one."""
    is_declared = note.key(index - 1).removeprefix("و") in context("declaring")
    could_be = not key.startswith(("ال", "بال", "م", "ي", "و"))
    return (
        is_declared
        and bool(cue_before(note, index))
        and could_be
        and key not in context("of_names")
    )


def _is_relative(note: Note, index: int, key: str) -> bool:
    """After "from his brother", a last word can only be the brother's name."""
    if not _RELATIVE.fullmatch(note.key(index - 1)) or not note.joined(index):
        return False
    is_object = cues(note.key(index - 2)) & Cue.PREPOSITION and note.joined(index - 1)
    is_plain = could_be_name(key) and not key.startswith(("ال", "و", "ب", "ل", "م"))
    return bool(is_object) and is_plain and (not next_word(note, index) or acts(note, index))


def _begins_full_name(note: Note, index: int, key: str) -> bool:
    """Any word can be a given name between a title or a role and a lineage or a family name."""
    if key.startswith(("ال", "و", "ب", "ل")):
        return False
    following = next_word(note, index)
    if following in ("بن", "بنت") and grade(next_word(note, index + 1)) in LIKELY:
        return could_be_name(key)
    is_introduced = has_title(note, index) or cue_before(note, index) & (Cue.NAMING | Cue.ROLE)
    return bool(is_introduced) and following.startswith("ال") and grade(following) is Grade.NAME

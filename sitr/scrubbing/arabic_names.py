"""Whether an Arabic word is a name where it stands. Many names are words, and there is no case."""

import re

from sitr.saudi.lexicon import Grade, grade, is_family_name, is_listed_word
from sitr.scrubbing.cues import Cue, cues
from sitr.scrubbing.name_extent import LIKELY, could_be_name
from sitr.scrubbing.neighbours import (
    acts,
    cue_before,
    follows_job_title,
    has_family_name,
    has_title,
    next_word,
)
from sitr.scrubbing.note import Note
from sitr.scrubbing.vocabulary import context

_DEFINITE = re.compile(r"^[وبفك]?(?:ال|لل)|(?:ه|ها|هم|ي|ك|نا)$")
_RELATIVE = re.compile(r"(?:اخو|اخي|اخت|ابن|ابنت|بنت|ولد|زوج|زوجت|والد|والدت|زميل|زميلت)ها?")
_STRONG = Cue.NAMING | Cue.ROLE | Cue.PERSONAL


def is_arabic_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    """`key` is the word without an attached prefix."""
    likelihood = grade(key)
    if key == "على":
        # A common spelling of علي, but far more often "on".
        is_introduced = cue_before(note, index) & (Cue.ROLE | Cue.NAMING) or not note.joined(index)
        return has_title(note, index) or (bool(is_introduced) and has_family_name(note, index))
    if likelihood is Grade.NAME:
        return True
    if likelihood is not Grade.WORD and _heads_list(note, index, key):
        return True
    if likelihood is Grade.WORD:
        if _is_declared(note, index, key) or _begins_full_name(note, index, key):
            return True
        if _is_relative(note, index, key):
            return True
        return not is_listed_word(key) and _is_inflection_by_chance(note, index, key)
    if likelihood is Grade.UNKNOWN:
        return _is_unknown_name(note, index, key, in_list)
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
        return in_list or _is_lone_family_name(note, index, key)
    return _is_doubtful_name(note, index, key, in_list)


def _is_doubtful_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    following, before = next_word(note, index), cue_before(note, index)
    if key == "عمر" and following.isdigit():
        return False
    is_adjective = key in context("adjectives")
    if is_adjective and (following in context("complements") or following.startswith("بال")):
        return bool(before & Cue.VERB)
    if in_list or before or _has_preposition(note, index, key) or grade(following) in LIKELY:
        return True
    if is_adjective:
        return acts(note, index) or not note.joined(index)
    return not _governs(following)


def _is_lone_family_name(note: Note, index: int, key: str) -> bool:
    """After a noun, a word with the article is its adjective: القسط الشهري, راتبه الشهري."""
    if cue_before(note, index) & (_STRONG | Cue.VERB) or note.key(index) != key:
        return note.key(index)[0] != "و" or grade(key) is Grade.NAME_OR_WORD or acts(note, index)
    previous = note.key(index - 1) if note.joined(index) else ""
    if not previous or cues(previous) & (Cue.FUNCTION | Cue.PREPOSITION):
        return True
    # Only a definite noun takes such an adjective, so after any other the word is its owner.
    return grade(key) is not Grade.RARELY_A_NAME and not _DEFINITE.search(previous)


def _is_pair(note: Note, index: int, key: str) -> bool:
    """Two words that are each doubtful are seldom side by side by chance: ظفر إقبال."""
    following = next_word(note, index)
    is_listed = grade(following) in (Grade.NAME_OR_WORD, Grade.RARELY_A_NAME)
    if not is_listed or key.startswith("ال") or cues(following) & (Cue.FUNCTION | Cue.VERB):
        return False
    return not ({key, following} <= context("mostly_words") or following in context("calendar"))


def _heads_list(note: Note, index: int, key: str) -> bool:
    """What "and" joins to a sure name is a name too: الصقري وتوفيق."""
    following = next_word(note, index)
    is_joined = following.startswith("و") and grade(following[1:]) is Grade.NAME
    return is_joined and not cues(key) and could_be_name(key) and key not in context("mostly_words")


def _is_declared(note: Note, index: int, key: str) -> bool:
    """After "his name is", even an ordinary word is one."""
    is_declared = note.key(index - 1).removeprefix("و") in context("declaring")
    could_be = not cues(key) and not key.startswith(("ال", "بال", "م", "ي")) and len(key) > 2
    return (
        is_declared
        and bool(cue_before(note, index))
        and could_be
        and key not in context("of_names")
    )


def _is_relative(note: Note, index: int, key: str) -> bool:
    """After "from his brother", a last word can only be the brother's name."""
    if not _RELATIVE.fullmatch(note.key(index - 1)) or not note.joined(index) or cues(key):
        return False
    is_object = cues(note.key(index - 2)) & Cue.PREPOSITION and note.joined(index - 1)
    is_plain = could_be_name(key) and not key.startswith(("ال", "و", "ب", "ل", "م"))
    return bool(is_object) and is_plain and (not next_word(note, index) or acts(note, index))


def _begins_full_name(note: Note, index: int, key: str) -> bool:
    """Any word can be a given name between a title or a role and a lineage or a family name."""
    if cues(key) or key.startswith(("ال", "و", "ب", "ل")) or len(key) < 3:
        return False
    following = next_word(note, index)
    if following in ("بن", "بنت") and grade(next_word(note, index + 1)) in LIKELY:
        return could_be_name(key)
    is_introduced = has_title(note, index) or cue_before(note, index) & (Cue.NAMING | Cue.ROLE)
    return bool(is_introduced) and following.startswith("ال") and grade(following) is Grade.NAME


def _is_rare_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    following, before = next_word(note, index), cue_before(note, index)
    is_mostly_word = key in context("mostly_words") or key in context("calendar") or key[:2] == "ال"
    if in_list and not following and not cues(key):
        return True
    if cues(key):
        # صديق is "friend", but a name straight after another such word.
        return bool(before & (Cue.ROLE | Cue.PERSONAL)) and acts(note, index)
    if (
        key.startswith("ال")
        and is_family_name(key)
        and acts(note, index)
        and not note.joined(index)
    ):
        return not is_listed_word(key)
    if before & Cue.ROLE and key not in context("adjectives"):
        # It may be the object in طلب العميل خطاب تعريف, or the verb in العميل وعد بالسداد.
        has_other_part = cues(note.key(index - 2)) & Cue.VERB or following.startswith(
            ("ب", "ان", "على")
        )
        return not (is_mostly_word and following and has_other_part) or acts(note, index)
    if _governs(following):
        return False
    opens_clause = not note.joined(index) or note.key(index) == f"و{key}"
    if (opens_clause or before & Cue.ROLE) and (acts(note, index) or _describes_someone(following)):
        return True
    if is_mostly_word:
        if key.startswith("ال") and note.key(index - 1) in context("possessions"):
            return not is_listed_word(key[2:])
        return bool(before & Cue.PERSONAL) and key not in context("calendar")
    if follows_job_title(note, index):
        return True
    return bool(before or in_list or opens_clause or _has_preposition(note, index, key))


def _is_unknown_name(note: Note, index: int, key: str, in_list: bool) -> bool:
    if len(key) < 3 or cues(key):
        return False
    before = cue_before(note, index)
    if has_title(note, index) or before & Cue.NAMING:
        return not key.startswith(("ي", "بال", "لل"))
    if not could_be_name(key):
        # تهاني and يعرب are shaped like verbs, but a family name seldom follows a verb and a role.
        has_more = has_family_name(note, index) or _begins_foreign_name(note, index)
        return bool(before & Cue.ROLE) and has_more
    if has_family_name(note, index) or before & _STRONG:
        return True
    following = next_word(note, index)
    if key.startswith("ال"):
        is_subject = not note.joined(index) and acts(note, index)
        return not key.endswith("ه") and (in_list or is_subject or bool(before & Cue.PREPOSITION))
    if grade(following) in LIKELY or following in context("second_halves"):
        return key not in context("blessings") and not key.endswith("و")
    # Most derived nouns and most attached prepositions begin with these letters.
    if in_list or (before and not key.startswith(tuple("امتبل"))):
        return True
    return (
        acts(note, index)
        or _begins_foreign_name(note, index)
        or (follows_job_title(note, index) and not key.startswith(tuple("امتبل")))
    )


def _begins_foreign_name(note: Note, index: int) -> bool:
    """Two words that no list holds, where a person is expected."""
    following = next_word(note, index)
    is_unlisted = grade(following) is Grade.UNKNOWN and could_be_name(following)
    if not (is_unlisted or following in context("last_words")) or following.startswith(("ال", "و")):
        return False
    return acts(note, index + 1) or bool(cue_before(note, index))


def _is_inflection_by_chance(note: Note, index: int, key: str) -> bool:
    """An unlisted name can look like a known word with affixes, so strong context overrules."""
    if cues(key) or not could_be_name(key) or key.startswith(("ال", "و", "ب", "ل")):
        return False
    is_introduced = has_title(note, index) or cue_before(note, index) & (Cue.NAMING | Cue.ROLE)
    return bool(is_introduced) and (
        has_family_name(note, index) or acts(note, index) or _begins_foreign_name(note, index)
    )


def _has_preposition(note: Note, index: int, key: str) -> bool:
    return note.key(index) not in (key, f"و{key}", f"ف{key}")


def _governs(following: str) -> bool:
    """A noun can own the next one, as a name cannot: عمر المريض, "the patient's age"."""
    is_definite = following.startswith("ال") and grade(following) is Grade.WORD
    is_common = is_listed_word(following) or is_listed_word(following[2:])
    return is_definite and is_common and not cues(following) & Cue.FUNCTION


def _describes_someone(following: str) -> bool:
    """ملك حرارتها مرتفعة, "Malak, her temperature is high"."""
    return following in ("عنده", "لديه") or following.endswith("ها")

"""What only looks like a name in a clinical note: eponyms, medicines and abbreviations."""

import re

from sitr.saudi.lexicon import Grade, grade, is_listed_eponym, is_medical_word
from sitr.scrubbing.names.neighbours import acts, cue_before, has_title
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context
from sitr.text.words import without_article

_RESULT = re.compile(r"[ :=]{1,3}(?:(?:of |is |was )?\d{1,2}(?![:-]?\d| ?y)|[iv]{1,3}\b)")
_LISTED = (Grade.NAME, Grade.NAME_OR_WORD, Grade.RARELY_A_NAME)
_INTRODUCING = Cue.ROLE | Cue.NAMING | Cue.PERSONAL
_FINDINGS = ("positive", "negative", "neg", "pos")
_MOST_NAMESAKES = 4


def is_clinical_term(note: Note, index: int) -> bool:
    word, before = note.words[index], cue_before(note, index)
    if word.key not in context("clinical_abbreviations"):
        if is_medical_word(word.key):
            return not before & (Cue.NAMING | Cue.PERSONAL)
        # The first of two medicines.
        is_paired = note.key(index + 1) == "and" and is_medical_word(note.key(index + 2))
        return is_paired and grade(word.key) is Grade.UNKNOWN and not before
    # In a note that is all capitals, ALI is a man.
    is_person = before & (_INTRODUCING | Cue.VERB) or acts(note, index)
    is_capitals = word.written.isupper() and note.uses_capitals
    return is_capitals and not is_person and not _has_name_beside(note, index)


def is_eponym(note: Note, index: int) -> bool:
    """Wilson's disease, a Foley catheter, Braden 18; but not Ahmed's test."""
    key, last = note.key(index), _last_namesake(note, index)
    if has_title(note, index):
        return False
    thing = note.key(last + 1) if note.gap(last + 1) in (" ", "' ") else ""
    is_listed, is_unknown = _is_listed(key), grade(key) is Grade.UNKNOWN
    is_shared = _are_namesakes(note, index) or _are_namesakes(note, index + 1)
    if thing in context("named_things"):
        is_lone_name = grade(key) in _LISTED[:2] and note.key(last) in (key, "s")
        return is_listed or not is_lone_name
    is_person = cue_before(note, index) & _INTRODUCING or acts(note, index)
    if thing in context("common_things"):
        return is_listed or (is_unknown and note.key(last) != "s" and not is_person)
    if is_person or not is_listed:
        return False
    is_score = key in context("scores") and (
        _RESULT.match(note.text, note.words[last].end) or note.key(last + 2) in ("scale", "score")
    )
    is_disease = is_unknown and note.key(last) == "s"
    is_finding = thing in _FINDINGS or note.key(index - 1) in _FINDINGS
    return bool(is_score) or is_disease or is_finding or is_shared


def is_arabic_eponym(note: Note, index: int) -> bool:
    """مرض ويلسون, but not مرض خالد, which is Khalid's illness."""
    key = note.key(index)
    head = without_article(note.key(index - 1)) if note.joined(index) else ""
    heads = context("arabic_named_things")
    if head not in heads and head[1:] not in heads:
        return False
    return key in context("arabic_eponyms") or (grade(key) is Grade.UNKNOWN and key[:2] != "ال")


def _is_listed(key: str) -> bool:
    return is_listed_eponym(key) or is_listed_eponym(key.removesuffix("s"))


def _are_namesakes(note: Note, second: int) -> bool:
    keys = note.key(second - 1), note.key(second)
    return note.gap(second) == "-" and all(map(is_listed_eponym, keys))


def _last_namesake(note: Note, index: int) -> int:
    """Past the others who share the name, and the 's: Ehlers-Danlos, Guillain Barre's."""
    last = index
    while last < index + _MOST_NAMESAKES and note.key(last + 1).isalpha():
        key, gap = note.key(last + 1), note.gap(last + 1)
        if gap == "'" and key == "s":
            return last + 1
        is_namesake = gap == " " and is_listed_eponym(key) and is_listed_eponym(note.key(last))
        if gap != "-" and not is_namesake:
            break
        last += 1
    return last


def _has_name_beside(note: Note, index: int) -> bool:
    return any(
        note.joined(max(index, other))
        and (grade(note.key(other)) is Grade.NAME or cues(note.key(other)) & Cue.PARTICLE)
        for other in (index - 1, index + 1)
    )

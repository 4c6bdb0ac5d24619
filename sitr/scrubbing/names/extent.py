"""Where a name begins and ends, given one word of it."""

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
from sitr.scrubbing.names.clinical import is_clinical_term
from sitr.scrubbing.names.neighbours import LIKELY, acts, cue_before, next_word, second_half
from sitr.scrubbing.names.word_forms import could_be_name, is_foreign
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.reading.vocabulary import context
from sitr.scrubbing.row.own import Own
from sitr.text.clitics import unprefixed


def name_start(note: Note, index: int, floor: int) -> tuple[int, int]:
    """The first word, no earlier than `floor`, and the length of a prefix attached to it."""
    while index > floor:
        before = note.key(index - 1)
        if before in ("o", "d") and note.gap(index) == "'":
            index -= 1
        elif not note.joined(index) or not before.isalpha():
            break
        elif _is_leading_particle(before) or _is_first_name(note, index - 1):
            index -= 1
        else:
            cuts = [cut for cut, rest in unprefixed(before) if _is_leading_particle(rest)]
            return (index - 1, cuts[0]) if cuts else (index, 0)
    return index, 0


def name_end(note: Note, index: int, own: Own) -> int:
    """The index after the last word."""
    end = index + 1
    while step := _words_to_add(note, end, own):
        end += step
    return end


def _words_to_add(note: Note, index: int, own: Own) -> int:
    key, gap, before = note.key(index), note.gap(index), note.key(index - 1)
    after_initial = gap in (".", ". ") and (len(before) == 1 or before in ("md", "mohd"))
    if not key.isalpha() or key.isascii() != before.isascii():
        return 0
    if not (after_initial or (note.joined(index) and gap != " - ")):
        return 0
    if second_half(note, index - 1) or _is_initial(note, index):
        return 1
    if _is_compound(note, index):
        return 2
    if (rest := second_half(note, index)) and (key in ("o", "d") or grade(key + rest) in LIKELY):
        return 2
    if cues(key) & Cue.PARTICLE:
        return _particle_words(note, index)
    if key == "على" or (len(key) == 1 and key != "و" and not key.isascii()):
        # A spelling of علي, or an initial, if a family name follows.
        has_family = note.gap(index + 1) in (" ", ".", ". ") and is_family_name(note.key(index + 1))
        return 2 if has_family else 0
    if cues(key) & Cue.FUNCTION:
        return 0
    if own.names(key) or grade(key) in LIKELY or _needs_next_word(before):
        return 1
    if cues(key) & (Cue.VERB | Cue.ROLE | Cue.TITLE):
        # السيد and الشيخ are family names too, where no name follows them.
        is_family = grade(key) is Grade.RARELY_A_NAME and is_family_name(key)
        return int(is_family and not _is_likely_name(note, index + 1))
    return int(_continues_latin(note, index) if key.isascii() else _continues_arabic(note, index))


def _is_compound(note: Note, index: int) -> bool:
    """دفع الله is a name, though its first half is a word."""
    key = note.key(index)
    if grade(key) is not Grade.WORD and second_half(note, index):
        return key[0] != "و" and key not in context("blessings")
    is_half = not key.isascii() and key[0] != "و" and not cues(key) & Cue.FUNCTION
    return is_half and key not in context("blessings") and next_word(note, index) == "الله"


def _particle_words(note: Note, index: int) -> int:
    """A particle belongs to the name only with what follows it: bin Saad, but not "as agent"."""
    key, following = note.key(index), note.key(index + 1)
    if not (following.isalpha() and note.joined(index + 1)) or cues(following) & Cue.FUNCTION:
        return 0
    if cues(key) & Cue.FUNCTION:
        return 2 if note.gap(index + 1) == "-" else 0
    if cues(following) & Cue.PARTICLE:
        return 1
    return 2 if _needs_next_word(key) or grade(following) is not Grade.WORD else 0


def _continues_latin(note: Note, index: int) -> bool:
    word, before = note.words[index], note.words[index - 1]
    if grade(word.key) is Grade.UNKNOWN:
        same_case = word.written.isupper() == before.written.isupper() and (
            word.written.islower() == before.written.islower()
        )
        return (word.written.istitle() or (same_case and len(word.key) > 3)) and (
            could_be_name(word.key)
        )
    if grade(word.key) is Grade.RARELY_A_NAME and not before.written.istitle():
        return word.key not in context("mostly_words")
    return note.stands_out(index) and len(word.key) > 1


def _continues_arabic(note: Note, index: int) -> bool:
    key, following = note.key(index), next_word(note, index)
    is_last = not following or acts(note, index)
    if grade(key) is Grade.RARELY_A_NAME:
        ends_phrase = cues(following) & Cue.FUNCTION and following not in ("ان", "على")
        ends_phrase = ends_phrase or following.startswith("لل")
        return is_last or bool(ends_phrase) or key not in context("mostly_words")
    if key.startswith("ال"):
        return _is_unlisted_family_name(note, index)
    if key in context("last_words") and grade(note.key(index - 1)) is not Grade.WORD:
        return not following.startswith("ال")
    if is_foreign(key) and not key.startswith("و"):
        return True
    if key.startswith(("و", "ل")) or not could_be_name(key):
        return False
    # An unlisted name may look like a known word with affixes.
    could_be_unlisted = not is_listed_word(key) and not key.startswith("ب")
    return grade(key) is Grade.UNKNOWN or (could_be_unlisted and is_last)


def _is_unlisted_family_name(note: Note, index: int) -> bool:
    """Almost any noun with the article can be one, unless it is the object of an earlier verb."""
    key = note.key(index)
    is_nisba = note.words[index].written.endswith("ي")
    if grade(key) is Grade.UNKNOWN or grade(key[2:]) in LIKELY or is_nisba:
        return True
    if is_attested_name(key):
        return True
    is_common = is_listed_word(key[2:])
    follows_verb = cue_before(note, index - 1) & Cue.VERB
    return not is_common or (not follows_verb and acts(note, index))


def _is_first_name(note: Note, index: int) -> bool:
    """Whether the word before a name is an unlisted or capitalized part of it."""
    key = note.key(index)
    if cues(key) or key.isascii() != note.key(index + 1).isascii():
        return False
    if not key.isascii():
        return is_usual_name(key) or (is_foreign(key) and not key.startswith("و"))
    if grade(key) is Grade.UNKNOWN:
        is_marked = note.words[index].written.istitle() or (
            len(key) > 3 and not is_attested_word(key)
        )
        return could_be_name(key) and is_marked and not is_clinical_term(note, index)
    return grade(key) is not Grade.WORD and note.stands_out(index)


def _is_likely_name(note: Note, index: int) -> bool:
    key = note.key(index)
    is_name = grade(key) in LIKELY or cues(key) & Cue.LINEAGE or key in context("second_halves")
    return note.joined(index) and bool(is_name)


def _is_initial(note: Note, index: int) -> bool:
    key = note.key(index)
    if len(key) != 1 or not note.words[index].written.isupper() or note.gap(index) in ("'", "/"):
        return False
    return key not in "ai" or note.text.startswith(".", note.words[index].end)


def _is_leading_particle(key: str) -> bool:
    # ابن and بنت before a name are "the son of" and "the daughter of".
    is_relation = key in ("ابن", "بنت")
    return bool(cues(key) & Cue.PARTICLE) and not cues(key) & Cue.FUNCTION and not is_relation


@lru_cache(maxsize=100_000)
def _needs_next_word(key: str) -> bool:
    forms = [key, *(rest for _, rest in unprefixed(key) if rest in ("ابو", "عبد"))]
    return any(cues(form) & (Cue.OPENER | Cue.SERVANT) for form in forms)

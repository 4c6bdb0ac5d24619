"""What is taken from a statistical model, on top of what the rules found."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade, marked
from sitr.scrubbing.found import Span
from sitr.scrubbing.names.clinical import is_clinical_term, is_eponym
from sitr.scrubbing.names.neighbours import next_word
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.scrubbing.reading.note import Note, folded
from sitr.scrubbing.reading.vocabulary import context

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_ABBREVIATION = 4


def trusted_entities(note: Note, entities: Sequence[Span], by_rules: Sequence[Span]) -> list[Span]:
    """The parts of the entities that the rules left, without titles, countries and plain words."""
    taken = bytearray(len(note.original))
    for start, end, _ in by_rules:
        taken[start:end] = b"\1" * (end - start)
    harmless = {
        note.in_original(Span(word.start, word.end, "")).start
        for index, word in enumerate(note.words)
        if note.key(index).isalpha() and _names_no_one(note, index)
    }
    return [part for each in entities for part in _new_parts(note.original, each, taken, harmless)]


def _names_no_one(note: Note, index: int) -> bool:
    if is_clinical_term(note, index) or is_eponym(note, index):
        return True
    # "Stable." has its capital from its place.
    is_word = grade(note.key(index)) is Grade.WORD and not note.stands_out(index)
    following = next_word(note, index)
    is_person = following and (cues(following) & Cue.VERB or note.stands_out(index + 1))
    return is_word and not is_person


def _new_parts(text: str, entity: Span, taken: bytearray, harmless: set[int]) -> Iterator[Span]:
    def is_new(word: re.Match[str]) -> bool:
        return not taken[word.start()] and not cues(folded(word[0])) & (Cue.TITLE | Cue.ROLE)

    for new, group in groupby(_WORD.finditer(text, entity.start, entity.end), is_new):
        words = list(group)
        start, end = words[0].start(), words[-1].end()
        # After an eponym come the words of what it names: Glasgow Coma Scale.
        length = 0 if start in harmless else len(words)
        others = (word[0] for word in words if word.start() not in harmless)
        is_plausible = any(_could_name(word, entity.kind, length) for word in others)
        if new and is_plausible and not find_country(text[start:end]):
            yield Span(start, end, entity.kind)


def _could_name(word: str, kind: str, length: int) -> bool:
    """Models that were trained on news take a note's abbreviations and capitals for names."""
    if folded(word) in context("generic") | context("organization_tails") | marked("thing"):
        return False
    if len(word) < 2 or (word.isupper() and len(word) <= _LONGEST_ABBREVIATION):
        return False
    if grade(folded(word)) is not Grade.WORD:
        return True
    return not (word.isupper() or word.islower()) and length > (0 if kind == "NAME" else 1)

"""What is taken from a statistical model, on top of what the rules found."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from sitr.saudi.countries import find_country
from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.cues import Cue, cues
from sitr.scrubbing.found import Found
from sitr.scrubbing.note import folded, words_of
from sitr.scrubbing.vocabulary import context

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_ABBREVIATION = 4


def trusted_entities(
    text: str, entities: Sequence[Found], by_rules: Sequence[Found]
) -> list[Found]:
    """The parts of the entities that the rules left, without titles, countries and plain words."""
    taken = bytearray(len(text))
    for start, end, _ in by_rules:
        taken[start:end] = b"\1" * (end - start)
    return [part for entity in entities for part in _new_parts(text, entity, taken)]


def _new_parts(text: str, entity: Found, taken: bytearray) -> Iterator[Found]:
    def is_new(word: re.Match[str]) -> bool:
        return not taken[word.start()] and not cues(folded(word[0])) & (Cue.TITLE | Cue.ROLE)

    for new, group in groupby(_WORD.finditer(text, entity.start, entity.end), is_new):
        words = list(group)
        start, end = words[0].start(), words[-1].end()
        is_plausible = any(_could_name(word[0], entity.kind, len(words)) for word in words)
        if new and is_plausible and not _names_no_one(text, start, end):
            yield Found(start, end, entity.kind)


def _names_no_one(text: str, start: int, end: int) -> bool:
    """A country, or a disease that is named after someone."""
    following = words_of(folded(text[end : end + 20].removeprefix("'s")))[:1]
    return (
        bool(find_country(text[start:end]))
        or folded(text[start:end]) in context("lone_eponyms")
        or not context("named_things").isdisjoint(following)
    )


def _could_name(word: str, kind: str, length: int) -> bool:
    """Models that were trained on news take a note's abbreviations and capitals for names."""
    if len(word) < 2 or (word.isupper() and len(word) <= _LONGEST_ABBREVIATION):
        return False
    if grade(folded(word)) is not Grade.WORD:
        return True
    return not (word.isupper() or word.islower()) and (kind == "NAME" or length > 1)

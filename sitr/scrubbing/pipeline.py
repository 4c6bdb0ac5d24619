"""The spaCy pipeline: a blank one, with a component for each family of identifiers."""

import re
from collections.abc import Callable, Collection, Sequence

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from sitr.scrubbing.fields import find_fields
from sitr.scrubbing.key_set import KeySet
from sitr.scrubbing.names.initials import find_initials
from sitr.scrubbing.names.people import find_people, find_repeated_names
from sitr.scrubbing.patterns import codes, dates, numbers, online, plates
from sitr.scrubbing.patterns.rule import Finder, together
from sitr.scrubbing.places import addresses
from sitr.scrubbing.places.gazetteer import Gazetteer
from sitr.scrubbing.places.headed import find_employers, find_headed
from sitr.scrubbing.reading.note import Note
from sitr.scrubbing.row.keys import KeyFinder, find_own_phrases

Component = Callable[[Doc], Doc]

# In order: each finder sees only what the earlier ones left. The stricter shapes come first.
_PATTERNS: Sequence[Finder] = (*online.RULES, *numbers.IBAN_RULES, *dates.RULES, dates.find_times)
_PATTERNS_WITH_DIGITS: Sequence[Finder] = (
    numbers.MASKED_CARD,
    *codes.PASSPORT_RULES,
    together(
        *addresses.RULES,
        *plates.RULES,
        *codes.SHORT_ADDRESS_RULES,
        codes.SPACED_CODE,
        codes.MIXED_CODE,
        numbers.find_numbers,
    ),
    *codes.LABELLED_RULES,
)
_DIGIT = re.compile(r"\d")


def build_pipeline(keys: Collection[str] | KeySet) -> Language:
    # A bare vocabulary, because the usual one works out attributes that no component reads.
    nlp = spacy.blank("xx", vocab=Vocab())
    nlp.add_pipe("sitr_patterns")
    nlp.add_pipe("sitr_keys").learn(keys)  # type: ignore[attr-defined]
    nlp.add_pipe("sitr_headed")
    nlp.add_pipe("sitr_gazetteer")
    nlp.add_pipe("sitr_people")
    return nlp


def make_doc(nlp: Language, note: Note) -> Doc:
    """Tokens are the note's folded words: spaCy's rules do not part هويته from a glued number."""
    # Numbers are all one token, or the vocabulary would keep every ID that it ever saw.
    words = ["0" if word.key.isdigit() else word.key for word in note.words]
    return Doc(nlp.vocab, words=words, user_data={"note": note})


def _note_of(doc: Doc) -> Note:
    note: Note = doc.user_data["note"]
    return note


def _run(doc: Doc, *finders: Finder) -> Doc:
    note = _note_of(doc)
    for finder in finders:
        note.claim(finder(note))
    return doc


@Language.component("sitr_patterns")
def _patterns(doc: Doc) -> Doc:
    _run(doc, *_PATTERNS)
    if _DIGIT.search(_note_of(doc).remaining):
        _run(doc, *_PATTERNS_WITH_DIGITS)
    return _run(doc, codes.find_rest_of_codes)


@Language.factory("sitr_keys")
class _Keys:
    """The keys are given after it is made, to keep them out of the pipeline's configuration."""

    def __init__(self, nlp: Language, name: str) -> None:
        self._finder = KeyFinder(())

    def learn(self, keys: Collection[str] | KeySet) -> None:
        self._finder = KeyFinder(keys)

    def __call__(self, doc: Doc) -> Doc:
        return _run(doc, find_own_phrases, self._finder)


@Language.component("sitr_headed")
def _headed(doc: Doc) -> Doc:
    return _run(doc, addresses.ABBREVIATED_STREET, find_headed)


@Language.factory("sitr_gazetteer")
def _gazetteer(nlp: Language, name: str) -> Component:
    gazetteer = Gazetteer(nlp.vocab)
    return lambda doc: _run(
        doc,
        lambda note: gazetteer(doc, note),
        addresses.find_postal_codes,
        addresses.find_unheaded_streets,
        codes.BARE_CODE,
    )


@Language.component("sitr_people")
def _people(doc: Doc) -> Doc:
    return _run(
        doc,
        find_employers,
        find_people,
        find_fields,
        find_initials,
        find_repeated_names,
        addresses.find_rest_of_addresses,
    )

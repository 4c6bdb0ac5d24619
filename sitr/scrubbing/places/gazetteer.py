"""Listed places and organizations, matched with spaCy's phrase matcher."""

from collections.abc import Iterator
from functools import cache, lru_cache

from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from sitr.saudi.data import read_rows, spellings
from sitr.saudi.lexicon import Grade, grade
from sitr.saudi.places import find_place
from sitr.scrubbing.found import Span
from sitr.scrubbing.reading.note import Note, folded, words_of
from sitr.scrubbing.reading.vocabulary import context, gazetteer
from sitr.text.clitics import prefixed

_LATIN_ARTICLES = ("al", "el", "ar", "ad", "as", "az")
_LISTED_NAMES = (Grade.NAME, Grade.NAME_OR_WORD)
_SHORTEST_RESPELLING = 5


class Gazetteer:
    def __init__(self, vocab: Vocab) -> None:
        self._matcher = PhraseMatcher(vocab)
        self._meanings: dict[int, tuple[str, int, bool]] = {}
        for meaning, phrases in _phrases().items():
            self._meanings[vocab.strings.add(str(meaning))] = meaning
            self._matcher.add(str(meaning), [Doc(vocab, words=list(p)) for p in phrases])

    def __call__(self, doc: Doc, note: Note) -> Iterator[Span]:
        for label, first, end in self._matcher(doc):
            kind, prefix, is_doubtful = self._meanings[label]
            if not all(note.key(i) and (i == first or note.joined(i)) for i in range(first, end)):
                continue
            if not is_doubtful or _is_used_as_place(note, first, end, prefix):
                yield Span(note.words[first].start + prefix, note.words[end - 1].end, kind)
        for index, word in enumerate(note.words):
            if _is_respelt_place(word.key) and note.key(index):
                first = index - 1 if note.key(index - 1) in _LATIN_ARTICLES else index
                yield Span(note.words[first].start, word.end, "PLACE")


def _is_used_as_place(note: Note, first: int, end: int, prefix: int) -> bool:
    word, before = note.words[first], note.key(first - 1)
    if grade(note.key(end - 1)) in _LISTED_NAMES:
        # "from Badr" is more likely a person, who is removed all the same.
        return before in ("in", "في", "فرع", "مدينه")
    has_preposition = prefix > 0 and word.key[prefix - 1] in "بل" and word.key[prefix] in "ال"
    if has_preposition or (note.joined(first) and before in context("place_cues")):
        return True
    return note.stands_out(first) or note.key(end) == "branch"


@lru_cache(maxsize=100_000)
def _is_respelt_place(word: str) -> bool:
    if not word.isascii() or len(word) < _SHORTEST_RESPELLING or word in context("doubtful_places"):
        return False
    place = word.isalpha() and grade(word) is Grade.UNKNOWN and find_place(word)
    return bool(place and place.level in ("city", "province"))


@cache
def _phrases() -> dict[tuple[str, int, bool], set[tuple[str, ...]]]:
    """Spellings by their kind, the length of their prefix and whether they need a cue."""
    rows = [row for row in read_rows("places.csv") if row["level"] in ("city", "province")]
    places = [folded(name) for row in rows for name in spellings(row) if name[:3] != "SA-"]
    places += [name.removesuffix(" province").removeprefix("منطقه ") for name in places]
    places += gazetteer("districts") + gazetteer("foreign_cities")
    phrases: dict[tuple[str, int, bool], set[tuple[str, ...]]] = {}
    for kind, names in (("PLACE", places), ("ORGANIZATION", gazetteer("organizations"))):
        for name in names:
            for head, *rest in _with_and_without_article(words_of(name)):
                is_doubtful = not rest and kind == "PLACE" and _is_doubtful(head)
                for prefix, word in [(0, head), *prefixed(head)]:
                    phrases.setdefault((kind, prefix, is_doubtful), set()).add((word, *rest))
    return phrases


def _with_and_without_article(words: list[str]) -> list[list[str]]:
    if not words[0].isascii():
        return [words]
    if words[0] != "al":
        return [words, ["al", *words]]
    return [words, ["al" + words[1], *words[2:]], words[1:]]


def _is_doubtful(word: str) -> bool:
    is_english = word.isascii() and grade(word) is Grade.WORD
    return word in context("doubtful_places") or is_english or grade(word) in _LISTED_NAMES

"""One text being scrubbed: a folded copy to search, and the way back to the original."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from sitr.scrubbing.found import Span
from sitr.scrubbing.reading.vocabulary import HOMOGRAPHS
from sitr.text.words import fold

# Stands in for what is already found, so that no later rule reads it again.
BLANK = "\0"

_WORD = re.compile(r"[a-z]+|[0-9]+|[^\W\d_a-z]+")
_JOINERS = frozenset((" ", "  ", "-", "'", " - ", "- ", "_", ""))
_WORDS_OF_A_NAME = 3
_SENTENCE_END = re.compile(r"[.!?؟\n]")


class _Folding(dict[int, str]):
    """A table for `str.translate` that learns each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character.isspace():
            folded = "\n" if character in "\r\n" else " "
        elif category == "Nd":
            folded = str(int(character))
        elif category == "Cf":
            folded = ""
        elif category == "Pd":
            folded = "-"
        elif character in "`‘’ʻʼʾʿ":
            folded = "'"
        else:
            folded = "," if character == "،" else fold(character)
        self[code] = folded
        return folded


_FOLDING = _Folding()


def folded(text: str) -> str:
    """Lower case, Western digits and one form of each letter; spacing is kept."""
    return text.translate(_FOLDING)


def words_of(folded_text: str) -> list[str]:
    return _WORD.findall(folded_text)


class Word(NamedTuple):
    """A run of letters of one script, or of digits, at `Note.text[start:end]`."""

    start: int
    end: int
    key: str
    written: str


class Note:
    """Positions are in the folded `text`, until `in_original` translates them."""

    def __init__(self, original: str, own: Sequence[str] = ()) -> None:
        self.original = original
        self.own = own
        self.text = folded(original)
        self.remaining = self.text
        self.found: list[Span] = []
        self._origins = _origins(original)
        self.words = [self._word(*match.span()) for match in _WORD.finditer(self.text)]

    def claim(self, found: Iterable[Span]) -> None:
        new = list(found)
        if not new:
            return
        self.found += new
        pieces, position = [], 0
        for start, end, _ in sorted(new):
            if end > position:
                pieces += [self.remaining[position:start], BLANK * (end - max(start, position))]
                position = end
        self.remaining = "".join(pieces) + self.remaining[position:]

    def in_original(self, found: Span) -> Span:
        if self._origins is None:
            return found
        start, last = self._origins[found.start], self._origins[found.end - 1]
        end = last + 1
        while end < len(self.original) and _is_ornament(self.original[end]):
            end += 1
        return Span(start, end, found.kind)

    def written(self, start: int, end: int) -> str:
        if self._origins is None:
            return self.original[start:end]
        return self.original[self._origins[start] : self._origins[end - 1] + 1]

    def before(self, position: int, length: int = 40) -> str:
        return self.text[max(0, position - length) : position]

    def key(self, index: int) -> str:
        """Empty beyond either end, and for a word that is already found."""
        if 0 <= index < len(self.words) and self.remaining[self.words[index].start] != BLANK:
            return self.words[index].key
        return ""

    def gap(self, index: int) -> str:
        """What lies between a word and the one before it."""
        if 0 < index < len(self.words):
            return self.text[self.words[index - 1].end : self.words[index].start]
        return "\n"

    def joined(self, index: int) -> bool:
        """Whether a word could be in one name with the word before it."""
        return self.gap(index) in _JOINERS

    def stands_out(self, index: int) -> bool:
        """Whether a word has a capital that neither its position nor the note's style explains."""
        return (
            self.words[index].written.istitle()
            and self.uses_capitals
            and not _SENTENCE_END.search(self.gap(index))
        )

    @cached_property
    def uses_capitals(self) -> bool:
        """False for a note in capitals, or With Every Word Capitalized."""
        if len(self.words) <= _WORDS_OF_A_NAME:
            return not self.original.isupper()
        return any(word.written.islower() or not word.key.isascii() for word in self.words)

    def _word(self, start: int, end: int) -> Word:
        written = self.written(start, end)
        return Word(start, end, HOMOGRAPHS.get(written) or self.text[start:end], written)


def _is_ornament(character: str) -> bool:
    """A vowel mark or a tatweel, which goes with the letter before it."""
    return character == "\u0640" or bool(unicodedata.combining(character))


def _origins(original: str) -> list[int] | None:
    """For each folded character, the place of its source. None where nothing moved."""
    if original.isascii() or all(len(_FOLDING[ord(c)]) == 1 for c in set(original)):
        return None
    return [place for place, c in enumerate(original) for _ in _FOLDING[ord(c)]]

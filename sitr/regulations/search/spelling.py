"""Putting a mistyped word right, when it is one slip away from a word that is indexed."""

import re
from collections import Counter
from collections.abc import Iterable

from sitr.saudi.lexicon import is_listed_word
from sitr.text.spelling import near_words
from sitr.text.stems import possible_stems, split, stem
from sitr.text.words import fold, without_article

_WORD = re.compile(r"[A-Za-z]{4,30}|[\u0621-\u064a]{6,30}")


class Speller:
    def __init__(self, texts: Iterable[str]) -> None:
        self._uses = Counter(word for text in texts for word in split(text))
        self._stems = set(map(stem, self._uses))
        self._words = sorted(filter(_WORD.fullmatch, self._uses))

    def corrected(self, text: str) -> str:
        return _WORD.sub(lambda match: self._meant(match[0]), text)

    def knows(self, word: str) -> bool:
        """Whether the folded word, in some inflection, is in the texts."""
        return not self._stems.isdisjoint(possible_stems(word))

    def _meant(self, written: str) -> str:
        word = fold(written)
        bare = without_article(word)
        if self.knows(word) or any(map(is_listed_word, (word, bare, *possible_stems(word)))):
            return written
        alike = near_words(word, self._words, likeness=1 - 1 / len(word))
        near = [each for each in alike if abs(len(each) - len(word)) <= 1]
        near = [each for each in near if without_article(each)[0] == bare[0]]
        # In Arabic, short words and acronyms, a changed letter usually makes another word.
        if len(word) < 5 or written.isupper() or not word.isascii():
            near = [each for each in near if sorted(each) == sorted(word) or len(each) > len(word)]
        return max(sorted(near), key=self._uses.__getitem__, default=written)

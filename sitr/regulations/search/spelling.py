"""Putting a mistyped word right, when it is one slip away from a word that is indexed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from sitr.regulations.search.inflection import possible_stems, split, stem
from sitr.saudi.lexicon import is_listed_word
from sitr.text.words import fold, without_article

_WORD = re.compile(r"[A-Za-z]{4,30}|[\u0621-\u064a]{6,30}")


class Speller:
    def __init__(self, texts: Iterable[str]) -> None:
        self._uses = Counter(word for text in texts for word in split(text))
        self._stems = set(map(stem, self._uses))
        self._by_shortening: dict[str, set[str]] = defaultdict(set)
        for word in filter(_WORD.fullmatch, self._uses):
            for shortened in _shortenings(word):
                self._by_shortening[shortened].add(word)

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
        near = {each for short in _shortenings(word) for each in self._by_shortening.get(short, ())}
        near = {each for each in near if without_article(each)[0] == bare[0]}
        # In Arabic, short words and acronyms, a changed letter usually makes another word.
        if len(word) < 5 or written.isupper() or not word.isascii():
            near = {each for each in near if sorted(each) == sorted(word) or len(each) > len(word)}
        return max(sorted(near), key=self._uses.__getitem__, default=written)


def _shortenings(word: str) -> set[str]:
    """Two words share one if a letter was added, lost, changed or swapped with its neighbour."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}

"""Whether a question is more like those that the provisions answer or those that they do not."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from sitr.models.embeddings import Embed
from sitr.regulations.corpus import outside_questions, provision_passages, speller
from sitr.regulations.search.terms import telling_words, terms
from sitr.regulations.topics import TopicMatch


class Likeness:
    def __init__(self, embed: Embed | None) -> None:
        inside = [text for passage in provision_passages() for text in passage.texts]
        outside = outside_questions()
        self._embed = embed
        self._inside, self._outside = _counted(inside), _counted(outside)
        if embed:
            # Kernel ridge regression to 1 and -1. The fewer outside questions are fitted closer.
            self._vectors = embed([*inside, *outside])
            sides = np.repeat([1, -1], [len(inside), len(outside)]).astype(np.float32)
            kernel = _kernel(self._vectors @ self._vectors.T)
            kernel[np.diag_indices_from(kernel)] += np.where(sides > 0, 1, 0.3)
            self._weights = np.linalg.solve(kernel, sides)

    def log_odds(self, reading: TopicMatch, best_score: float) -> float:
        """Above 0, a provision probably answers it. The weights were fitted on tuning questions."""
        question, term_of_art = reading.text, "terms_of_art" in reading.lists
        telling = telling_words(question)
        if not telling:
            return -np.inf
        unknown = sum(not speller().knows(word) for word in telling) / len(telling)
        by_words = self._by_words(question)
        if not self._embed:
            return 1.2 * by_words - 2.7 * unknown + 1.5 * term_of_art + 1.6
        by_meaning = float(_kernel(self._vectors @ self._embed([question])[0]) @ self._weights)
        # A question told as a story is less like anything stored than a short one.
        length = log(min(1 + len(telling), 12))
        likeness = 4.4 * by_meaning + 2 * by_words - 3.3 * unknown + 2 * term_of_art
        return likeness + 1.6 * best_score + 3.5 * length - 11.1

    def _by_words(self, question: str) -> float:
        """Naive Bayes."""
        asked = _terms(question)
        scale = self._outside.total() / self._inside.total()
        ratios = ((self._inside[t] * scale + 0.5) / (self._outside[t] + 0.5) for t in asked)
        return sum(map(log, ratios)) / sqrt(len(asked))


def _kernel(cosines: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.exp(2 * (cosines - 1))


def _terms(text: str) -> set[str]:
    found = terms(text)
    return {*found.stems, *(f"#{group}" for group in found.groups)}


def _counted(texts: Sequence[str]) -> Counter[str]:
    return Counter(term for text in texts for term in _terms(text))

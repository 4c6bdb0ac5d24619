"""The known words that a mistyped one may stand for."""

from collections.abc import Iterable


def near_words(word: str, known: Iterable[str], likeness: float) -> list[str]:
    """The nearest first. `likeness` is the least share of letters in common."""
    from rapidfuzz import fuzz, process

    cutoff = int(100 * likeness)
    found = process.extract(word, sorted(known), scorer=fuzz.ratio, score_cutoff=cutoff, limit=None)
    return [each for each, _, _ in found]

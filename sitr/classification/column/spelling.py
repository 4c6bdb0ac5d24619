"""The words of headers: abbreviations written out, glued words parted and slips mended."""

import re
from functools import cache
from importlib.resources import files

from sitr.saudi.lexicon import is_listed_word
from sitr.text.spelling import near_words
from sitr.text.words import without_article

_SHORTEST_MENDED = 5
_LONGEST_MENDED = 30
_ENDS = re.compile(
    r"(\w+?)(id|num|nbr|no|key|sex|gender|age|dob|name|nam|zip|city|race|educ?|marital|phone|email)"
    r"|(age|sex|race|ethnic|educ|marit|site|zip|birth|occ)(\w+)"
)


def mended(word: str, abbreviations: dict[str, str]) -> str:
    """The known words that an unknown one most likely stands for; else the word itself."""
    known = _known_words()
    if word in known or not _SHORTEST_MENDED <= len(word) <= _LONGEST_MENDED:
        return word
    if parts := _parted(word, known | abbreviations.keys(), 3):
        return " ".join(abbreviations.get(part, part) for part in parts)
    close = near_words(word, known, likeness=0.83)
    return close[0] if close and close[0][0] == word[0] else word


def with_ends_parted(word: str) -> str:
    """With a space before or after a telling end, as short names have them: CLMAGE, hhid, AGEGR."""
    if not word.isascii() or is_listed_word(word):
        return word
    parts = _ENDS.fullmatch(word)
    return " ".join(filter(None, parts.groups())) if parts else word


def _parted(word: str, known: frozenset[str], most: int) -> list[str] | None:
    if (whole := without_article(word)) in known:
        return [whole]
    for cut in range(len(word) - 2, 2, -1) if most > 1 else ():
        head = without_article(word[:cut])
        if head in known and (rest := _parted(word[cut:], known, most - 1)):
            return [head, *rest]
    return None


@cache
def _known_words() -> frozenset[str]:
    """Folded, and without the Arabic article."""
    return frozenset(files(__package__).joinpath("header_words.txt").read_text("utf-8").split())

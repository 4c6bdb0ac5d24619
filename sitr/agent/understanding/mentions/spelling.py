"""A message in one spelling: folded, with its numbers in digits and its typos mended."""

import re
from collections.abc import Collection
from functools import cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from sitr.agent.understanding.mentions.numbers import in_digits, is_number_word
from sitr.agent.understanding.mentions.vocabulary import known_words
from sitr.classification.column.headers import header_words as written_in_full
from sitr.saudi.calendars import find_month
from sitr.saudi.lexicon import is_listed_word
from sitr.saudi.places import find_place
from sitr.text.words import fold, without_article

_ARABIC = "\u0621-\u064a"
_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[’`´]", "'"),
        ("؟", "?"),
        (r"\bhow come\b", "why"),
        (r"\b(do|does|did|is|are|was|were|should|would|could|has|have|ca|wo)nt\b", r"\1n't"),
        (r"(?<=[a-z])(?<!\bwhat)(?<!\bthat)(?<!\bit)(?<!\blet)'s\b|(?<=s)'(?!\w)", ""),
        (r"(?<=nym|ral|ken|mar)is(e|ed|ing|ation)\b", r"iz\1"),
        (r"-+>|=>|→", " to "),
        (r" \+ ", " , "),
        (r"\by{2,4}[-/]mm\b(?![-/])|\bmm[-/]y{2,4}\b", "month"),
        (r"[*x•]{2,}[ -]?(\d{1,4})\b", lambda shown: f"last {len(shown[1])} digits"),
        (r"\b(\d{1,4})[*x]{1,4}(?!\w)", lambda shown: f"first {len(shown[1])} digits"),
        (rf"(?<=[{_ARABIC}])(?=[a-z\d])|(?<=[a-z\d])(?=[{_ARABIC}])", " "),
        (r"(?<!\w)(و?)(?:[بك]?ال|لل) (?=[a-z])", r"\1 "),
        (r"\b(و?)(?:ال|لل|بال)(?:كي|كيه|كاي)\b", r"\1 k"),
        (r"\b(و?)كي\b(?=(?: \w+){0,2} ?=? ?\d|\W*$)", r"\1 k"),
        (r"\b(ال)?اي دي\b", r"\1ايدي"),
        (r"\b(و?)(?:ال|لل|بال)ال\b", r"\1 l"),
        (r"\bبل(?=سنه|شهر|ربع|منطقه|يوم|ساعه)", "بال"),
        # The number of a provision is no value.
        (r"\b(?:art|arts|sec|req)\b\.?(?= ?\d)", "article"),
        (r"\b(articles?|section|clause|requirement|dss|\w{0,3}ماده|\w{0,3}فقره) ?\d[\d.]*", r"\1"),
        (r"\b(?:minors|(?:ال)?(?:قاصرين|قصر))\b", "people under 18"),
        (r"\b(?:adults|(?:ال)?بالغين)\b", "people aged 18 or over"),
        (r"\b([klt])(\d)", r"\1 \2"),
        (r"([^\W\d])\1{2,}", r"\1"),
    )
]
_SPELT_DATE = re.compile(
    r"\b(?:(?P<day>\d\d?)(?: ?(?:st|nd|rd|th))?(?: of)? (?P<month>[^\W\d]+)"
    r"|(?P<month_first>[a-z]+) (?P<day_second>\d\d?)(?:st|nd|rd|th)?),? (?P<year>\d{4})\b"
)
_ENDINGS = ("هم", "ها", "ه", "نا", "ات", "ين", "ون", "ي", "ا", "s", "es", "ed", "d", "ing", "ly")
# Letters that sound alike, or differ only by a dot.
_CONFUSED = ("ذزظد", "ضظد", "ضص", "حخج", "سصث", "سش", "تط", "قفغ", "عغ", "قك")
_SHORTEST_MENDED = 4
_LONG_WORD = 8


def normalized(text: str) -> str:
    text = in_digits(fold(text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _SPELT_DATE.sub(_iso, " ".join(in_digits(text).split()))


def _iso(date: re.Match[str]) -> str:
    """The day of "15 March 2024" is no number of its own."""
    month = find_month(date["month"] or date["month_first"])
    day = int(date["day"] or date["day_second"])
    return f"{date['year']}-{month[0]:02}-{day:02}" if month else date[0]


def mended(text: str, header_words: Collection[str], proper: Collection[str]) -> str:
    """With each word that is no word replaced by a known one that is a slip of the finger away."""

    def mend(word: re.Match[str]) -> str:
        return word[0] if word[0] in proper else _mended(word[0], header_words)

    return in_digits(re.sub(r"[^\W\d_]++(?!')", mend, text))


def is_known(word: str) -> bool:
    known = any(stem in known_words() for stem in stems(word))
    return known or is_number_word(word)


@cache
def stems(word: str) -> frozenset[str]:
    """The word, and what it could be without what is attached to either end."""
    bare = {word, without_article(word)}
    if bare == {word} and len(word) > 3:
        bare.add(re.sub(r"^(?:[وف]?[بل]|[وف])", "", word))
    shorter = {
        form.removesuffix(ending)
        for form in bare
        for ending in _ENDINGS
        if len(form) - len(ending) >= (2 if ending == "s" else 3)
    }
    # ة is written ت before a pronoun and dropped before the plural's ending.
    shorter |= {re.sub("(?:تهم|تها|ته|ات)$", "ه", form) for form in bare}
    return frozenset(bare | shorter | {re.sub("ies$", "y", word)})


def _is_a_slip(typed: str, meant: str) -> bool:
    """Arabic words lie so close together that most near ones are other words, not slips."""
    if sorted(typed) == sorted(meant):
        return len(typed) > _SHORTEST_MENDED
    changed = [{one, other} for one, other in zip(typed, meant, strict=False) if one != other]
    alike = len(changed) == 1 and any(changed[0] <= set(letters) for letters in _CONFUSED)
    return alike and len(typed) == len(meant)


@cache
def _known_near(length: int, latin: bool) -> list[str]:
    return [w for w in known_words() if w.isascii() == latin and abs(len(w) - length) <= 2]


def _mended(word: str, header_words: Collection[str]) -> str:
    bare, single = without_article(word), re.sub(rf"([{_ARABIC}])\1(?<!^لل)", r"\1", word)
    if single != word and word not in known_words() and single in known_words():
        return single
    if word not in known_words() and f"{word}e" in header_words:
        return f"{word}e"
    if len(bare) < _SHORTEST_MENDED or is_known(word) or find_place(word):
        return word
    if word.isascii() and word not in header_words and (full := written_in_full(word)) != word:
        return full
    if any(stem in header_words or is_listed_word(stem) for stem in stems(word)):
        return word
    slips = 2 if len(bare) >= _LONG_WORD else 1
    near = [
        (distance, other not in header_words, other)
        for choices in (list(header_words), _known_near(len(bare), word.isascii()))
        for other, distance, _ in process.extract(
            bare, choices, scorer=OSA.distance, score_cutoff=slips, limit=20
        )
        # Short Arabic words lie so close together that a letter more or less is another word.
        if len(other) >= _SHORTEST_MENDED - word.isascii()
        and (word.isascii() or len(other) == len(bare) or len(bare) > 5)
        and (distance == 1 or other in header_words)
        and (word.isascii() or other in header_words or _is_a_slip(bare, other))
    ]
    return word.removesuffix(bare) + min(near)[-1] if near else word

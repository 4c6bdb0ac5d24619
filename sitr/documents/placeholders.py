"""Scrubbing with numbered placeholders, so that two parties never become one."""

import hmac
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from sitr.anonymization.keys import Key
from sitr.saudi.lexicon import Grade, grade
from sitr.saudi.text import fold, words
from sitr.scrubbing.cues import Cue, cues
from sitr.scrubbing.found import Found

if TYPE_CHECKING:
    from sitr.scrubbing.scrubber import Scrubber

PLACEHOLDER = re.compile(r"\[([A-Z]+)_\d+\]")
_WORD = re.compile(r"(?:[^\W_]|[\u064b-\u0652])+")
_PARTIES = ("NAME", "ORGANIZATION")
_MOST_WORDS_IN_NAME = 6
_AMBIGUOUS = ""
# Regulators and standards identify no one, and a duty means little without them.
_PUBLIC = re.compile(
    r"\b(?:Saudi )?Central Bank\b|\bSaudi Data (?:and|&) (?:AI|Artificial Intelligence) Authority"
    r"|\b(?:National Cybersecurity|Capital Market|Insurance) Authority|\bMinistry of [A-Z]\w+"
    r"|\b(?:SAMA|SDAIA|NCA|NDMO)\b|\b(?:AES|RSA|SHA|FIPS|ISO(?:/IEC)?)[ -]?\d{1,5}(?::20\d\d)?\b"
    r"|بنك المركزي(?: السعودي)?|السعودية للبيانات|ذكاء الاصطناعي|الوطنية للأمن السيبراني"
    # A defined term, such as "the Research Institute", has no name in it.
    r"|(?<=\b[Tt]he )(?:Research|Receiving|Disclosing|Insurance|Partner|Service) [A-Z][a-z]+\b"
    r"(?! [A-Z])"
)


@cache
def _scrubber() -> "Scrubber":
    from sitr.scrubbing.scrubber import Scrubber

    return Scrubber()


class Placeholders:
    """Gives an identifier the same number wherever it stands, and in any later text.

    `labels` holds only keyed digests, so it may be stored.
    """

    def __init__(self, key: Key, labels: Mapping[str, str] | None = None) -> None:
        self._secret = key.derived("placeholder", "")
        self.labels = dict(labels or {})
        self._counts = Counter(_kind(label) for label in set(self.labels.values()) if label)

    def scrub(self, texts: Sequence[str]) -> list[str]:
        found = [
            [each for each in finds if not (_is_public(text, each) or _is_prose(text, each))]
            for text, finds in zip(texts, _scrubber().find(texts), strict=True)
        ]
        spans = [
            [(start, end, self._label(text[start:end], kind)) for start, end, kind in finds]
            for text, finds in zip(texts, found, strict=True)
        ]
        return list(map(self._replaced, texts, spans))

    def _label(self, identifier: str, kind: str) -> str:
        parts = _parts(identifier)
        digest = self._digest(parts)
        if not self.labels.get(digest):
            self._counts[kind] += 1
            label = self.labels[digest] = f"[{kind}_{self._counts[kind]}]"
            for short in map(self._digest, _short_forms(parts, kind)):
                self.labels[short] = _AMBIGUOUS if short in self.labels else label
        return self.labels[digest]

    def _replaced(self, text: str, spans: list[tuple[int, int, str]]) -> str:
        pieces, position = [], 0
        for start, end, label in sorted([*spans, *self._named_again(text)], key=_longest_first):
            if start >= position:
                pieces += [text[position:start], label]
            position = max(position, end)
        return "".join(pieces) + text[position:]

    def _named_again(self, text: str) -> Iterator[tuple[int, int, str]]:
        """A party that was found once is found everywhere, though the context there be weak."""
        matches = list(_WORD.finditer(text))
        folded = [fold(match[0]) for match in matches]
        for first, match in enumerate(matches):
            for last in range(first, min(first + _MOST_WORDS_IN_NAME, len(matches))):
                label = self.labels.get(self._digest(folded[first : last + 1]))
                if label is None or (label and _kind(label) not in _PARTIES):
                    continue
                if last > first or _is_telling(folded[first]) or _is_proper(match[0]):
                    yield match.start(), matches[last].end(), label or "[NAME]"

    def _digest(self, parts: Sequence[str]) -> str:
        return hmac.digest(self._secret, "".join(parts).encode(), "sha256")[:12].hex()


def _parts(identifier: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(identifier)]


def _kind(label: str) -> str:
    return label[1:].partition("_")[0]


def _longest_first(span: tuple[int, int, str]) -> tuple[int, int]:
    return span[0], -span[1]


def _short_forms(parts: list[str], kind: str) -> list[list[str]]:
    """What else it may be called: Alharbi for Khalid Alharbi, Najd for Najd Commercial Bank."""
    if kind not in _PARTIES or len(parts) < 2:
        return []
    forms = [parts[:length] for length in range(2, len(parts))]
    if kind == "NAME":
        return forms + [[part] for part in {parts[0], parts[-1]} if _is_telling(part)]
    if parts[0].isascii() and len(parts[0]) > 3 and not _is_common_start(parts[0]):
        return [parts[:1], *forms]
    return [form for form in forms if any(map(_is_telling, form)) or not form[0].isascii()]


def _is_common_start(word: str) -> bool:
    return grade(word) is Grade.WORD or word in ("saudi", "arabian", "gulf")


def _is_telling(word: str) -> bool:
    return grade(word) is Grade.NAME


def _is_proper(word: str) -> bool:
    return word.istitle() and grade(fold(word)) is not Grade.WORD


def _is_prose(text: str, found: Found) -> bool:
    """The scrubber was made for notes, and in formal Arabic takes many a lone word for a name."""
    word, before = text[found.start : found.end], text[max(0, found.start - 30) : found.start]
    if found.kind != "NAME" or word.isascii() or len(word.split()) > 1:
        return False
    if any(cues(last) & Cue.TITLE for last in words(before)[-1:]):
        return False
    is_listed = grade(fold(word)) not in (Grade.UNKNOWN, Grade.WORD)
    # No given name takes the article.
    return word == "على" or not is_listed or (before.endswith(" ل") and word.startswith("ل"))


def _is_public(text: str, found: Found) -> bool:
    return any(
        public.start() <= found.start and found.end <= public.end()
        for public in _PUBLIC.finditer(text, max(0, found.start - 60), found.end + 60)
    )

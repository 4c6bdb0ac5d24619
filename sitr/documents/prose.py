"""What the scrubber finds in a document that identifies no one.

It was made for short notes, where an odd word is often a name. In a contract such a word is far
more often a defined term or formal Arabic, and a duty means nothing without it.
"""

import re

from sitr.saudi.lexicon import Grade, grade
from sitr.scrubbing.found import Span
from sitr.scrubbing.reading.cues import Cue, cues
from sitr.text.words import words

# Regulators, standards and terms of art.
_PUBLIC = re.compile(
    r"\b(?:Saudi )?Central Bank\b|\bSaudi Data (?:and|&) (?:AI|Artificial Intelligence) Authority"
    r"|\b(?:National Cybersecurity|Capital Market|Insurance) Authority|\bMinistry of [A-Z]\w+"
    r"|\b(?:SAMA|SDAIA|NCA|NDMO)\b|\b(?:AES|RSA|SHA|FIPS|ISO(?:/IEC)?)[ -]?\d{1,5}(?::20\d\d)?\b"
    r"|بنك المركزي(?: السعودي)?|السعودية للبيانات|ذكاء الاصطناعي|الوطنية للأمن السيبراني"
    r"|قوة القاهرة|مركز (?:البيانات|الاتصال)|بحسن نية|\bورقية|بديلا|\b[ولب]?(?:رئيس|باسمه)\b"
    # A defined term, such as "the Research Institute", has no name in it.
    r"|(?<=\b[Tt]he )(?:Research|Receiving|Disclosing|Insurance|Partner|Service) [A-Z][a-z]+\b"
    r"(?! [A-Z])"
)
_DETERMINER = r"\b(?:[Tt]he|[Aa]n?|[Aa]ny|[Ee]ach|[Ee]very) "
# "The Kowalski account" is no term.
_TERM = re.compile(
    rf"{_DETERMINER}([A-Z][a-z]+)(?=[,.;]|['’]s| (?:is|are|was|has|shall|must|may|will|and|to)\b)"
    r"|\b(?:an?|any|each|every) ([A-Z][a-z]+)\b(?! [A-Z])"
    r"|[\"“]([A-Z][a-z]+)[\"”] (?:means|is|are)\b"
)
_LOWER_CASE_WORD = re.compile(r"(?<![\w@./-])[a-z]{3,}(?![\w@]|\.\w)")
_UNLISTED = (Grade.UNKNOWN, Grade.WORD)
_REACH = 60


class Prose:
    def __init__(self, text: str) -> None:
        used = [*map("".join, _TERM.findall(text)), *_LOWER_CASE_WORD.findall(text)]
        self._common_nouns = {word.casefold().removesuffix("s") for word in used}

    def is_common(self, word: str) -> bool:
        return word.casefold().removesuffix("s") in self._common_nouns

    def holds(self, text: str, found: Span) -> bool:
        if _is_public(text, found):
            return True
        said, before = text[found.start : found.end], text[: found.start][-_REACH:]
        cue = sum(map(cues, words(before)[-1:]))
        if found.kind not in ("NAME", "ORGANIZATION") or cue & Cue.TITLE:
            return False
        if said.isascii() and said.islower():
            return bool(re.search(f"{_DETERMINER}$", before))
        if found.kind != "NAME":
            return False
        if said.isascii():
            return grade(said.casefold()) in _UNLISTED and self.is_common(said)
        # No given name takes the article.
        has_article = before.endswith(" ل") and said.startswith("ل")
        return has_article or said == "على" or _is_arabic_prose(words(said), cue)


def _is_arabic_prose(said: list[str], cue: int) -> bool:
    grades = list(map(grade, said))
    if Grade.NAME in grades or any(cues(word) & Cue.PARTICLE for word in said):
        return False
    if len(said) == 1:
        return grades[0] in _UNLISTED or not cue & Cue.ROLE
    if sum(each not in _UNLISTED for each in grades) > 1:
        return False
    # Two unknown words may well be a foreign name.
    return any(
        each is Grade.WORD or (each is Grade.UNKNOWN and re.match("[وف]?ال", word))
        for word, each in zip(said, grades, strict=True)
    )


def _is_public(text: str, found: Span) -> bool:
    return any(
        public.start() <= found.start and found.end <= public.end()
        for public in _PUBLIC.finditer(text, max(0, found.start - _REACH), found.end + _REACH)
    )

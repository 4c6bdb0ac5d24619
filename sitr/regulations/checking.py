"""Whether a sentence follows from some passages, whoever wrote it and whatever they are."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sitr.language import language_of
from sitr.models.nli import Infer
from sitr.regulations.figures import numbers
from sitr.regulations.search.terms import terms
from sitr.saudi.text import words

Verdict = Literal["supported", "contradicted", "unsupported", "unchecked"]

_SURE = 0.9
# The model finds a claim entailed when only its start is, so words from nowhere count against it.
_MOST_NEW_WORDS = 0.5
_SENTENCE_END = re.compile(
    r"(?<=[.!?؟])(?<!\bArt\.)(?<!\bpara\.)(?<!\bs\.)(?<!\bNo\.)(?<!\be\.g\.)(?<!\bi\.e\.)\s+|\n+"
)
_CLAUSE_END = re.compile(r"[;؛]\s+|,\s+(?=(?:but|though|although|whereas)\b)")
_ADDED_CLAUSE = re.compile(
    r",?\s+(?:and|but|so|because)\s+(?=(?:\w+ ){0,3}(?:must|may|can|cannot|shall|should|is|are|has|"
    r"have|needs?)\b)"
)
# Acronyms, and capitalized words inside a sentence.
_NAME = re.compile(r"\b[A-Z]{2,}\b|(?<=[a-z,] )[A-Z][a-z]+")
_OTHER_SCRIPT = re.compile(r"[^\W\d_A-Za-z\u00c0-\u024f]")


class Checked(NamedTuple):
    verdict: Verdict
    # The position of the passage that supports or contradicts it.
    source: int | None = None


def check_sentence(sentence: str, passages: Sequence[str], infer: Infer | None) -> Checked:
    """One passage must bear out all of it. Give the few nearest: each clause costs a model call.

    With no `infer`, or outside English, only a sentence copied whole can be checked.
    """
    for position, passage in enumerate(passages):
        if words(sentence) and words(sentence) in map(words, [passage, *sentences(passage)]):
            return Checked("supported", position)
    english = [at for at, passage in enumerate(passages) if language_of(passage) == "en"]
    if infer is None or not english or not words(sentence) or _OTHER_SCRIPT.search(sentence):
        return Checked("unchecked")
    contradicting = None
    for position in english:
        verdict = _against(sentence, passages[position], infer)
        if verdict == "supported":
            return Checked(verdict, position)
        if verdict == "contradicted" and contradicting is None:
            contradicting = position
    return Checked("unsupported" if contradicting is None else "contradicted", contradicting)


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE_END.split(text) if words(sentence)]


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _against(sentence: str, passage: str, infer: Infer) -> Verdict:
    """Given a long premise the model rejects true claims, so both sides are taken in pieces."""
    premises = list(dict.fromkeys([*_clauses(passage), *sentences(passage)]))
    claims = [part for clause in _clauses(sentence) for part in _ADDED_CLAUSE.split(clause)]
    # The parts could each be true while what joins them is not.
    for claim in dict.fromkeys([*claims, *_clauses(sentence)]):
        inferences = infer([(premise, claim) for premise in premises])
        if not _stays_within(claim, passage) or not any(
            inference.entailment >= _SURE and numbers(claim) <= numbers(premise)
            for premise, inference in zip(premises, inferences, strict=True)
        ):
            nearest = max(range(len(premises)), key=lambda at: _shared(claim, premises[at]))
            denied = inferences[nearest].contradiction >= _SURE
            on_subject = _shared(claim, premises[nearest]) >= _MOST_NEW_WORDS
            return "contradicted" if denied and on_subject else "unsupported"
    return "supported"


def _stays_within(claim: str, passage: str) -> bool:
    names = {name.casefold() for name in _NAME.findall(claim)}
    return names <= set(words(passage)) and 1 - _shared(claim, passage) <= _MOST_NEW_WORDS


def _shared(claim: str, text: str) -> float:
    """The share of the claim's words and synonym groups that the text holds too."""
    asked, held = ({*each.stems, *each.groups} for each in (terms(claim), terms(text)))
    return len(asked & held) / max(len(asked), 1)

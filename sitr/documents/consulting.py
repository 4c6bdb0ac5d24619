"""The passages of the user's documents that answer a question."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sitr.documents.document import Document, Passage
from sitr.documents.loading import scrub_like
from sitr.documents.scoring.parties import Parties
from sitr.documents.statements import Statement, searchable
from sitr.keys import Key
from sitr.language import language_of
from sitr.regulations.search.terms import terms
from sitr.text.words import fold

_MOST_CHARACTERS = 2000
_CANDIDATES, _MOST_PASSAGES = 10, 2
# Of the mean of a cosine and the share of the question's words that a passage holds.
_ANSWERS, _WORTH_ADDING = 0.38, 0.8
_WHEN_POINTED_AT = 0.1
_DOCUMENT = re.compile(
    r"\b(?:(?:the|this|that|our|my) (?:\w+ ){0,2}?(?:agreement|contract|policy|circular|document)|"
    r"attach(?:ed|ment)|[وبف]?(?:ال|لل)(?:اتفاقيه|عقد|سياسه|تعميم|مستند|وثيقه|مرفق\w?)|"
    r"اتفاقيتنا|عقدنا|سياستنا)\b"
)


class Quote(NamedTuple):
    document: Document
    statement: Statement
    fit: float


def points_at_document(question: str) -> bool:
    return bool(_DOCUMENT.search(fold(question)))


def consult(documents: Sequence[Document], question: str, key: Key) -> list[Quote]:
    """Best first, and none if no passage is near enough."""
    question = question[:_MOST_CHARACTERS]
    floor = _ANSWERS - _WHEN_POINTED_AT * points_at_document(question)
    found = [_best(each, scrub_like(each, key, [question])[0]) for each in reversed(documents)]
    found.sort(key=lambda quotes: -quotes[0].fit)
    quotes = [quote for each in found for quote in each if quote.fit >= floor]
    return [q for q in quotes if q.fit >= _WORTH_ADDING * quotes[0].fit][:_MOST_PASSAGES]


def _best(document: Document, question: str) -> list[Quote]:
    asked = Parties(document.text).by_term(question)
    subject = _DOCUMENT.sub(" ", fold(asked))
    quotes: dict[Passage, Quote] = {}
    for statement, cosine in searchable(document).nearest(asked, _CANDIDATES):
        fit = _fit(subject, statement, cosine)
        quotes.setdefault(statement.passage, Quote(document, statement, fit))
    return sorted(quotes.values(), key=lambda quote: -quote.fit)


def _fit(question: str, statement: Statement, cosine: float) -> float:
    asked, held = terms(question), terms(f"{statement.heading} {statement.text}")
    # Across languages only the groups of synonyms can be shared.
    alike = language_of(question) == language_of(statement.text)
    wanted = {*asked.groups, *(asked.stems if alike else ())}
    shared = len(wanted & {*held.stems, *held.groups}) / max(len(wanted), 1)
    return (cosine + shared) / 2 if alike else cosine + _WHEN_POINTED_AT * (shared - 1)

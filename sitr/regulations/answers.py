"""Answers on the law, put together from stored text with no model."""

from collections.abc import Sequence
from dataclasses import dataclass

from sitr.language import Text, joined
from sitr.regulations import wording
from sitr.regulations.citations import (
    Citation,
    citations_for,
    citations_for_kind,
    strongest_first,
)
from sitr.regulations.references import find_references
from sitr.regulations.topics import Reading, Topic, read_question

# More than this no longer fits a chat bubble.
_MOST_TOPICS = 3


@dataclass(frozen=True)
class Answer:
    text: Text
    citations: tuple[Citation, ...]


def explain(technique: str, kind: str | None = None) -> Answer:
    """The legal part of why a column is treated so."""
    citations = citations_for(technique, kind)
    return Answer(joined([*wording.citation_lines(citations), wording.CLOSING]), citations)


def answer(question: str) -> Answer:
    """Answer from the stored provisions, or decline with no citations."""
    named = find_references(question)
    topics = _topics_asked(read_question(named.rest))
    if named.stored:
        topics = [topic for topic in topics if not topic.overview]
    answerable = named.stored or (topics and not named.any_missing)
    if not answerable or read_question(question).names_other_law:
        return Answer(wording.DECLINED, ())

    on_topic = _citations_on(topics)
    lines = [line for provision in named.stored for line in wording.provision_lines(provision)]
    if named.any_missing:
        lines.append(wording.SOME_MISSING)
    lines += [topic.summary for topic in topics]
    quoted = {provision.paraphrase for provision in named.stored}
    lines += wording.citation_lines([c for c in on_topic if c.bearing not in quoted])
    # Being asked about does not make a provision a basis for anything.
    looked_up = [Citation(each, "related", each.paraphrase) for each in named.stored]
    return Answer(joined([*lines, wording.CLOSING]), strongest_first([*on_topic, *looked_up]))


def is_legal_question(text: str) -> bool:
    """Whether the text names a law, a regulator, a provision, a technique or a stored topic."""
    named, reading = find_references(text), read_question(text)
    return bool(
        named.stored
        or named.any_missing
        or reading.topics
        or reading.names_other_law
        or reading.has_legal_word
    )


def _topics_asked(reading: Reading) -> list[Topic]:
    specific = [topic for topic in reading.topics if not topic.overview]
    # An overview of the PDPL is no answer to "What does the PDPL say about cookies?".
    if specific or reading.has_unknown_words:
        return specific[:_MOST_TOPICS]
    return list(reading.topics[:_MOST_TOPICS])


def _citations_on(topics: Sequence[Topic]) -> tuple[Citation, ...]:
    techniques = [topic.technique for topic in topics if topic.technique]
    kinds = [topic.kind for topic in topics if topic.kind]
    citations: list[Citation] = []
    for technique in techniques:
        for kind in [*kinds, None]:
            citations += citations_for(technique, kind)
    for topic in topics:
        # KEEP in general lists the health and credit limits; a named kind brings its own instead.
        if not (topic.technique and kinds):
            citations += topic.citations
        if topic.kind and not techniques:
            citations += citations_for_kind(topic.kind)
    return strongest_first(citations)

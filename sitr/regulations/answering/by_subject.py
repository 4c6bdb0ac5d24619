"""The answer to a question that names no provision."""

from collections.abc import Sequence

from sitr.language import joined
from sitr.regulations import wording
from sitr.regulations.answering.choosing import choose
from sitr.regulations.answering.finding import Retrieved
from sitr.regulations.answering.premises import corrections
from sitr.regulations.citations import Citation, without_repeats
from sitr.regulations.provisions import Provision
from sitr.regulations.topics import Topic, TopicMatch, topic_citations
from sitr.regulations.wording import Answer

# More than this no longer fits a chat bubble.
_MOST_SUMMARIES = 2
# With more words of its own than this, a question has a point beyond its topics.
_FEW_WORDS = 2


def about_topics(topics: Sequence[Topic]) -> Answer:
    citations = topic_citations(topics)
    lines = [topic.summary for topic in topics[:_MOST_SUMMARIES]]
    lines += wording.citation_lines(citations, explained=2)
    return Answer(joined([*lines, wording.CLOSING]), citations, any(t.caveat for t in topics))


def about_found(found: Retrieved, reading: TopicMatch) -> Answer:
    relations = {c.provision.id: c.relation for c in topic_citations(reading.topics)}
    # What is miscited for the topic never answers it.
    hits = [hit for hit in found.hits if relations.get(hit.key) != "related"]
    quoted, named = choose([hit for hit in hits if hit.key in relations or not reading.bare])
    fitting = [topic for topic in reading.topics if quoted[0] in _provisions(topic)]
    listed = topic_citations(_cited_in_full(reading, fitting, [*quoted, *named]))
    leading = _leading(reading, fitting)
    corrected = corrections(reading.text, [*quoted, *named])

    stored = {each.provision: each for each in listed}
    first = [stored.get(p) or as_found(p, p in quoted, reading) for p in (*quoted, *named)]
    citations = without_repeats([*first, *listed])
    unquoted = citations[len(quoted) :]
    lines = [*corrected, *(topic.summary for topic in leading), *map(wording.statement, quoted)]
    if reading.bare or any(topic.technique for topic in reading.topics):
        lines += wording.citation_lines([c for c in listed if c in unquoted], explained=0)
        lines += wording.see_also([each for each in named if each not in stored])
    else:
        # "Basis" would read as the basis for whatever was asked, so these are only named.
        miscited = [c for c in listed if c.relation == "related"]
        lines += wording.see_also([c.provision for c in unquoted if c not in miscited])
        lines += wording.miscited([each.provision for each in miscited])
    return Answer(
        joined([*lines, *found.notices, wording.CLOSING]),
        citations,
        corrects=bool(corrected) or any(topic.caveat for topic in leading),
    )


def as_found(found: Provision, answers: bool, reading: TopicMatch) -> Citation:
    """Only the stored citations say what is a basis for a technique; the search does not."""
    if found.restricts:
        return Citation(found, "limit", found.paraphrase)
    is_basis = answers and not any(topic.technique for topic in reading.topics)
    return Citation(found, "basis" if is_basis else "related", found.paraphrase)


def _cited_in_full(
    reading: TopicMatch, fitting: Sequence[Topic], chosen: Sequence[Provision]
) -> Sequence[Topic]:
    """A topic is often only the setting of a question, as in a breach at a vendor."""
    if reading.bare:
        return reading.topics
    broad = len(reading.other_words) <= _FEW_WORDS
    kinds = {topic.kind for topic in reading.topics} - {None}
    return [
        topic
        for topic in reading.topics
        # "Is a loan sensitive?" has no use for the rules on health.
        if topic.name != "sensitive" or len(kinds) == 1
        if topic.technique
        or (topic.in_full and topic in fitting)
        or (topic.in_full and broad and not _provisions(topic).isdisjoint(chosen))
    ]


def _leading(reading: TopicMatch, fitting: Sequence[Topic]) -> list[Topic]:
    """The topics whose summaries open the answer."""
    kinds = [topic for topic in reading.topics if topic.name in ("health", "credit")]
    if kinds and any(topic.name == "sensitive" for topic in fitting):
        return kinds
    caveats = [t for t in reading.topics if t.caveat and (t in fitting or not t.kind)]
    others = [t for t in fitting if reading.bare or t.technique or t.leads]
    return (caveats or others)[:_MOST_SUMMARIES]


def _provisions(topic: Topic) -> set[Provision]:
    return {each.provision for each in topic_citations([topic])}

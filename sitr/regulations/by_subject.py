"""The answer to a question that names no provision."""

from collections.abc import Sequence

from sitr.language import joined
from sitr.regulations import wording
from sitr.regulations.citations import Citation, without_repeats
from sitr.regulations.finding import WORTH_CITING, Found
from sitr.regulations.premises import corrections
from sitr.regulations.provisions import Provision, provision
from sitr.regulations.topics import Reading, Topic, topic_citations
from sitr.regulations.wording import Answer

# More than this no longer fits a chat bubble.
_MOST_SUMMARIES, _MOST_FOUND = 2, 3
# The share of the best score at which a second provision is quoted too.
_WORTH_QUOTING = 0.8


def about_topics(topics: Sequence[Topic]) -> Answer:
    citations = topic_citations(topics)
    lines = [topic.summary for topic in topics[:_MOST_SUMMARIES]]
    lines += wording.citation_lines(citations, explained=3)
    return Answer(joined([*lines, wording.CLOSING]), citations, any(t.caveat for t in topics))


def about_found(found: Found, reading: Reading) -> Answer:
    quoted, further = _best(found, reading)
    fitting = [topic for topic in reading.topics if quoted[0] in _provisions([topic])]
    # A kind of data is often only the setting of a question, as in a breach of patients' data.
    in_full = [t for t in reading.topics if t.in_full and (t in fitting or not t.kind)]
    in_full = [t for t in in_full if t.technique or _provisions([t]) & {*quoted, *further}]
    listed = topic_citations(reading.topics if reading.bare else in_full)
    leading = [t for t in reading.topics if t.caveat and (t in fitting or not t.kind)]
    leading = (leading or [t for t in fitting if reading.bare or t.technique])[:_MOST_SUMMARIES]
    corrected = corrections(reading.text, [*quoted, *further])

    stored = {each.provision: each for each in listed}
    lines = [
        *corrected,
        *(topic.summary for topic in leading),
        *map(wording.statement, quoted),
        *wording.citation_lines([c for c in listed if c.provision not in quoted], explained=0),
        *wording.see_also([each for each in further if each not in stored]),
    ]
    first = [stored.get(p) or as_found(p, p in quoted, reading) for p in (*quoted, *further)]
    return Answer(
        joined([*lines, *found.notices, wording.CLOSING]),
        without_repeats([*first, *listed]),
        corrects=bool(corrected) or any(topic.caveat for topic in leading),
    )


def as_found(found: Provision, answers: bool, reading: Reading) -> Citation:
    """Only the stored citations say what is a basis for a technique; the search does not."""
    if found.restricts:
        return Citation(found, "limit", found.paraphrase)
    is_basis = answers and not any(topic.technique for topic in reading.topics)
    return Citation(found, "basis" if is_basis else "related", found.paraphrase)


def _best(found: Found, reading: Reading) -> tuple[list[Provision], list[Provision]]:
    """Those to quote, and those only to name. What is miscited for the topic is neither."""
    relations = {c.provision.id: c.relation for c in topic_citations(reading.topics)}
    hits = [hit for hit in found.hits if relations.get(hit.key) != "related"]
    if reading.bare:
        hits = [hit for hit in hits if hit.key in relations]
    best, *others = hits[:_MOST_FOUND]
    near = [hit for hit in others if hit.score >= WORTH_CITING * best.score]
    count = 1 + sum(hit.score >= _WORTH_QUOTING * best.score for hit in near[:1])
    provisions = [provision(hit.key) for hit in (best, *near)]
    return provisions[:count], provisions[count:]


def _provisions(topics: Sequence[Topic]) -> set[Provision]:
    return {each.provision for each in topic_citations(topics)}

"""The answer to a question that names a provision, and may be wrong about what it says."""

from sitr.language import Text, joined
from sitr.regulations import wording
from sitr.regulations.answering.by_subject import as_found
from sitr.regulations.answering.choosing import choose
from sitr.regulations.answering.finding import Retrieved, find
from sitr.regulations.answering.premises import corrections
from sitr.regulations.answering.references import References
from sitr.regulations.citations import Citation, without_repeats
from sitr.regulations.corpus import provision_passages
from sitr.regulations.provisions import Provision, provision
from sitr.regulations.search.terms import terms
from sitr.regulations.topics import TopicMatch, topic_citations
from sitr.regulations.wording import Answer

# The share of the best score below which a provision has little to do with the question.
_BESIDE_THE_POINT = 0.42
_MISCITED = Text("{id} is no basis for that. {why}", "لا يصح الاستناد في ذلك إلى {id}. {why}")
_OTHER_SUBJECT = Text(
    "{id} is about {subject}, not {asked}. For that, see {other}.",
    "موضوع {id} هو {subject}، وليس {asked}. وما تسأل عنه تجده في {other}.",
)


def about_named(named: References, reading: TopicMatch) -> Answer:
    topics = [topic for topic in reading.topics if not topic.overview]
    found = Retrieved() if reading.bare and not topics else find(reading)
    listed = topic_citations([topic for topic in topics if topic.in_full])
    stored = {each.provision: each for each in listed}
    miscited = {each.provision for each in listed if each.relation == "related"}
    nearest = [each for group in choose(found.hits) for each in group] if found.hits else []
    others = [each for each in nearest if each not in named.stored and each not in miscited]

    put_right = []
    for each in named.stored:
        if each in miscited and stored[each].bearing != each.paraphrase:
            put_right.append(_MISCITED.fill(id=each.id, why=stored[each].bearing))
        elif len(named.stored) == 1 and others and _is_about_something_else(each, found, reading):
            asked = {"asked": others[0].subject, "other": others[0].id}
            put_right.append(_OTHER_SUBJECT.fill(id=each.id, subject=each.subject, **asked))
    if not miscited.isdisjoint(named.stored):
        others = [each.provision for each in listed[:1] if each.relation != "related"]
    instead = others[:1] if put_right else []
    asked_for = _wanted(named, found)
    quoted = [*asked_for, *instead]
    opening = [*put_right, *corrections(named.rest, named.stored)]
    opening += [topic.summary for topic in topics if topic.caveat and not topic.kind]
    lines = [
        *opening,
        *map(wording.statement, asked_for),
        *dict.fromkeys(map(wording.instrument_line, named.stored)),
        *map(wording.statement, instead),
        *[wording.SOME_MISSING] * named.any_missing,
        *wording.citation_lines([c for c in listed if c.provision not in quoted], explained=0),
        *wording.see_also([each for each in others if each not in quoted and each not in stored]),
    ]

    def citation(each: Provision) -> Citation:
        # Being asked about does not make a provision a basis for anything.
        if each in named.stored:
            return stored.get(each) or Citation(each, "related", each.paraphrase)
        return stored.get(each) or as_found(each, each in instead, reading)

    citations = without_repeats([*map(citation, [*instead, *quoted, *others]), *listed])
    return Answer(joined([*lines, wording.CLOSING]), citations, corrects=bool(opening))


def _wanted(named: References, found: Retrieved) -> list[Provision]:
    """PDPL Art. 1 is many definitions, of which the question may want one."""
    if not (found.hits and all(each.id.startswith("PDPL Art. 1(") for each in named.stored)):
        return list(named.stored)
    return [provision(hit.key) for hit in found.hits if provision(hit.key) in named.stored][:2]


def _is_about_something_else(named: Provision, found: Retrieved, reading: TopicMatch) -> bool:
    """A wrong correction is worse than none, so every sign must agree."""
    score = next(hit.score for hit in found.hits if hit.key == named.id)
    texts = next(passage.texts for passage in provision_passages() if passage.key == named.id)
    asked = set(terms(reading.text).groups)
    return (
        score < _BESIDE_THE_POINT * found.hits[0].score
        and all(named.subject != provision(hit.key).subject for hit in found.hits[:3])
        and all(named != each.provision for each in topic_citations(reading.topics))
        and not (asked and asked <= set(terms(" . ".join(texts)).groups))
    )

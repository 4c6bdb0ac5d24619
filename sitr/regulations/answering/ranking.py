"""Adjusting the search's order by what kind of question was asked."""

import re
from collections.abc import Sequence

from sitr.regulations.search.index import Hit
from sitr.regulations.search.terms import terms
from sitr.regulations.topics import TopicMatch, topic_citations
from sitr.text.words import fold

_ASKS_FOR_A_RULE = re.compile(
    r"\b(?:must|can|may|should|need|allowed|require\w*|have to|when|how|rules?|penalt\w+"
    r"|متي|كيف|يجب|يلزم|يتعين|لازم|يجوز|يحق|نقدر|اقدر|ينفع|نحتاج|\w{0,2}ضوابط|\w{0,2}عقوبه)\b"
)
_DEFINITIONS = ("PDPL Art. 1(", "TR Art. 1")
_SENSITIVE_DATA, _ANONYMIZATION = "PDPL Art. 1(11)", "IR Art. 9"
_FOR_A_DEFINITION, _FOR_THE_TOPIC, _FOR_THE_POINT = 0.75, 1.15, 1.5


def reranked(hits: Sequence[Hit], reading: TopicMatch) -> list[Hit]:
    """A definition shares its words with every rule on its subject, but settles none of them."""
    groups = terms(reading.text).groups
    wants_rule = _ASKS_FOR_A_RULE.search(fold(reading.text)) and "define" not in groups
    subjects = [topic for topic in reading.topics if not (topic.kind or topic.technique)]
    on_topic = {each.provision.id for each in topic_citations(subjects)}

    def weight(id: str) -> float:
        if wants_rule and id.startswith(_DEFINITIONS):
            return _FOR_A_DEFINITION
        if id == _SENSITIVE_DATA and not subjects and reading.asks_about("sensitive"):
            return _FOR_THE_POINT
        if id == _ANONYMIZATION and reading.asks_about("thresholds"):
            return _FOR_THE_POINT
        return _FOR_THE_TOPIC if id in on_topic else 1

    weighted = [hit._replace(score=hit.score * weight(hit.key)) for hit in hits]
    return sorted(weighted, key=lambda hit: -hit.score)

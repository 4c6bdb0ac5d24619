"""The provisions that answer a question, or none when it is about something else."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from sitr.errors import InputError
from sitr.language import Text
from sitr.models.embeddings import Embed
from sitr.models.progress import announce
from sitr.regulations import vectors, wording
from sitr.regulations.answering.likeness import Likeness
from sitr.regulations.answering.ranking import reranked
from sitr.regulations.corpus import provision_passages, speller
from sitr.regulations.search.index import Hit, Index
from sitr.regulations.topics import TopicMatch

# Log odds below which an answer says that it may miss the point.
_SURE = 2.0


class Retrieved(NamedTuple):
    # Every provision, best first; none when the question is about something else.
    hits: Sequence[Hit] = ()
    # What the user should know about the search.
    notices: Sequence[Text] = ()
    # The log odds that a provision answers it.
    odds: float = 0


def find(reading: TopicMatch) -> Retrieved:
    # "What does the PDPL say about drones?" is like the stored questions in all but its subject.
    if not reading.topics and not any(map(speller().knows, reading.other_words)):
        return Retrieved()
    embed = _embeddings()
    index, likeness = _searchers(embed)
    notices = [] if embed else [wording.BY_WORDS_ALONE]
    hits = index.search(reading.text, most=len(provision_passages()))
    odds = _SURE if reading.bare else likeness.log_odds(reading, hits[0].score)
    if odds <= 0:
        return Retrieved((), notices)
    return Retrieved(
        reranked(hits, reading), notices + [wording.ONLY_NEAREST] * (odds < _SURE), odds
    )


@cache
def _embeddings() -> Embed | None:
    """Tried once, so that a machine with no network does not wait at every question."""
    try:
        return vectors.embed_for_search()
    except InputError as error:
        announce(str(error))
        return None


@cache
def _searchers(embed: Embed | None) -> tuple[Index, Likeness]:
    return Index(provision_passages(), embed), Likeness(embed)

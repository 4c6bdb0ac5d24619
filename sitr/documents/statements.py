"""A document as statements that can stand alone, and the search among them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sitr.documents.document import Document, Passage
from sitr.language import Text
from sitr.models.embeddings import PASSAGE_TOKENS, load_embeddings
from sitr.models.progress import announce
from sitr.progress import reached
from sitr.regulations.search import index
from sitr.text.sentences import ends_sentence, sentences, starts_item, unnumbered

_INDEXING = Text("Indexing the document", "فهرسة المستند")
_BATCH = 128
_MOST_WORDS_IN_HEADING = 10
_LONGEST_LEAD = 200


class Statement(NamedTuple):
    """A sentence without its clause number. An item of a list begins with the list's lead-in."""

    text: str
    passage: Passage
    heading: str = ""
    lead: str = ""


def statements_of(document: Document) -> list[Statement]:
    found: list[Statement] = []
    heading, lead, listed = "", "", False
    for passage in document.passages:
        parts = [unnumbered(sentence) for sentence in sentences(passage.text)]
        if lead and _is_item(passage.text):
            if not listed:
                found.pop()
            parts[0], listed = f"{lead} {parts[0]}", True
        elif _is_heading(passage.text):
            heading, lead = unnumbered(passage.text), ""
            continue
        else:
            leads = parts[-1].endswith(":") and len(parts[-1]) < _LONGEST_LEAD
            lead, listed = parts[-1] if leads else "", False
        found += [Statement(part, passage, heading, lead * listed) for part in parts]
    return found or [Statement(unnumbered(each.text), each) for each in document.passages]


def _is_item(text: str) -> bool:
    """Clause 4.2 is no item of a list in 4.1, but clause 4.1.1 is."""
    if text[0].islower():
        return True
    number = text.split()[0].rstrip(".")
    return starts_item(text) and not (number[0].isdigit() and number.count(".") == 1)


def _is_heading(text: str) -> bool:
    is_short = len(text.split()) <= _MOST_WORDS_IN_HEADING
    is_listed = starts_item(text) and not text[0].isdigit()
    return is_short and not (ends_sentence(text) or is_listed or "|" in text)


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    return load_embeddings(announce, PASSAGE_TOKENS)(texts)


class Searchable:
    """Each part is worked out when it is first needed."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.statements = statements_of(document)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        texts = sorted({statement.text for statement in self.statements}, key=lambda t: (len(t), t))
        known: dict[str, NDArray[np.float32]] = {}
        for start in range(0, len(texts), _BATCH):
            reached(_INDEXING, start / len(texts))
            batch = texts[start : start + _BATCH]
            known.update(zip(batch, embed(batch), strict=True))
        return np.stack([known[statement.text] for statement in self.statements])

    def nearest(self, text: str, most: int) -> list[tuple[Statement, float]]:
        """By words and meaning together, best first, each with its cosine. Repeats count once."""
        hits = self._index.search(text, most)
        return [(self.statements[int(hit.key)], hit.nearness or 0.0) for hit in hits]

    @cached_property
    def _index(self) -> index.Index:
        first = {each.text: at for at, each in reversed(list(enumerate(self.statements)))}

        def embed_once(texts: Sequence[str]) -> NDArray[np.float32]:
            if all(text in first for text in texts):
                return self.vectors[[first[text] for text in texts]]
            return embed(texts)

        passages = [index.IndexEntry(str(at), (text,)) for text, at in first.items()]
        return index.Index(passages, embed_once)


@lru_cache(maxsize=16)
def searchable(document: Document) -> Searchable:
    return Searchable(document)


def forget_documents() -> None:
    searchable.cache_clear()

"""A document as Sitr holds it: scrubbed passages, each with its place."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from sitr.language import Language, language_of


class Passage(NamedTuple):
    """A paragraph, or a part of a long one. Both numbers start at 1; only a PDF has pages."""

    text: str
    paragraph: int
    page: int | None = None


@dataclass(frozen=True)
class Document:
    name: str
    passages: tuple[Passage, ...]
    # From the keyed digest of each identifier to its placeholder.
    labels: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    # The pages that hold no text.
    unread_pages: tuple[int, ...] = ()

    @cached_property
    def text(self) -> str:
        return "\n\n".join(passage.text for passage in self.passages)

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

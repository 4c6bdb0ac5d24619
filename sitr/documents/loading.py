"""From a file to a scrubbed document. Nothing past this point sees the text as it was."""

from collections.abc import Sequence
from pathlib import Path

from sitr.documents.document import Document
from sitr.documents.placeholders import Placeholders
from sitr.documents.reading import read_contents, tidy
from sitr.documents.reading.plain import text_paragraphs
from sitr.keys import Key
from sitr.language import Text
from sitr.progress import reached
from sitr.text.sentences import sentences

_SCRUBBING = Text("Scrubbing the document", "تنقية المستند")
_PASSAGE_CHARACTERS = 600
_LONGEST_NAME = 80


def load_document(path: Path, key: Key, name: str | None = None) -> Document:
    name = tidy(name or path.name)
    paragraphs, unread_pages = read_contents(path, name)
    reached(_SCRUBBING)
    placeholders = Placeholders(key)
    texts = placeholders.scrub([paragraph.text for paragraph in paragraphs])
    passages = tuple(
        paragraph._replace(text=part)
        for paragraph, text in zip(paragraphs, texts, strict=True)
        for part in _passages(text)
    )
    return Document(_scrubbed_name(name, placeholders), passages, placeholders.labels, unread_pages)


def scrub_like(document: Document, key: Key, paragraphs: Sequence[str]) -> list[str]:
    """A question or a summary, with the document's own placeholders."""
    return Placeholders(key, document.labels).scrub(paragraphs, document.text)


def paragraphs_of(text: str) -> list[str]:
    return [paragraph for paragraph in map(tidy, text_paragraphs(text)) if paragraph]


def _passages(paragraph: str) -> list[str]:
    parts: list[str] = []
    for sentence in sentences(paragraph):
        if parts and len(parts[-1]) + len(sentence) < _PASSAGE_CHARACTERS:
            parts[-1] += f" {sentence}"
        else:
            parts.append(sentence)
    return parts


def _scrubbed_name(name: str, placeholders: Placeholders) -> str:
    """A file's name may hold a person's, and every citation repeats it."""
    path = Path(name)
    spaced = path.stem.replace("_", " ")
    (scrubbed,) = placeholders.scrub([spaced])
    return (path.stem if scrubbed == spaced else scrubbed)[:_LONGEST_NAME] + path.suffix[:10]

"""Replacing the identifiers in free text with placeholders."""

from collections.abc import Collection, Iterable, Sequence

from sitr.scrubbing.entities import trusted_entities
from sitr.scrubbing.found import EntityFinder, Found
from sitr.scrubbing.key_set import KeySet
from sitr.scrubbing.leftovers import find_leftovers
from sitr.scrubbing.note import Note
from sitr.scrubbing.pipeline import build_pipeline, make_doc

# What may lie between two finds that are one name or one address.
_JOINING_GAPS = {"NAME": (" ", "-"), "ADDRESS": (" ", ", ", "، "), "ORGANIZATION": (" ",)}


class Scrubber:
    """Finds identifiers by rules, and also with `ner` if there is one.

    `keys` are the values of the table's key columns, which are removed from every text.
    """

    def __init__(
        self, keys: Collection[str] | KeySet = (), ner: EntityFinder | None = None
    ) -> None:
        self._nlp = build_pipeline(keys)
        self._ner = ner

    def find(
        self, texts: Sequence[str], own: Sequence[Sequence[str]] | None = None
    ) -> list[list[Found]]:
        """For each text, its identifiers in order and without overlaps.

        `own[i]` holds the identifier cells of the row that `texts[i]` is in.
        """
        rows = [()] * len(texts) if own is None else [tuple(cells) for cells in own]
        pairs = list(zip(texts, rows, strict=True))
        entities = self._entities(list(dict.fromkeys(texts)))
        found = {
            (text, cells): self._find(text, cells, entities.get(text, []))
            for text, cells in dict.fromkeys(pairs)
        }
        return [list(found[pair]) for pair in pairs]

    def scrub(self, texts: Sequence[str], own: Sequence[Sequence[str]] | None = None) -> list[str]:
        """Each text with placeholders such as [NAME], and otherwise exactly as it was."""
        return list(map(_replaced, texts, self.find(texts, own)))

    def _entities(self, texts: list[str]) -> dict[str, list[Found]]:
        return dict(zip(texts, self._ner(texts), strict=True)) if self._ner else {}

    def _find(self, text: str, own: tuple[str, ...], entities: list[Found]) -> list[Found]:
        note = Note(text, own)
        self._nlp(make_doc(self._nlp, note))
        found = _merged(text, map(note.in_original, note.found))
        if entities:
            found = _merged(text, found + trusted_entities(text, entities, found))
        # Taking one number away can leave its neighbour with the length of another.
        while leftovers := find_leftovers(text, found, _replaced(text, found)):
            found = _merged(text, found + leftovers)
        return found


def _merged(text: str, found: Iterable[Found]) -> list[Found]:
    """Overlapping finds become one, of the first one's kind, so that no part of either is left."""
    merged: list[Found] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end)):
        if merged and _is_part_of(text, merged[-1], item):
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, item.end))
        else:
            merged.append(item)
    return merged


def _is_part_of(text: str, last: Found, item: Found) -> bool:
    return item.start < last.end or (
        item.kind == last.kind and text[last.end : item.start] in _JOINING_GAPS.get(item.kind, ())
    )


def _replaced(text: str, found: Sequence[Found]) -> str:
    pieces, position = [], 0
    for start, end, kind in found:
        pieces += [text[position:start], f"[{kind}]"]
        position = end
    return "".join(pieces) + text[position:]

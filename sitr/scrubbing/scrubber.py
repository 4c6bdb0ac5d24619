"""Replacing the identifiers in free text with placeholders."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from sitr.scrubbing.cells.base64_runs import opaque_runs, readable_runs
from sitr.scrubbing.cells.cell import Cell, CellPart
from sitr.scrubbing.cells.escapes import unescaped
from sitr.scrubbing.entities import trusted_entities
from sitr.scrubbing.fields import QUANTITY, kind_of_field, kinds_of_values
from sitr.scrubbing.found import EntityFinder, Span
from sitr.scrubbing.key_set import KeySet
from sitr.scrubbing.leftovers import find_leftovers
from sitr.scrubbing.pipeline import build_pipeline, make_doc
from sitr.scrubbing.reading.note import Note

# What may lie between two finds that are one name or one address.
_JOINING_GAPS = {"NAME": (" ", "-"), "ADDRESS": (" ", ", ", "، "), "ORGANIZATION": (" ",)}
# An escaped space does not end a link.
_REST_OF_LINK = re.compile(r"""(?:[^\s<>"%+]?[%+][^\s<>"]*[^\s<>".,;:!?)\]'])?""")
_SHORT_KEY = re.compile("[a-z]{1,4}")
_NUMBER = re.compile(r"-?[\d,]+(?:\.\d+)?")

_Own = tuple[str, ...]
_Entities = Mapping[str, list[Span]]
# The finds of each part of a cell.
_Finds = list[list[Span]]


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
    ) -> list[list[Span]]:
        """For each text, its identifiers in order and without overlaps.

        `own[i]` holds the identifier cells of the row that `texts[i]` is in.
        """
        return [_in_source(cell, finds) for cell, finds in self._read(texts, own)]

    def scrub(self, texts: Sequence[str], own: Sequence[Sequence[str]] | None = None) -> list[str]:
        """Each text with placeholders such as [NAME], and otherwise exactly as it was.

        JSON stays valid: a number that is replaced becomes a string.
        """
        return [cell.replaced(finds) for cell, finds in self._read(texts, own)]

    def _read(
        self, texts: Sequence[str], own: Sequence[Sequence[str]] | None
    ) -> list[tuple[Cell, _Finds]]:
        rows = [()] * len(texts) if own is None else [tuple(cells) for cells in own]
        pairs = list(zip(texts, rows, strict=True))
        cells = {text: Cell(text) for text in dict.fromkeys(texts)}
        entities = self._entities(cells.values())
        found = {
            (text, row): self._in_cell(cells[text], row, entities)
            for text, row in dict.fromkeys(pairs)
        }
        return [(cells[text], found[text, row]) for text, row in pairs]

    def _entities(self, cells: Iterable[Cell]) -> _Entities:
        if not self._ner:
            return {}
        values = (p for cell in cells for p in cell.parts if not p.quote and p.key_of is None)
        texts = list(dict.fromkeys(unescaped(part.reading.text).text for part in values))
        return dict(zip(texts, self._ner(texts), strict=True))

    def _in_cell(self, cell: Cell, own: _Own, entities: _Entities) -> _Finds:
        values = [unescaped(part.reading.text).text for part in cell.parts]
        kinds = kinds_of_values([part.keys for part in cell.parts], values)
        # A name in one field may be mentioned in another.
        own += tuple(value for value, kind in zip(values, kinds, strict=True) if kind == "NAME")
        finds = [
            [Span(0, len(part.reading.text), kind)] if kind else self._in_part(part, own, entities)
            for part, kind in zip(cell.parts, kinds, strict=True)
        ]
        # Taking one number away can leave its neighbour with the length of another.
        while left := find_leftovers(cell.text, _in_source(cell, finds), cell.replaced(finds)):
            before = finds
            finds = [_with(part, f, left) for part, f in zip(cell.parts, finds, strict=True)]
            if finds == before:
                break
        return finds

    def _in_part(self, part: CellPart, own: _Own, entities: _Entities) -> list[Span]:
        text = part.reading.text
        if part.key_of is not None and _is_plain_key(text, own):
            return []
        reading = unescaped(text)
        found = [
            _with_rest_of_link(text, reading.in_source(each))
            for each in self._in_text(reading.text, own, entities)
        ]
        if found and _NUMBER.fullmatch(text) and kind_of_field(part.keys[-3:]) == QUANTITY:
            found = [each for each in found if each.kind != "CODE"]
        return _whole(part, _merged(text, found))

    def _in_text(self, text: str, own: _Own, entities: _Entities) -> list[Span]:
        note = Note(text, own)
        self._nlp(make_doc(self._nlp, note))
        found = _merged(text, map(note.in_original, note.found))
        if named := entities.get(text):
            found = _merged(text, found + trusted_entities(note, named, found))
        if encoded := list(self._encoded(text, own, found)):
            found = _merged(text, encoded + found)
        return found

    def _encoded(self, text: str, own: _Own, found: list[Span]) -> Iterator[Span]:
        """Base64 goes whole or stays whole."""
        for start, end, decoded in readable_runs(text):
            inside = [each for finds in self._in_cell(Cell(decoded), own, {}) for each in finds]
            inside += [each for each in found if each.start < end and start < each.end]
            if inside:
                yield Span(start, end, inside[0].kind)
        yield from opaque_runs(text)


def _is_plain_key(key: str, own: _Own) -> bool:
    """Short keys are abbreviations, some of them spelt like a name: lang."""
    if any(key in cell.lower() for cell in own):
        return False
    return bool(_SHORT_KEY.fullmatch(key) or (key.isalpha() and kind_of_field((key,))))


def _in_source(cell: Cell, finds: _Finds) -> list[Span]:
    pairs = zip(cell.parts, finds, strict=True)
    return [part.reading.in_source(each) for part, found in pairs for each in found]


def _with(part: CellPart, found: list[Span], in_cell: list[Span]) -> list[Span]:
    more = [each for each in map(part.reading.in_text, in_cell) if each.start < each.end]
    return _whole(part, _merged(part.reading.text, found + more))


def _whole(part: CellPart, found: list[Span]) -> list[Span]:
    """Half of a JSON number cannot be replaced."""
    return [Span(0, len(part.reading.text), found[0].kind)] if found and part.quote else found


def _with_rest_of_link(text: str, found: Span) -> Span:
    rest = _REST_OF_LINK.match(text, found.end) if found.kind == "URL" else None
    return found._replace(end=rest.end()) if rest else found


def _merged(text: str, found: Iterable[Span]) -> list[Span]:
    """Overlapping finds become one, of the first one's kind, so that no part of either is left."""
    merged: list[Span] = []
    for item in sorted(found, key=lambda item: (item.start, -item.end)):
        if merged and _is_part_of(text, merged[-1], item):
            merged[-1] = merged[-1]._replace(end=max(merged[-1].end, item.end))
        else:
            merged.append(item)
    return merged


def _is_part_of(text: str, last: Span, item: Span) -> bool:
    return item.start < last.end or (
        item.kind == last.kind and text[last.end : item.start] in _JOINING_GAPS.get(item.kind, ())
    )

"""Replacing the identifiers in free text with placeholders."""

import re
from collections.abc import Collection, Sequence

from sitr.scrubbing.found import EntityFinder, Found


class Scrubber:
    def __init__(self, keys: Collection[str] = (), ner: EntityFinder | None = None) -> None:
        self._ner = ner

    def find(
        self, texts: Sequence[str], own: Sequence[Sequence[str]] | None = None
    ) -> list[list[Found]]:
        found = []
        for text, cells in zip(texts, own or [()] * len(texts), strict=True):
            parts = [re.escape(p) for cell in cells for p in cell.split() if len(p) > 2]
            shape = "|".join([r"(?P<ID>\d{9,})", r"(?P<EMAIL>[\w.]{1,64}@[\w.]+)", *parts])
            matches = re.finditer(shape, text, re.IGNORECASE)
            found.append([Found(*match.span(), match.lastgroup or "NAME") for match in matches])
        return found

    def scrub(self, texts: Sequence[str], own: Sequence[Sequence[str]] | None = None) -> list[str]:
        return list(map(_replaced, texts, self.find(texts, own)))


def _replaced(text: str, found: Sequence[Found]) -> str:
    pieces, position = [], 0
    for start, end, kind in found:
        pieces += [text[position:start], f"[{kind}]"]
        position = end
    return "".join(pieces) + text[position:]

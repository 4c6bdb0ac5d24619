"""The parts of the page that are sent, and redrawn, each by itself."""

import hashlib
from collections.abc import Callable, Collection
from typing import NamedTuple

from markupsafe import Markup


class Region(NamedTuple):
    name: str
    stamp: str
    # One element, with a placeholder for each region inside it.
    html: str


class Regions:
    """A template marks one with `{% call region(name) %}`. Its outer tag must never change."""

    def __init__(self, held: Collection[str]) -> None:
        self._held = held
        # Inner ones first, so that each placeholder can be filled.
        self.changed: list[Region] = []

    def __call__(self, name: str, *basis: object, caller: Callable[[], str]) -> Markup:
        """Given a `basis`, which is all that it depends on, it is not even drawn while held."""
        html = None if basis else caller()
        stamp = hashlib.sha256(repr((name, basis, html)).encode()).hexdigest()[:12]
        if stamp not in self._held:
            self.changed.append(Region(name, stamp, html or caller()))
        return Markup('<template data-region="{}"></template>').format(name)

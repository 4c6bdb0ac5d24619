"""A ladder is one way to climb from a value towards `*`."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from sitr.language import Text

STAR = "*"


class Rungs(NamedTuple):
    # Equal for all spellings of one value.
    identity: Hashable
    # One label for each of the ladder's levels.
    above: tuple[str, ...] = ()
    # The value's proper name, where it has one.
    name: Text | None = None


class Ladder(NamedTuple):
    # The levels between the exact value and `*`, finest first.
    levels: tuple[str, ...]
    # None for a value that the ladder does not know.
    climb: Callable[[str], Rungs | None]

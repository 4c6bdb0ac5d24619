"""Which of the ranked provisions an answer quotes, and which it only names."""

from collections.abc import Sequence
from typing import NamedTuple

from sitr.regulations.package_data import read_table
from sitr.regulations.provisions import Provision, provision
from sitr.regulations.search.index import Hit

_MOST = 3
# Shares of the best score.
_WORTH_QUOTING, _WORTH_NAMING = 0.85, 0.6


class Chosen(NamedTuple):
    quoted: list[Provision]
    named: list[Provision]


def choose(hits: Sequence[Hit]) -> Chosen:
    """A weak match is left out: what belongs with the best one is more use."""
    best, *others = hits[:_MOST]
    companions = read_table("companions")
    pair = [id for ids in companions["quoted_together"] if best.key in ids for id in ids]
    close = [hit.key for hit in others[:1] if hit.score >= _WORTH_QUOTING * best.score]
    near = [hit.key for hit in others if hit.score >= _WORTH_NAMING * best.score]
    quoted = dict.fromkeys([best.key, *close, *pair])
    read_next = companions["read_next"].get(best.key, ())
    chosen = [provision(id) for id in dict.fromkeys([*quoted, *near, *read_next])][:_MOST]
    return Chosen(chosen[: len(quoted)], chosen[len(quoted) :])

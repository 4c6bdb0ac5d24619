"""Counting the people behind rows that nothing links, as in a public file.

Each row is then placed on its own, and a group needs the rows of k different people. A few of the
people of each kind of row are enough to tell: either they are all of its people, or they are k.
"""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl

from sitr.anonymization.k_anonymity.traits import KIND, Hashes
from sitr.anonymization.search.problem import Protected
from sitr.anonymization.shard import Shard
from sitr.plan.plan import Thresholds
from sitr.tables.cells import fingerprints

_WHO = " witness"


def people_needed(thresholds: Thresholds) -> int:
    """A person is in many groups, so the limit on their average risk is met in every one."""
    return max(thresholds.k, math.ceil(1 / (thresholds.max_risk or 1) - 1e-9))


@dataclass(frozen=True)
class Witnesses:
    # Each KIND with its people of the lowest hashes, which no cut into shards changes.
    pairs: pl.DataFrame
    most: int
    # Whether anyone has, or may have, several rows. If not, counting rows counts people.
    are_needed: bool

    @classmethod
    def of(cls, shard: Shard, kind_of_row: Hashes) -> "Witnesses":
        who, codes, _ = shard.subjects
        pairs = pl.DataFrame({KIND: kind_of_row, _WHO: fingerprints(who)[codes]})
        # Twice what is needed, so that the cost of a higher k can be told as well.
        most = 2 * people_needed(shard.plan.thresholds)
        return cls.added([cls(pairs, most, len(who) < len(codes) or (who == "").any())])

    @classmethod
    def added(cls, parts: list["Witnesses"]) -> "Witnesses":
        pairs, most = pl.concat(part.pairs for part in parts).unique(), parts[0].most
        first = pairs.sort(KIND, _WHO).filter(pl.int_range(pl.len()).over(KIND) < most)
        return cls(first, most, any(part.are_needed for part in parts))

    def numbered(self, kinds: Hashes) -> Protected:
        """For the search, whose members are these kinds, in order."""
        people, value = np.unique(self.pairs[_WHO].to_numpy(), return_inverse=True)
        member = kinds.searchsorted(self.pairs[KIND].to_numpy())
        return Protected(member, value, np.ones_like(value), len(people), blank=-1, ordered=False)

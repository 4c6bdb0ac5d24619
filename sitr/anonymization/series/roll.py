"""Everyone in a table, one by one, as the releases of a scope know them."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from sitr.anonymization.engines import ROW, Shards
from sitr.anonymization.k_anonymity.choices import SEARCHING
from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.k_anonymity.frequencies import Frequencies
from sitr.anonymization.k_anonymity.ranking import IS_COUNTER, JOINS_BY, ranking
from sitr.anonymization.k_anonymity.traits import KIND, Hashes
from sitr.anonymization.search.arrays import ranges
from sitr.anonymization.search.problem import Flags, Ints, Protected
from sitr.anonymization.shard import Shard
from sitr.keys import ScopedKey


@dataclass(frozen=True)
class Roll:
    """In the order of their ids, which no order or cut of the rows changes."""

    # Keyed, like a pseudonym. It is 0 for those who have none of their own.
    ids: Hashes
    kinds: Hashes
    first_rows: pl.Series
    # Whether the keys are short numbers, which any table may use for its own people.
    are_counters: bool

    @classmethod
    def of(cls, shards: Shards[Shard], frequencies: Frequencies, key: ScopedKey) -> "Roll":
        rankings = frequencies.rankings or shards.map(partial(ranking, proxies=frequencies.proxies))
        people = rankings.total(
            lambda part: part.select(JOINS_BY, KIND, ROW, IS_COUNTER), pl.concat, SEARCHING
        )
        own = people[JOINS_BY]
        ids = np.where(
            (own.is_not_null() & own.is_unique()).to_numpy(),
            key.remembered_as(own.fill_null(0).to_numpy()),
            np.uint64(0),
        )
        people = people.with_columns(pl.Series(JOINS_BY, ids)).sort(JOINS_BY, KIND, ROW)
        ids, kinds = people[JOINS_BY].to_numpy(), people[KIND].to_numpy()
        return cls(ids, kinds, people[ROW], people[IS_COUNTER].all())

    @property
    def named(self) -> Flags:
        has_id: Flags = self.ids != 0
        return has_id

    def find(self, ids: Hashes) -> Ints:
        """The person of each id, or -1."""
        places = np.minimum(self.ids.searchsorted(ids), len(self.ids) - 1)
        return np.where(self.ids[places] == ids, places, -1)

    def one_by_one(self, counted: Counted) -> Counted:
        """With a member for each person, in this order."""
        kinds, first = np.unique(counted.kind, return_index=True)
        member = first[kinds.searchsorted(self.kinds)]

        def of_each(column: Protected) -> Protected:
            sizes = np.bincount(column.person, minlength=len(counted.kind))
            entries = ranges((sizes.cumsum() - sizes)[member], sizes[member])
            return replace(
                column,
                person=np.repeat(np.arange(len(member)), sizes[member]),
                value=column.value[entries],
                rows=(column.rows // counted.people[column.person])[entries],
            )

        return replace(
            counted,
            kind=self.kinds,
            place=np.zeros_like(member),
            people=np.ones_like(member),
            rows=(counted.rows // counted.people)[member],
            nameless=counted.nameless[member],
            dimensions=tuple(
                replace(d, start_of_person=d.start_of_person[member]) for d in counted.dimensions
            ),
            protected={name: of_each(column) for name, column in counted.protected.items()},
        )

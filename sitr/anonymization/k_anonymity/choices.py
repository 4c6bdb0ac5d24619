"""The search's answer, in a form that tells any shard what to write for each of its people."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sitr.anonymization.engines import ROW, Shards, Stage
from sitr.anonymization.k_anonymity.count import Counted
from sitr.anonymization.k_anonymity.frequencies import Frequencies
from sitr.anonymization.k_anonymity.ranking import TURN, ranking
from sitr.anonymization.k_anonymity.traits import KIND, Hashes, Proxies, mix
from sitr.anonymization.search.problem import Flags, Ints, Recoding
from sitr.anonymization.shard import Shard
from sitr.cores import side_by_side
from sitr.language import Text
from sitr.tables.cells import fingerprints

SEARCHING = Stage(Text("Forming the groups", "تكوين المجموعات"), 0.3, 0.35)


@dataclass(frozen=True)
class Choices:
    proxies: Proxies
    labels: tuple[pl.Series, ...]
    # Both by member.
    nodes: NDArray[np.int32]
    kept: Flags
    # The kinds in order, and the member that stands for the people of each.
    kinds: Hashes
    usual: Ints
    # The first ROW of each person who is treated unlike the rest of their kind, and their member.
    exceptions: pl.DataFrame | None = None

    @classmethod
    def of(
        cls,
        counted: Counted,
        recoding: Recoding,
        shards: Shards[Shard],
        frequencies: Frequencies,
        first_rows: pl.Series | None = None,
    ) -> "Choices":
        """Where each member is one known person, `first_rows` says who."""
        kinds, kind = np.unique(counted.kind, return_inverse=True)
        usual = np.zeros(len(kinds), np.int64)
        np.maximum.at(usual, kind, np.arange(len(kind)))
        nodes = np.where(recoding.kept[:, None], recoding.nodes, -1).astype(np.int32)
        labels = tuple(dimension.labels for dimension in counted.dimensions)
        choices = cls(frequencies.proxies, labels, nodes, recoding.kept, kinds, usual)

        unlike = np.flatnonzero((nodes != nodes[usual[kind]]).any(axis=1))
        if not len(unlike):
            return choices
        if first_rows is not None:
            exceptions = pl.DataFrame({ROW: first_rows[unlike], "member": unlike})
            return replace(choices, exceptions=exceptions)
        places = pl.DataFrame(
            {KIND: counted.kind[unlike], "place": counted.place[unlike], "member": unlike}
        )
        needed = places.group_by(KIND).agg(last=pl.col("place").max())
        rankings = frequencies.rankings or shards.map(
            partial(ranking, proxies=frequencies.proxies, kinds=needed[KIND])
        )
        firsts = rankings.total(
            lambda people: _first_of_each_kind(people.join(needed, on=KIND)),
            lambda parts: _first_of_each_kind(pl.concat(parts)),
            SEARCHING,
        )
        return replace(choices, exceptions=firsts.join(places, on=[KIND, "place"])[ROW, "member"])

    def checksum(self, rows: Ints) -> int:
        """Of the labels that the members' rows get. Pinning the levels renumbers the nodes."""
        hashes = np.zeros(int(self.kept.sum()), np.uint64)
        for labels, nodes in zip(self.labels, self.nodes[self.kept].T, strict=True):
            hashes += fingerprints(labels)[nodes]
            mix(hashes)
        return int((hashes * rows[self.kept].astype(np.uint64)).sum())

    def members(self, kind: Hashes, first_rows: pl.Series) -> Ints:
        """The member that stands for each of these people."""
        member = pl.Series(kind).replace_strict(pl.Series(self.kinds), pl.Series(self.usual))
        if self.exceptions is not None:
            member = first_rows.replace_strict(*self.exceptions, default=member)
        return member.to_numpy()

    def applied(self, shard: Shard) -> tuple[NDArray[np.intp], list[pl.Series]]:
        """The shard's rows that are released, and the labels to write in them."""
        kind, people = shard.traits(self.proxies).kind_of_person, shard.people
        of_row = self.members(kind, shard.marks[ROW][people.first_row])[people.of_row]
        rows = np.flatnonzero(self.kept[of_row])
        members, by_axis = of_row[rows], self.nodes.T.astype(np.uint32, order="C")

        def labelled(axis: int) -> pl.Series:
            return self.labels[axis].gather(by_axis[axis].take(members))

        calls = [partial(labelled, axis) for axis in range(len(by_axis))]
        return rows, side_by_side(calls, len(rows))


def _first_of_each_kind(people: pl.DataFrame) -> pl.DataFrame:
    placed = people.sort(TURN, ROW).with_columns(place=pl.int_range(pl.len()).over(KIND))
    return placed.filter(pl.col("place") <= pl.col("last"))

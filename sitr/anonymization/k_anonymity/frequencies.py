"""Counting a table down to kinds of people: those whom the search cannot tell apart.

People are of one kind if their rows hold the same quasi-identifiers and protected values equally
often. Frequencies name nobody, and those of shards add up.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import polars as pl

from sitr.anonymization.engines import ROW, Pieces, Shards, Stage
from sitr.anonymization.k_anonymity.ranking import ranking
from sitr.anonymization.k_anonymity.traits import KIND, Proxies
from sitr.anonymization.k_anonymity.witnesses import Witnesses
from sitr.anonymization.shard import Shard
from sitr.anonymization.survey import added_by_name
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.tables.cells import commonest_first, encoded
from sitr.techniques.hierarchies import Hierarchy, build_hierarchy

ENTRY, ROWS, PEOPLE, NAMELESS = " entry", " rows", " people", " nameless"
# The most distinct tuples that are searched. Local recoding takes about 1 KiB for each.
MOST_TUPLES = 1_000_000
# A tuple with its witnesses costs the search about this many.
_WITNESSED_WEIGHT = 5

COUNTING = Stage(Text("Counting the people", "عدّ الأشخاص"), 0.2, 0.3)
_TOO_VARIED = Text(
    "The table has more than {most:,} distinct combinations of quasi-identifiers and protected "
    "values, even at their coarsest. Round or unprotect the protected columns, or unpin a level.",
    "في الجدول أكثر من {most:,} توليفة مختلفة من أشباه المعرّفات والقيم المحمية، حتى بعد أقصى "
    "تعميم. قرّب الأعمدة المحمية أو ألغِ حمايتها، أو ألغِ تثبيت أحد المستويات.",
)


@dataclass(frozen=True)
class Frequencies:
    # For each kind, the distinct rows of one such person, and how many PEOPLE there are.
    entries: pl.DataFrame
    # The rows that hold each value of each quasi-identifier.
    values: dict[str, Counter[str]]
    lowest_levels: Mapping[str, int] = field(default_factory=dict)
    proxies: Proxies = field(default_factory=dict)
    # Entries that prove too many to search are let go.
    is_too_large: bool = False
    # Everyone's `ranking`, if it was put by. It stays on the engine.
    rankings: Shards[pl.DataFrame] | None = None
    # Only for a public file whose rows have a subject.
    witnesses: Witnesses | None = None
    # Those that coarsening has built already. One of many amounts takes seconds.
    hierarchies: Mapping[str, Hierarchy] = field(default_factory=dict)

    @classmethod
    def of(cls, shard: Shard, proxies: Proxies) -> "Frequencies":
        traits, entry, kind, values = shard.traits(proxies)
        people = shard.people
        _, codes, first = encoded(pl.Series(kind))
        copies = np.zeros(len(kind), np.int64)
        copies[first] = np.bincount(codes)
        rows = np.flatnonzero(copies[people.of_row])
        person = people.of_row[rows]
        facts = {KIND: kind[person], ENTRY: entry[rows], PEOPLE: copies[person], "row": rows}
        entries = (
            pl.DataFrame(facts | {NAMELESS: people.nameless[person]})
            .group_by(KIND, ENTRY)
            .agg(pl.all().first(), pl.len().cast(pl.Int64).alias(ROWS))
        )
        entries = entries.drop("row").hstack(traits[entries["row"]])
        is_unlinked = shard.plan.is_public and shard.plan.subject is not None
        witnesses = Witnesses.of(shard, kind) if is_unlinked else None
        return cls(entries, values, witnesses=witnesses)._bounded()

    @classmethod
    def added(cls, parts: list["Frequencies"]) -> "Frequencies":
        entries = pl.concat(part.entries for part in parts).group_by(KIND, ENTRY)
        witnesses = [part.witnesses for part in parts if part.witnesses]
        return cls(
            entries.agg(pl.col(PEOPLE).sum(), pl.exclude(PEOPLE).first()).select(
                parts[0].entries.columns
            ),
            added_by_name([part.values for part in parts]),
            is_too_large=any(part.is_too_large for part in parts),
            witnesses=Witnesses.added(witnesses) if witnesses else None,
        )._bounded()

    def hierarchy(self, name: str, plan: ResolvedPlan) -> Hierarchy:
        return self.hierarchies.get(name) or build_hierarchy(
            name, plan.columns[name], commonest_first(self.values[name])
        )

    def _bounded(self) -> "Frequencies":
        pairs = self.witnesses.pairs.height if self.witnesses and self.witnesses.are_needed else 0
        size = max(self.entries.height * (_WITNESSED_WEIGHT if pairs else 1), pairs)
        if self.is_too_large or size > MOST_TUPLES:
            return replace(self, entries=self.entries.clear(), is_too_large=True, witnesses=None)
        return self


def count_frequencies(shards: Shards[Shard], plan: ResolvedPlan, streamed: int = 0) -> Frequencies:
    """If the tuples would outgrow the search, the finest columns are coarsened until they fit.

    Where so many shards are `streamed`, their rankings are put by, which saves loading them again.
    """
    levels: dict[str, int] = {}
    proxies: dict[str, Mapping[str, str]] = {}
    built: dict[str, Hierarchy] = {}
    while True:
        rankings = None
        if streamed:
            work = partial(_with_ranking, proxies=proxies, count=streamed)
            frequencies, rankings = shards.regrouped(work, Frequencies.added, streamed, COUNTING)
        else:
            frequencies = shards.total(
                partial(Frequencies.of, proxies=proxies), Frequencies.added, COUNTING
            )
        if not frequencies.is_too_large:
            return replace(
                frequencies,
                lowest_levels=levels,
                proxies=proxies,
                rankings=rankings,
                hierarchies=built,
            )
        built = built or {name: frequencies.hierarchy(name, plan) for name in frequencies.values}
        name, levels[name], proxies[name] = _coarser(
            replace(frequencies, hierarchies=built), plan, levels
        )


def _with_ranking(shard: Shard, proxies: Proxies, count: int) -> tuple[Frequencies, Pieces]:
    return Frequencies.of(shard, proxies), [(shard.marks[ROW][0] % count, ranking(shard, proxies))]


def _spread(hierarchy: Hierarchy, level: int, counts: Mapping[str, int]) -> float:
    """As many equally common labels would make two rows alike as often."""
    rows = Counter[str]()
    for cell, path in hierarchy.paths.items():
        rows[path[level]] += counts[cell]
    return rows.total() ** 2 / sum(count**2 for count in rows.values())


def _coarser(
    frequencies: Frequencies, plan: ResolvedPlan, levels: Mapping[str, int]
) -> tuple[str, int, dict[str, str]]:
    """The column that has the most labels, its next level that has fewer, and proxies there.

    In a public file it is the one whose rows are most spread out for its weight, so that a long
    tail of amounts does not cost them their bands.
    """

    def labels(hierarchy: Hierarchy, level: int) -> int:
        return len({path[level:] for path in hierarchy.paths.values()})

    steps = []
    for name, counts in frequencies.values.items():
        hierarchy = frequencies.hierarchies[name]
        top = len(hierarchy.levels) - 1 if hierarchy.pinned is None else hierarchy.pinned
        now = labels(hierarchy, levels.get(name, 0))
        fewer = (level for level in range(top + 1) if labels(hierarchy, level) < now)
        if (level := next(fewer, None)) is not None:
            spread = _spread(hierarchy, levels.get(name, 0), counts) if plan.is_public else now
            weight = plan.columns[name].weight if plan.is_public else None
            steps.append((spread / (weight or 1), name, level, hierarchy))
    if not steps:
        raise InputError(_TOO_VARIED.fill(most=MOST_TUPLES))
    _, name, level, hierarchy = max(steps, key=lambda step: step[:2])
    first: dict[tuple[str, ...], str] = {}
    return name, level, {c: first.setdefault(p[level:], c) for c, p in hierarchy.paths.items()}

"""The engine of this machine: a few shards in memory at a time, and the rest on disk."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import ClassVar, Generic, TypeVar, cast

import polars as pl

from sitr.anonymization.engines import (
    Adder,
    Pieces,
    S,
    Shards,
    Stage,
    Table,
    U,
    numbered,
    size_of,
)
from sitr.anonymization.engines.stores import InMemory, Spill
from sitr.progress import stop_if_cancelled

T = TypeVar("T")

# One shard's Python can run beside the others' Polars, which already uses every core.
_AT_ONCE = 3
_ADDED_AT_ONCE = 4


@dataclass(frozen=True)
class LocalShards(Generic[T]):
    libraries: ClassVar[tuple[str, ...]] = ()
    # Gives, for each shard, the call that makes it.
    loaders: Callable[[], Iterable[Callable[[], T]]]
    count: int
    # Where to spill. Without one, the shards are in memory and stay there.
    folder: Path | None = None
    # What they are loaded from, if they were spilled.
    spill: Spill | None = None

    def map(self, change: Callable[[T], U]) -> Shards[U]:
        if self.folder is None:
            return self.beside([change(load()) for load in self.loaders()])

        def loaders() -> Iterator[Callable[[], U]]:
            return (partial(_applied, change, load) for load in self.loaders())

        return LocalShards(loaders, self.count, self.folder, self.spill)

    def total(self, work: Callable[[T], S], add: Adder[S], stage: Stage) -> S:
        stage.at(0)
        # As in a binary count, sums of equally many are added. One running sum that grows with the
        # table would be copied again for every few shards.
        results: list[S] = []
        for done, result in enumerate(self._results(work), start=1):
            results.append(result)
            if done % _ADDED_AT_ONCE == 0:
                groups = done // _ADDED_AT_ONCE
                earlier = groups.bit_count() - 1
                results[earlier:] = [add(results[earlier:])]
            stage.at(min(done / self.count, 1))
        return results[0] if len(results) == 1 else add(results)

    def regrouped(
        self, work: Callable[[T], tuple[S, Pieces]], add: Adder[S], count: int, stage: Stage
    ) -> tuple[S, Shards[pl.DataFrame]]:
        spill = Spill(self.folder, count) if self.folder and count > 1 else None
        store = spill or InMemory()

        def stored(item: T) -> S:
            result, pieces = work(item)
            store.put(pieces)
            return result

        result = self.total(stored, add, stage)
        while self.folder and spill and spill.shards_a_bin > 1:
            store = spill = _parted(spill, Spill(self.folder, count, spill.shards_a_bin))
        loaders = [partial(store.get, shard) for shard in store.filled()]
        folder = self.folder if spill else None
        return result, LocalShards(lambda: loaders, len(loaders), folder, spill)

    def for_the_last_time(self) -> Shards[T]:
        if self.spill:
            self.spill.frees_what_is_read = True
        return self

    def beside(self, items: Sequence[U]) -> Shards[U]:
        return shards_of(items, self.folder)

    def followed_by(self, other: Shards[T]) -> Shards[T]:
        rest = cast("LocalShards[T]", other)
        return LocalShards(
            lambda: chain(self.loaders(), rest.loaders()),
            self.count + rest.count,
            self.folder or rest.folder,
        )

    def _results(self, work: Callable[[T], S]) -> Iterator[S]:
        if self.count == 1:
            return (work(load()) for load in self.loaders())
        return _in_threads(work, self.loaders())


def _parted(coarse: Spill, finer: Spill) -> Spill:
    for _ in _in_threads(finer.put, map(ready, coarse.drained())):
        stop_if_cancelled()
    return finer


def _in_threads(work: Callable[[T], S], loaders: Iterable[Callable[[], T]]) -> Iterator[S]:
    running: deque[Future[S]] = deque()
    with ThreadPoolExecutor(_AT_ONCE) as threads:
        for load in loaders:
            if len(running) == _AT_ONCE:
                yield running.popleft().result()
            running.append(threads.submit(copy_context().run, _applied, work, load))
        yield from (future.result() for future in running)


def shards_of(items: Sequence[U], folder: Path | None = None) -> LocalShards[U]:
    return LocalShards(lambda: map(ready, items), len(items), folder)


def held(rows: pl.DataFrame) -> Table:
    return Table(shards_of([numbered(rows)]), rows.columns, rows.height, size_of(rows), held=True)


def ready(item: U) -> Callable[[], U]:
    return lambda: item


def _applied(change: Callable[[T], U], load: Callable[[], T]) -> U:
    return change(load())

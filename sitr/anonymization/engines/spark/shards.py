"""Shards as the partitions of Spark's RDDs.

Work travels as Python closures, which Spark neither prints nor plans, so the key is in no log.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.metadata import version
from operator import itemgetter
from threading import Event, Thread
from typing import Any, ClassVar, Generic, TypeVar, cast

import polars as pl
from py4j.protocol import Py4JError
from pyspark import RDD, SparkContext

from sitr.anonymization.engines import Adder, Pieces, S, Shards, Stage, U, packed, unpacked
from sitr.cores import keep_to_one_core
from sitr.errors import InputError, SitrError, explained_failure

T = TypeVar("T")

# Makes the shards of a partition from its elements.
Loader = Callable[[Iterator[Any]], Iterable[T]]
_SECONDS_BETWEEN_LOOKS = 1


@dataclass(frozen=True)
class SparkShards(Generic[T]):
    libraries: ClassVar[tuple[str, ...]] = ("pyspark",)
    context: SparkContext
    sources: tuple[tuple["RDD[Any]", Loader[T]], ...] = field(repr=False)

    @classmethod
    def of(cls, rdd: "RDD[Any]", load: Loader[T]) -> "SparkShards[T]":
        return cls(rdd.context, ((rdd, load),))

    def map(self, change: Callable[[T], U]) -> Shards[U]:
        changed = tuple((rdd, partial(_changed, change, load)) for rdd, load in self.sources)
        return SparkShards(self.context, changed)

    def total(self, work: Callable[[T], S], add: Adder[S], stage: Stage) -> S:
        results = self._emitted(lambda item, partition: [work(item)], lambda failure: failure)
        return _aggregated(results, add, stage)

    def regrouped(
        self, work: Callable[[T], tuple[S, Pieces]], add: Adder[S], count: int, stage: Stage
    ) -> tuple[S, Shards[pl.DataFrame]]:
        """The results ride in the same shuffle as the rows, so that the work is done once."""
        lanes = math.isqrt(count)

        def keyed(item: T, partition: int) -> Iterator[tuple[int, object]]:
            result, pieces = work(item)
            yield from ((shard, packed(rows)) for shard, rows in pieces)
            yield count + partition % lanes, result

        pairs = self._emitted(keyed, lambda failure: (count, failure))
        shuffled = pairs.partitionBy(count + lanes, int).map(itemgetter(1))
        results = shuffled.mapPartitionsWithIndex(lambda n, items: _only_if(n >= count, items))
        rows = shuffled.mapPartitionsWithIndex(lambda n, items: _only_if(n < count, items))
        return _aggregated(results, add, stage), SparkShards.of(rows, _gathered)

    def for_the_last_time(self) -> Shards[T]:
        """Spark keeps them, since a failed task reads them again."""
        return self

    def beside(self, items: Sequence[U]) -> Shards[U]:
        return spread_over(self.context, items)

    def followed_by(self, other: Shards[T]) -> Shards[T]:
        return SparkShards(self.context, self.sources + cast("SparkShards[T]", other).sources)

    def _emitted(
        self, emit: Callable[[T, int], Iterable[Any]], tell: Callable[[SitrError], Any]
    ) -> "RDD[Any]":
        rdds = [
            rdd.mapPartitionsWithIndex(partial(_task, load, emit, tell, _build()))
            for rdd, load in self.sources
        ]
        return rdds[0] if len(rdds) == 1 else self.context.union(rdds)

    def rdd(self) -> "RDD[T]":
        """For a caller that goes on in Spark, where a failure can only be raised."""
        return self._emitted(lambda item, partition: [item], _raise)


def spread_over(context: SparkContext, items: Sequence[U]) -> SparkShards[U]:
    return SparkShards.of(context.parallelize(items, max(len(items), 1)), iter)


def _changed(change: Callable[[T], U], load: Loader[T], elements: Iterator[Any]) -> Iterable[U]:
    return map(change, load(elements))


def _only_if(wanted: bool, items: Iterable[U]) -> Iterator[U]:
    """Spark replaces a Python worker that leaves input unread, and a new one takes seconds."""
    return (item for item in items if wanted)


def _gathered(pieces: Iterator[bytes]) -> Iterator[pl.DataFrame]:
    if frames := list(map(unpacked, pieces)):
        frames = [pl.concat(frames, rechunk=True)]
        yield frames.pop()


def _task(
    load: Loader[T],
    emit: Callable[[T, int], Iterable[Any]],
    tell: Callable[[SitrError], Any],
    drivers_build: object,
    partition: int,
    elements: Iterator[Any],
) -> Iterator[Any]:
    """A failure goes back as a value: Spark would log an exception, which may quote a cell."""
    keep_to_one_core()
    try:
        if _build() != drivers_build:
            raise InputError("Install the driver's versions of Sitr and Polars on every executor.")
        for item in load(elements):
            yield from emit(item, partition)
        return
    except (Exception, pl.exceptions.PanicException) as error:
        failure = explained_failure(error)
    yield tell(failure)


@cache
def _build() -> object:
    """People are dealt by Polars' hash, so executors that disagree on it would split them."""
    return version("sitr"), pl.__version__, pl.Series(["sitr"]).hash()[0]


def _raise(failure: SitrError) -> None:
    raise failure from None


def _aggregated(results: "RDD[Any]", add: Adder[S], stage: Stage) -> S:
    try:
        with _watched(results.context, stage):
            total = results.treeReduce(partial(_added, add))
    except Py4JError as error:
        raise SitrError(
            "A Spark job failed, and nothing was released. Check that every executor has Sitr "
            "installed, 2 GiB of memory a core, and room on its disk. With SITR_DEBUG=1, Spark "
            "prints its log."
        ) from error
    if isinstance(total, SitrError):
        raise total
    return cast("S", total)


def _added(add: Adder[S], *results: Any) -> Any:
    try:
        return next((r for r in results if isinstance(r, SitrError)), None) or add(list(results))
    except Exception as error:
        return explained_failure(error)


@contextmanager
def _watched(context: SparkContext, stage: Stage) -> Iterator[None]:
    """Tells the stage how many of its tasks are done."""
    tracker, finished = context.statusTracker(), Event()

    def watch() -> None:
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            stages = list(filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds())))
            if tasks := sum(each.numTasks for each in stages):
                stage.at(sum(each.numCompletedTasks for each in stages) / tasks)

    stage.at(0)
    watcher = Thread(target=copy_context().run, args=(watch,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()

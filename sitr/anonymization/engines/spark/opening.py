"""A file or a folder as a table that the executors read, each part with Sitr's own reader."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import polars as pl
from pyspark import SparkContext

from sitr.anonymization.engines import Table, concatenated, numbered_in_turn, shards_for, size_of
from sitr.anonymization.engines.opening import READING, Opened
from sitr.anonymization.engines.spark.shards import SparkShards, spread_over
from sitr.errors import InputError
from sitr.tables import limits
from sitr.tables.read import ReadOptions, Remarks
from sitr.tables.stored import Stored, StoredFile, combined_digest


@dataclass(frozen=True)
class _Measured:
    file: StoredFile
    columns: list[str]
    rows: int
    size: int
    remarks: Remarks
    sha256: str


def open_on_spark(context: SparkContext, path: Path, options: ReadOptions) -> Opened:
    stored = Stored.at(path.absolute(), options)
    if not stored.can_repeat:
        raise InputError("Spark cannot read a pipe. Give a file or a folder.")
    if not stored.files:
        stored.agreed({})
    parts = spread_over(context, stored.files).total(_measured, concatenated, READING)
    places = {file.name: place for place, file in enumerate(stored.files)}
    parts.sort(key=lambda part: places[part.file.name])
    columns = stored.agreed({part.file.name: part.columns for part in parts if part.rows})
    remarks = (
        _of_folder([p.remarks for p in parts if p.rows]) if path.is_dir() else parts[0].remarks
    )
    unused = remarks.unused_columns

    firsts = list(accumulate((part.rows for part in parts), initial=0))
    starts = context.parallelize(list(zip(stored.files, firsts, strict=False)), len(parts))
    size = sum(part.size for part in parts)
    table = Table(
        SparkShards.of(starts, partial(_batches, unused=unused)),
        [name for name in columns if name not in unused],
        firsts[-1],
        size,
        shards_on(context, size),
    )
    digest = combined_digest([part.sha256 for part in parts], path.is_dir())
    return Opened(table, remarks, path.name, lambda: digest, stored.is_folder)


def shards_on(context: SparkContext, size: int) -> int:
    """Enough for each to fit in memory, and for every core to have one that is worth a task."""
    return max(shards_for(size), min(context.defaultParallelism, size // limits.BLOCK_BYTES))


def _measured(file: StoredFile) -> list[_Measured]:
    remarks, columns, rows, size = Remarks(), [], 0, 0
    for batch in file.batches(remarks):
        columns, rows, size = batch.columns, rows + batch.height, size + size_of(batch)
    return [_Measured(file, columns, rows, size, remarks, file.sha256())]


def _of_folder(parts: list[Remarks]) -> Remarks:
    remarks = Remarks()
    for part in parts:
        remarks.add_part(part)
    return remarks


def _batches(starts: Iterator[tuple[StoredFile, int]], unused: list[str]) -> Iterator[pl.DataFrame]:
    for file, first in starts:
        yield from numbered_in_turn((b.drop(unused) for b in file.batches(Remarks())), first)

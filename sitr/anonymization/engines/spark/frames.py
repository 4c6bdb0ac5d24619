"""Between Spark's DataFrames and shards. The rows stay on the executors, as Arrow."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby
from typing import Any, cast

import polars as pl
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame, Row, SparkSession
from pyspark.sql.classic.dataframe import DataFrame as ClassicFrame
from pyspark.sql.types import StringType, StructField, StructType

from sitr.anonymization.engines import (
    Shards,
    Table,
    concatenated,
    numbered_in_turn,
    packed,
    size_of,
    unpacked,
)
from sitr.anonymization.engines.opening import READING
from sitr.anonymization.engines.spark.opening import shards_on
from sitr.anonymization.engines.spark.shards import SparkShards
from sitr.anonymization.order import in_order
from sitr.errors import InputError
from sitr.language import Text
from sitr.tables import limits
from sitr.tables.header.names import column_names
from sitr.tables.read import ReadOptions, Remarks, read_frames
from sitr.tables.typed_text import as_text, whole_floats

_PACKED = "partition int, rows binary"
_NOT_ONLY_DATA = Text(
    "The frame has rows of totals, notes, units or repeated headers, which would count as people. "
    "Filter them out, or give the file to `sitr anonymize`, which leaves them out.",
    "في الإطار صفوف مجاميع أو ملاحظات أو وحدات أو عناوين مكررة ستُعدّ أشخاصًا. استبعدها، أو قدّم "
    "الملف إلى `sitr anonymize` فهو يستبعدها.",
)


def from_spark(frame: DataFrame, options: ReadOptions) -> Table:
    if not isinstance(frame, ClassicFrame) or frame.isStreaming:
        raise InputError(
            "Give a batch DataFrame of a classic Spark session. Spark Connect and streams lack "
            "the RDDs that Sitr runs on."
        )
    if options.outline == "fill":
        raise InputError(
            "A Spark frame's rows have no row above them to be filled from. Fill the blanks "
            "first, or give the file to `sitr anonymize`."
        )
    names = column_names(frame.columns)
    # Spark takes a dot or a backquote in a name for syntax.
    plain = frame.toDF(*(f"c{position}" for position in range(len(names))))
    # A DataFrame may give other rows, or another order, each time that it is computed.
    pieces = plain.mapInArrow(_pack, _PACKED).localCheckpoint(eager=False).rdd
    measure = partial(_measured, names, options)
    by_partition = SparkShards.of(pieces, lambda own: [list(map(measure, own))])
    found = by_partition.total(list, concatenated, READING) if pieces.getNumPartitions() else []
    if not found:
        raise InputError("The frame is empty. Give one with columns and rows.")
    rows = [0] * pieces.getNumPartitions()
    for partition, height, _, _ in found:
        rows[partition] += height
    firsts = list(accumulate(rows, initial=0))
    whole = set.intersection(*(floats for *_, floats in found))
    batches = SparkShards.of(pieces, partial(_batches, names, whole, firsts))
    size = sum(size for _, _, size, _ in found)
    return Table(batches, names, firsts[-1], size, shards_on(pieces.context, size))


def to_spark(session: SparkSession, released: Shards[pl.DataFrame], names: list[str]) -> DataFrame:
    """Every column is text, and a blank is null."""
    ordered = cast("SparkShards[bytes]", released.map(partial(_released, names)))
    pieces = session.createDataFrame(ordered.rdd().map(lambda rows: (0, rows)), _PACKED)
    schema = StructType([StructField(f"c{n}", StringType()) for n in range(len(names))])
    return pieces.mapInArrow(_unpack, schema).toDF(*names)


def _pack(batches: Iterator[Any]) -> Iterator[Any]:
    partition = cast("TaskContext", TaskContext.get()).partitionId()
    schema = pa.schema({"partition": pa.int32(), "rows": pa.binary()})
    for rows in _blocks(pl.DataFrame(batch) for batch in batches):
        yield pa.record_batch([[partition], [packed(rows)]], schema)


def _blocks(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Spark's own batches are too small to be worth cutting into shards."""
    waiting: list[pl.DataFrame] = []
    for batch in batches:
        waiting.append(batch)
        if sum(map(size_of, waiting)) >= limits.BLOCK_BYTES:
            yield pl.concat(waiting)
            waiting = []
    if waiting:
        yield pl.concat(waiting)


def _measured(names: list[str], options: ReadOptions, piece: Row) -> tuple[int, int, int, set[str]]:
    typed = _typed(names, piece)
    whole = whole_floats(typed)
    text = as_text(typed, "the frame", whole)
    if sum(map(len, read_frames([text], "the frame", Remarks(options=options)))) < text.height:
        raise InputError(_NOT_ONLY_DATA)
    return piece.partition, typed.height, size_of(text), whole


def _batches(
    names: list[str], whole: set[str], firsts: list[int], pieces: Iterator[Row]
) -> Iterator[pl.DataFrame]:
    for partition, own in groupby(pieces, lambda piece: piece.partition):
        texts = (as_text(_typed(names, piece), "the frame", whole) for piece in own)
        yield from numbered_in_turn(texts, firsts[partition])


def _typed(names: list[str], piece: Row) -> pl.DataFrame:
    return pl.DataFrame(map(pl.Series.alias, unpacked(bytes(piece.rows)), names))


def _released(names: list[str], rows: pl.DataFrame) -> bytes:
    rows = in_order(rows)
    return packed(
        pl.DataFrame(rows[n].replace("", None).alias(f"c{p}") for p, n in enumerate(names))
    )


def _unpack(batches: Iterator[Any]) -> Iterator[Any]:
    for batch in batches:
        for piece in batch["rows"]:
            rows = pa.ipc.open_stream(piece.as_buffer()).read_all()
            schema = pa.schema(dict.fromkeys(rows.column_names, pa.string()))
            yield from rows.cast(schema).to_batches()

"""Parquet as Spark, Hive and pyarrow write it. Arrow reads it, since Polars lacks some types."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, BinaryIO
from uuid import UUID

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

from sitr.errors import InputError
from sitr.language import Text
from sitr.tables import limits
from sitr.tables.header.find import SNIFFED_ROWS
from sitr.tables.header.names import column_names
from sitr.tables.remarks import Remarks
from sitr.tables.typed_text import as_text, opaque, whole_floats
from sitr.tables.types import ColumnType

_BYTES_A_CELL = 16
_WIDEST_DECIMAL = 38
_OFFSET = re.compile(r"(?:GMT|UTC?)?([+-])(\d\d?)(?::?(\d\d))?(?::00)?")
_DAMAGED = Text(
    "{name} is a damaged Parquet file. Export it again.", "{name} ملف Parquet تالف. صدّره من جديد."
)


def parquet_batches(file: BinaryIO, name: str, remarks: Remarks) -> Iterator[pl.DataFrame]:
    try:
        # In nanoseconds, INT96 would overflow at dates such as 9999-12-31.
        stored = pq.ParquetFile(file, coerce_int96_timestamp_unit="us", pre_buffer=False)
        schema = stored.schema_arrow
        limits.require_shape(name, len(schema))
        names = column_names(schema.names)
        step = max(limits.BLOCK_BYTES // (_BYTES_A_CELL * max(len(names), 1)), SNIFFED_ROWS)

        def frames(wanted: list[str]) -> Iterator[pl.DataFrame]:
            # Arrow picks columns by name, which a repeated or dotted one would confuse.
            by_name = names == schema.names and not any("." in each for each in wanted)
            for batch in stored.iter_batches(step, columns=wanted if by_name else None):
                columns = dict(zip(wanted if by_name else names, batch.columns, strict=True))
                yield pl.DataFrame(_series(columns[each], each, name) for each in wanted)

        remarks.skipped_columns += [n for n in names if n in remarks.options.skip_columns]
        kept = [each for each in names if each not in remarks.skipped_columns]
        floats = [n for n in kept if pa.types.is_floating(schema.types[names.index(n)])]
        whole = set(floats).intersection(*map(whole_floats, frames(floats) if floats else ()))
        for typed in frames(kept):
            if typed.height:
                remarks.add_types({cells.name: ColumnType(cells.dtype) for cells in typed})
                yield as_text(typed, name, whole)
    except (pa.ArrowException, pl.exceptions.PolarsError, OSError) as error:
        raise InputError(_DAMAGED.fill(name=name)) from error


def _series(cells: Any, column: str, name: str) -> pl.Series:
    if isinstance(cells.type, pa.UuidType):
        texts = [value and str(UUID(bytes=value)) for value in cells.storage.to_pylist()]
        return pl.Series(column, texts, dtype=pl.String)
    if isinstance(cells.type, pa.BaseExtensionType):
        return _series(cells.storage, column, name)
    if pa.types.is_dictionary(cells.type):
        return _series(cells.dictionary_decode(), column, name)
    if pa.types.is_nested(cells.type):
        raise opaque(column, name)
    if pa.types.is_decimal(cells.type):
        return _decimals(cells, column)
    if pa.types.is_timestamp(cells.type) and cells.type.tz:
        cells = cells.cast(pa.timestamp(cells.type.unit, _named_zone(cells.type.tz)))
    elif pa.types.is_float16(cells.type):
        cells = cells.cast(pa.float32())
    return pl.Series(column, cells)


def _decimals(cells: Any, column: str) -> pl.Series:
    """Polars holds 38 digits. A wider type seldom has a value that needs more."""
    precision, scale = min(cells.type.precision, _WIDEST_DECIMAL), cells.type.scale
    if scale <= precision:
        with suppress(pa.ArrowInvalid):
            return pl.Series(column, cells.cast(pa.decimal128(precision, scale)))
    texts = [None if value is None else f"{value:f}" for value in cells.to_pylist()]
    return pl.Series(column, texts, dtype=pl.String)


def _named_zone(zone: str) -> str:
    """Polars knows zones only by name. Those of whole hours have one, with its sign reversed."""
    offset = _OFFSET.fullmatch(zone)
    if not offset:
        return "UTC" if zone == "Z" else zone
    sign, hours, minutes = offset[1], int(offset[2]), int(offset[3] or 0)
    return "UTC" if minutes or not hours else f"Etc/GMT{'-' if sign == '+' else '+'}{hours}"

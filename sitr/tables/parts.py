"""A table that is written in parts, which are then made one file or one folder."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from pathlib import Path

import polars as pl

from sitr.tables.typed_text import as_text
from sitr.tables.types import Types
from sitr.tables.write import csv_header, write_table

_COPIED_BYTES = 2**22
_ROW_GROUP_CELLS = 1_000_000


@dataclass(frozen=True)
class WrittenPart:
    path: Path
    rows: int


@dataclass(frozen=True)
class Extent:
    """Where a part lies in the finished file: in bytes of CSV, or in rows of anything else."""

    path: Path
    suffix: str
    start: int
    size: int
    header_size: int = 0

    def read(self, positions: list[int]) -> tuple[list[str], pl.DataFrame]:
        """All the headers, and the cells of some columns. It makes no guess at the file's form."""
        if self.suffix == ".xlsx":
            from sitr.tables.excel.workbook import read_workbook_back

            rows = read_workbook_back(self.path).slice(self.start, self.size)
            return rows.columns, rows[:, positions]
        if self.suffix == ".parquet":
            scan = pl.scan_parquet(self.path, glob=False, hive_partitioning=False)
            rows = scan.slice(self.start, self.size).select(pl.nth(positions)).collect()
            return scan.collect_schema().names(), as_text(rows, self.path.name)
        with self.path.open("rb") as file:
            header = file.read(self.header_size)
            file.seek(self.start)
            is_whole = self.header_size + self.size == self.path.stat().st_size
            content = self.path if is_whole else header + file.read(self.size)
        rows = pl.read_csv(content, infer_schema=False, columns=positions, glob=False)
        return pl.read_csv(header, infer_schema=False).columns, rows.fill_null("")


def write_part(table: pl.DataFrame, path: Path, suffix: str, types: Types) -> WrittenPart:
    if suffix == ".xlsx":
        write_table(table, path, ".parquet")
    else:
        write_table(table, path, suffix, types)
    return WrittenPart(path, table.height)


def assembled(
    parts: Sequence[WrittenPart], names: list[str], path: Path, suffix: str, types: Types
) -> list[Extent]:
    """Move the parts, in order, into `path`, which may be a folder. Returns where each is."""
    join = partial(_joined, names=names, suffix=suffix, types=types)
    if path.is_dir():
        return [
            extent
            for number, part in enumerate(parts)
            for extent in join([part], path / f"part-{number:05}{suffix}", as_it_is=True)
        ]
    return join(parts, path, as_it_is=False)


def _joined(
    parts: Sequence[WrittenPart],
    path: Path,
    names: list[str],
    suffix: str,
    types: Types,
    as_it_is: bool,
) -> list[Extent]:
    if not parts:
        write_table(pl.DataFrame(schema=dict.fromkeys(names, pl.String)), path, suffix, types)
        return []
    paths, sizes, header_size = [part.path for part in parts], [part.rows for part in parts], 0
    if suffix == ".xlsx":
        from sitr.tables.excel.write import require_rows

        require_rows(sum(sizes))
        rows = pl.read_parquet(paths, glob=False, hive_partitioning=False)
        write_table(rows.fill_null(""), path, suffix, types)
    elif suffix == ".parquet" and as_it_is:
        shutil.move(paths[0], path)
    elif suffix == ".parquet":
        join_parquet(paths, path)
    else:
        header_size = len(csv_header(names))
        sizes = [part.stat().st_size - header_size for part in paths]
        _join_csv(paths, header_size, path)
    path.chmod(0o600)
    starts = accumulate(sizes, initial=header_size)
    return [
        Extent(path, suffix, *extent, header_size) for extent in zip(starts, sizes, strict=False)
    ]


def join_parquet(parts: list[Path], path: Path) -> None:
    """In row groups of one size, so that the bytes do not depend on how the rows were parted."""
    scan = pl.scan_parquet(parts, glob=False, hive_partitioning=False)
    scan.sink_parquet(path, row_group_size=_ROW_GROUP_CELLS // len(scan.collect_schema()))


def _join_csv(parts: list[Path], header_size: int, path: Path) -> None:
    shutil.move(parts[0], path)
    with path.open("ab") as whole:
        for part in parts[1:]:
            with part.open("rb") as rows:
                rows.seek(header_size)
                shutil.copyfileobj(rows, whole, _COPIED_BYTES)
            part.unlink()

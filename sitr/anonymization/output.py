"""Writing the released shards as files, and reading those files back to verify them."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from sitr.anonymization.engines import FILE, WHO, Stage, Table, concatenated, numbered
from sitr.anonymization.order import PLACE, in_order
from sitr.anonymization.pipeline import Run
from sitr.anonymization.verification.measures import Measures
from sitr.anonymization.verification.verify import own_fault, shows_subject, summarized, verify
from sitr.files import scratch_folder
from sitr.language import Text
from sitr.plan.plan import Plan
from sitr.tables.parts import Extent, WrittenPart, assembled, write_part
from sitr.tables.read import ReadOptions
from sitr.tables.stored import Stored, combined_digest
from sitr.tables.types import ColumnType, Types
from sitr.tables.write import as_read_back, written_names
from sitr.vocabulary.roles import Role

_WRITING = Stage(Text("Writing the file", "كتابة الملف"), 0.8, 0.88)
_HASHING = Stage(_WRITING.text, 1, 1)
_OTHER_SHAPE = Text(
    "It does not read back with the columns and rows that were written.",
    "عند إعادة قراءتها اختلفت أعمدتها وصفوفها عمّا كُتب.",
)
_OTHER_VALUES = Text(
    "{name} does not read back with the values that were written.",
    "عند إعادة قراءة {name} اختلفت قيمه عمّا كُتب.",
)


@dataclass(frozen=True)
class OutputFile:
    path: Path
    suffix: str
    # The header in this file of each column of the plan that it holds, in order.
    headers: Mapping[str, str]
    # The cells that its rows have without their being written.
    implied: Mapping[str, str]
    # How the input stored each of its columns, by header.
    stored_types: Types

    def types(self, plan: Plan) -> Types:
        """Of the columns that keep their type."""
        found = {
            header: plan.columns[name].stored_as(self.stored_types[header])
            for name, header in self.headers.items()
            if header in self.stored_types and self.suffix in (".xlsx", ".parquet")
        }
        return {header: kind for header, kind in found.items() if kind}


@dataclass(frozen=True)
class _Written:
    file: int
    place: int
    part: WrittenPart
    # Who each row is, where the file does not show it, and the text of measured, typed columns.
    side_file: Path | None


def write_verified(
    run: Run[Any], outputs: Sequence[OutputFile], whole: Path
) -> tuple[Measures, str]:
    """Write the release, read it back and measure that. The caller renames it into place.

    Also gives the SHA-256 of `whole`, which is the one output or the folder of them all.
    """
    plan, needed = run.draft.plan, _needed(run)
    with scratch_folder(whole) as folder, ThreadPoolExecutor(1) as thread:
        work = partial(_write, outputs=outputs, plan=plan, needed=needed, folder=folder)
        written = run.released.for_the_last_time().total(work, concatenated, _WRITING)
        written.sort(key=lambda each: each.place)
        extents = []
        for file, output in enumerate(outputs):
            own = [each for each in written if each.file == file]
            headers = list(output.headers.values())
            parts = [each.part for each in own]
            found = assembled(parts, headers, output.path, output.suffix, output.types(plan))
            extents += list(zip(own, found, strict=True))
        digest = thread.submit(_digest_of, run, whole)
        read = partial(_read, outputs=outputs, plan=plan, needed=needed)
        batches = run.released.beside(extents).map(read)
        return _verified(Table(batches, plan.released, 0, shards=run.shards), run), digest.result()


def _digest_of(run: Run[Any], written: Path) -> str:
    stored = Stored.at(written, ReadOptions())
    files = run.released.beside(list(enumerate(stored.files)))
    found = files.total(lambda file: [(file[0], file[1].sha256())], concatenated, _HASHING)
    return combined_digest([digest for _, digest in sorted(found)], stored.is_folder)


def verify_unwritten(run: Run[Any]) -> Measures:
    batches = run.released.map(partial(_measured, plan=run.draft.plan, needed=_needed(run)))
    return _verified(Table(batches, run.draft.plan.released, 0, shards=run.shards), run)


def _verified(released: Table, run: Run[Any]) -> Measures:
    plan = run.draft.plan
    summary = summarized(released, plan, plan.subject and WHO)
    return verify(summary, plan, run.original, run.draft.input_rows)


def _write(
    rows: pl.DataFrame, outputs: Sequence[OutputFile], plan: Plan, needed: list[str], folder: Path
) -> list[_Written]:
    rows, written = in_order(rows), []
    for file, output in enumerate(outputs):
        own = rows.filter(pl.col(FILE) == file) if FILE in rows.columns else rows
        if own.is_empty():
            continue
        path, side_file = folder / f"{file}-{own[PLACE][0]}", None
        cells = pl.DataFrame(own[name].alias(header) for name, header in output.headers.items())
        types = output.types(plan)
        side = [own[name] for name in _respelled(output, types, needed)]
        if plan.subject and not (shows_subject(plan) and plan.subject in output.headers):
            side.append(own[plan.subject if shows_subject(plan) else WHO].alias(WHO))
        if side:
            side_file = path.with_suffix(".side")
            pl.DataFrame(side).write_parquet(side_file)
        part = write_part(cells, path, output.suffix, types)
        written.append(_Written(file, own[PLACE][0], part, side_file))
    return written


def _respelled(output: OutputFile, types: Types, needed: list[str]) -> dict[str, ColumnType]:
    """The measured columns whose text the file does not hold letter for letter."""
    kinds = {name: types.get(output.headers[name]) for name in needed if name in output.headers}
    return {name: kind for name, kind in kinds.items() if kind and kind.dtype != pl.String}


def _read(
    piece: tuple[_Written, Extent], outputs: Sequence[OutputFile], plan: Plan, needed: list[str]
) -> pl.DataFrame:
    written, extent = piece
    output = outputs[written.file]
    headers, names = list(output.headers.values()), list(output.headers)
    wanted = [position for position, name in enumerate(names) if name in needed] or [0]
    found, cells = extent.read(wanted)
    if found not in (headers, written_names(headers)) or cells.height != written.part.rows:
        raise own_fault(_OTHER_SHAPE)
    rows = pl.DataFrame(map(pl.Series.alias, cells, (names[position] for position in wanted)))
    if written.side_file:
        side = pl.read_parquet(written.side_file, glob=False)
        for name, kind in _respelled(output, output.types(plan), needed).items():
            if not as_read_back(side[name], kind, output.suffix).equals(rows[name]):
                raise own_fault(_OTHER_VALUES.fill(name=name))
        # The same values, spelled as in the input, with which they are compared.
        rows = rows.with_columns(side.get_columns())
    if len(outputs) > 1:
        absent = (name for name in needed if name not in rows.columns)
        rows = rows.with_columns(
            *(pl.lit(output.implied.get(name), pl.String).alias(name) for name in absent),
            pl.lit(written.file).alias(FILE),
        )
    return _measured(numbered(rows), plan, needed)


def _needed(run: Run[Any]) -> list[str]:
    """The columns that measuring reads."""
    plan = run.draft.plan
    subject = [plan.subject] if plan.subject and shows_subject(plan) else []
    kept = plan.with_role(Role.KEPT)
    if not run.draft.cost.rows_dropped:
        # One that had too many values to be measured has them still.
        kept = [name for name in kept if name in run.original or name in plan.protect]
    return list(dict.fromkeys(subject + (plan.quasi_identifiers and plan.quasi_identifiers + kept)))


def _measured(rows: pl.DataFrame, plan: Plan, needed: list[str]) -> pl.DataFrame:
    if plan.subject and WHO not in rows.columns:
        rows = rows.with_columns(rows[plan.subject].alias(WHO))
    own = sorted(name for name in rows.columns if name.startswith(" ") and name != PLACE)
    # Selecting them would copy the many chunks that were read into one.
    return pl.DataFrame([rows[name] for name in (*own, *needed)])

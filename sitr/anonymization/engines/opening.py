"""A file or a folder as a table: held in memory if it is small, and read again if it is not."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from sitr.anonymization.engines import (
    ROW,
    Stage,
    Table,
    numbered,
    numbered_in_turn,
    shards_for,
    size_of,
)
from sitr.anonymization.engines.local import LocalShards, held
from sitr.anonymization.engines.sampling import GrowingSamples
from sitr.errors import InputError
from sitr.language import Text
from sitr.plan.plan import ResolvedPlan
from sitr.tables import limits
from sitr.tables.read import ReadOptions, Remarks
from sitr.tables.stored import Stored

READING = Stage(Text("Reading the file", "قراءة الملف"), 0, 0.08)
_TOO_LARGE = Text(
    "{name} is too large to hold in memory, as the chat and a pipe need. The commands take a file "
    "of any size: `sitr classify FILE > plan.json`, then `sitr anonymize FILE --plan plan.json -o "
    "OUT`.",
    "{name} أكبر من أن تتسع له الذاكرة، والمحادثة والقراءة من أنبوب تحتاجان إلى ذلك. أما الأوامر "
    "فتقبل ملفًا بأي حجم: `sitr classify FILE > plan.json` ثم `sitr anonymize FILE --plan "
    "plan.json -o OUT`.",
)


@dataclass(frozen=True)
class Opened:
    table: Table
    remarks: Remarks
    name: str
    # A call, since it may still be being worked out.
    sha256: Callable[[], str]
    is_folder: bool = False

    def noted_in(self, plan: ResolvedPlan) -> ResolvedPlan:
        """The plan, with what it takes to read the file this way again."""
        remarks = self.remarks
        sheet = remarks.sheet if remarks.other_sheets else plan.sheet
        skips = plan.skip_bad_rows or bool(remarks.skipped_lines)
        return plan.changed(**remarks.options.answers | {"sheet": sheet, "skip_bad_rows": skips})


def open_table(
    path: Path, options: ReadOptions, spill: Path | None, one_of: int = 1, keys: Sequence[str] = ()
) -> Opened:
    """Without a folder to `spill` into, the table is held, up to the chat's limit.

    It may be `one_of` several, which share the memory. Naming the `keys` that could be its subject
    saves reading a streamed table again to choose among them.
    """
    stored, remarks = Stored.at(path, options), Remarks()
    table = _table(stored, remarks, spill, one_of, GrowingSamples(keys))
    # Now rather than during the reading, since what comes next leaves a core free.
    thread = ThreadPoolExecutor(1)
    sha256 = thread.submit(stored.sha256)
    thread.shutdown(wait=False)
    return Opened(table, remarks, path.name, sha256.result, stored.is_folder)


def _table(
    stored: Stored, remarks: Remarks, spill: Path | None, one_of: int, samples: GrowingSamples
) -> Table:
    batches: list[pl.DataFrame] = []
    rows = size = count = 0
    # A pipe cannot be read twice.
    most = limits.HELD_BYTES // one_of if spill and stored.can_repeat else limits.CHAT_BYTES
    for batch in stored.batches(remarks, READING.at):
        batches.append(batch)
        rows, size, count = rows + batch.height, size + size_of(batch), count + 1
        if size > most and most == limits.CHAT_BYTES:
            raise _too_large(stored.name)
        if size > most:
            samples.add(numbered(pl.concat(batches), rows - sum(map(len, batches))).rechunk(), rows)
            batches.clear()
    unused = remarks.unused_columns
    if batches:
        return held(pl.concat(batches, rechunk=True).drop(unused))

    def loaders() -> Iterator[Callable[[], pl.DataFrame]]:
        # Picking rows from a batch in many chunks is several times slower.
        again = numbered_in_turn(batch.drop(unused) for batch in stored.batches(Remarks()))
        return (batch.rechunk for batch in again)

    spread, by_value = samples.taken(unused)
    columns, shards = spread.drop(ROW).columns, shards_for(size)
    streamed = LocalShards(loaders, count, spill)
    return Table(streamed, columns, rows, size, shards, spread=spread, by_value=by_value)


def _too_large(name: str) -> InputError:
    return InputError(_TOO_LARGE.fill(name=name))

"""Where the pieces of each shard wait: in memory, or on disk."""

import io
import tempfile
import weakref
from collections import defaultdict
from pathlib import Path
from threading import Lock

import polars as pl

from sitr.anonymization.engines import packed, unpacked
from sitr.errors import InputError
from sitr.language import Text

# A release has a few spills open for each input, and macOS allows a process 256 files.
_MOST_FILES = 8
_NO_ROOM = Text(
    "Cannot work in {folder}: {cause}. A large table needs a writable folder with room for three "
    "times its size as CSV.",
    "تعذّر العمل في {folder}: {cause}. يحتاج الجدول الكبير إلى مجلد قابل للكتابة فيه مساحة تعادل "
    "ثلاثة أمثال حجمه بصيغة CSV.",
)


class InMemory:
    def __init__(self) -> None:
        self._pieces: defaultdict[int, list[pl.DataFrame]] = defaultdict(list)

    def put(self, shard: int, rows: pl.DataFrame) -> None:
        self._pieces[shard].append(rows)

    def get(self, shard: int) -> pl.DataFrame:
        return pl.concat(self._pieces[shard], rechunk=True)

    def filled(self) -> list[int]:
        return sorted(self._pieces)


class Spill:
    """Neighbouring shards share a file, so that room is given back as they are used up."""

    def __init__(self, folder: Path, count: int) -> None:
        self.frees_what_is_read = False
        self._folder, self._count = folder, count
        try:
            self._files = [_File(folder) for _ in range(min(count, _MOST_FILES))]
        except OSError as error:
            raise self._no_room(error) from error

    def put(self, shard: int, rows: pl.DataFrame) -> None:
        try:
            self._file_of(shard).append(shard, packed(rows))
        except OSError as error:
            raise self._no_room(error) from error

    def get(self, shard: int) -> pl.DataFrame:
        file = self._file_of(shard)
        pieces = [unpacked(file.read(*extent)) for extent in file.extents[shard]]
        if self.frees_what_is_read:
            file.forget(shard)
        return pl.concat(pieces, rechunk=True)

    def filled(self) -> list[int]:
        return sorted(shard for file in self._files for shard in file.extents)

    def _file_of(self, shard: int) -> "_File":
        return self._files[shard * len(self._files) // self._count]

    def _no_room(self, error: OSError) -> InputError:
        return InputError(_NO_ROOM.fill(folder=self._folder, cause=error.strerror))


class _File:
    """It has no name: no one else can open it, and it goes even if Sitr is killed."""

    def __init__(self, folder: Path) -> None:
        # The start and the size of each piece of each shard.
        self.extents: dict[int, list[tuple[int, int]]] = {}
        self._lock = Lock()
        self._file = tempfile.TemporaryFile(dir=folder, prefix=".sitr-")  # noqa: SIM115
        self._close = weakref.finalize(self, self._file.raw.close)

    def append(self, shard: int, content: bytes) -> None:
        with self._lock:
            start = self._file.seek(0, io.SEEK_END)
            self.extents.setdefault(shard, []).append((start, self._file.write(content)))
            self._file.flush()

    def read(self, start: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def forget(self, shard: int) -> None:
        with self._lock:
            del self.extents[shard]
            if not self.extents:
                self._close()

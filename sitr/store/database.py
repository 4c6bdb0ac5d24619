"""Opening records.db: one connection and one transaction for each use, from any thread."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sitr.errors import InputError, cause_of, is_disk_full, no_room
from sitr.files import writing_to
from sitr.language import Text
from sitr.store import old_stores, schema
from sitr.store.home import private_database

if TYPE_CHECKING:
    from sqlite_utils import Database

_UNUSABLE = Text(
    "Cannot use {path}: {error}. Check its permissions and the space on its disk. If it is "
    "damaged, restore it from a backup.",
    "تعذّر استخدام {path}: {error}. تحقق من صلاحياته ومن المساحة على قرصه. وإن كان تالفًا فاستعده "
    "من نسخة احتياطية.",
)
_NEWER = Text(
    "{path} was written by a newer Sitr, and this one could damage it. Upgrade Sitr, or set "
    "SITR_HOME to another folder.",
    "كتب الملفَ {path} إصدارٌ أحدث من ستر، وقد يتلفه هذا الإصدار. حدّث ستر، أو اضبط SITR_HOME "
    "على مجلد آخر.",
)


@contextmanager
def connected() -> Iterator[sqlite3.Connection]:
    path = private_database("records.db")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as db:
            db.execute("PRAGMA secure_delete = ON")
            _upgrade(db, path)
            yield db
    except sqlite3.Error as error:
        if is_disk_full(error):
            raise no_room(path.parent) from error
        raise InputError(_UNUSABLE.fill(path=path, error=cause_of(error))) from error


@contextmanager
def reading() -> Iterator["Database"]:
    """sqlite-utils imports pandas, so what `sitr anonymize` needs is read through `connected`."""
    from sqlite_utils import Database

    with connected() as db:
        # A plugin that happens to be installed would be handed the connection.
        yield Database(db, execute_plugins=False)


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """All of the block's changes are kept, or none."""
    with connected() as db, _transaction(db):
        yield db


@contextmanager
def _transaction(db: sqlite3.Connection) -> Iterator[None]:
    # The lock is taken at once, so that what the block reads still holds when it writes.
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def _upgrade(db: sqlite3.Connection, path: Path) -> None:
    applied, home = schema.applied(db), path.parent
    if applied - schema.MIGRATIONS.keys():
        raise InputError(_NEWER.fill(path=path))
    if applied == schema.MIGRATIONS.keys() and not old_stores.files_in(home):
        return
    with _transaction(db):
        files = old_stores.files_in(home)
        if schema.ONE_DATABASE in schema.migrate(db) or files:
            old_stores.copy(files, db)
    # Only once they are committed, and never while another process is reading them.
    with _transaction(db), writing_to(home / "history.db"):
        old_stores.remove(files, home)

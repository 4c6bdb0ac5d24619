"""Opening records.db: one connection and one transaction for each use, from any thread."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from sqlite_utils import Database

from sitr.errors import InputError, is_disk_full, no_room
from sitr.store.home import private_database
from sitr.store.schema import migrations


@contextmanager
def reading() -> Iterator[Database]:
    path = private_database("records.db")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            # A plugin that happens to be installed would be handed the connection.
            db = Database(connection, execute_plugins=False)
            _bring_up_to_date(db, path)
            yield db
    except sqlite3.Error as error:
        if is_disk_full(error):
            raise no_room(path.parent) from error
        cure = (
            "Free some space on its disk, check its permissions, and try again."
            if isinstance(error, sqlite3.OperationalError)
            else "Restore it from a backup."
        )
        raise InputError(f"Cannot use {path}: {error}. {cure}") from error


@contextmanager
def writing() -> Iterator[Database]:
    """All of the block's changes are kept, or none."""
    with reading() as db, _alone(db):
        yield db


@contextmanager
def _alone(db: Database) -> Iterator[None]:
    # Taken at once, so that what the block reads still holds when it writes.
    db.conn.execute("BEGIN IMMEDIATE")
    with db.conn:
        yield


def _bring_up_to_date(db: Database, path: Path) -> None:
    # sqlite-utils itself ignores the migrations that it does not know.
    if {migration.name for migration in migrations.applied(db)} - _known_migrations():
        raise InputError(
            f"{path} was written by a newer Sitr, and this one could damage it. "
            "Upgrade Sitr, or set SITR_HOME to another folder."
        )
    if migrations.pending(db):
        with _alone(db):
            migrations.apply(db)


@cache
def _known_migrations() -> set[str]:
    with closing(sqlite3.connect(":memory:")) as connection:
        empty = Database(connection, execute_plugins=False)
        return {migration.name for migration in migrations.pending(empty)}

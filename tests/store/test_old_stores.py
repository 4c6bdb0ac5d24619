"""history.db and inbox/ move into records.db whole and once, whatever happens meanwhile."""

import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from sitr.errors import InputError
from sitr.store import audit, register
from sitr.store.actors import OWNER
from sitr.store.database import connected
from sitr.store.keys import expected_keys
from tests.helpers import disk_full
from tests.store.old_home import unpack

# Opens the records once it is told to, and is killed just after the function named, if any.
OPENING = """
import os, pkgutil, signal, sys
from unittest.mock import patch
from sitr.store.database import connected

for name in sys.argv[1:]:
    real = pkgutil.resolve_name(name)
    patch(name, lambda *a, **k: (real(*a, **k), os.kill(os.getpid(), signal.SIGKILL))).start()
print(flush=True)
sys.stdin.read()
with connected():
    pass
"""


def started(*killed_after):
    command = [sys.executable, "-c", OPENING, *killed_after]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def moved_whole(old_home):
    """Opens the records, and compares them with what the old stores held."""
    history, records = old_home / "history.db", old_home / "records.db"
    # Two releases in one second are alike in all but their number.
    columns = "made_at, key_fingerprint, scope, levels"
    run_sql(history, f"INSERT INTO releases SELECT NULL, {columns} FROM releases WHERE id = 2")
    releases = run_sql(history, "SELECT * FROM releases")
    log = run_sql(records, "SELECT * FROM audit")

    def check():
        assert [entry.recipient for entry in register.entries()] == ["", "acme"]
        assert run_sql(records, f"SELECT id, {columns} FROM releases") == releases
        assert run_sql(records, "SELECT * FROM audit")[:-1] == log
        assert audit.first_broken(audit.lines()) is None
        assert [*expected_keys("sara"), *expected_keys(OWNER)] == [row[2] for row in releases[:2]]
        left = {path.name for path in old_home.iterdir()}
        assert left == {"records.db", "key", "keys", "conversations"}

    return check


def test_nothing_is_left_of_the_old_stores(old_home, moved_whole):
    (old_home / "inbox" / ".sitr-of-a-killed-run.part").write_text("{")
    moved_whole()


@pytest.mark.parametrize(
    "step",
    [
        "sitr.store.schema.migrate",
        "sitr.store.old_stores.copy",
        "pathlib.Path.unlink",
        "sitr.store.old_stores.remove",
    ],
)
def test_killed_half_way(step, moved_whole):
    process = started(step)
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    moved_whole()


def test_several_processes_at_once(moved_whole):
    with started() as one, started() as two, started() as three:
        for process in (one, two, three):
            process.stdout.readline()
        for process in (one, two, three):
            process.stdin.close()
    assert [one.returncode, two.returncode, three.returncode] == [0, 0, 0]
    moved_whole()


def test_a_full_disk_changes_nothing(old_home, moved_whole):
    room = (old_home / "records.db").stat().st_size
    with disk_full(room), pytest.raises(InputError, match="no room"):
        register.entries()
    moved_whole()


@pytest.mark.parametrize("name", ["history.db", "inbox/*"])
def test_a_damaged_file_is_named_and_nothing_is_removed(name, old_home, moved_whole):
    (path,) = old_home.glob(name)
    whole = path.read_bytes()
    path.write_bytes(whole[:200])
    with pytest.raises(InputError, match=f"{path.name}.*damaged"):
        register.entries()
    path.write_bytes(whole)
    moved_whole()


def test_what_the_old_sitr_writes_afterwards_is_taken_in_too(old_home, tmp_path):
    register.entries()
    unpack(later := tmp_path / "later")
    run_sql(later / "history.db", "UPDATE releases SET scope = 'later' WHERE id = 2")
    shutil.move(later / "history.db", old_home)
    (posted,) = shutil.move(later / "inbox", old_home / "inbox").iterdir()
    posted.rename(posted.with_name(f"2-{'0' * 32}.json"))
    assert len(register.entries()) == 3
    scopes = run_sql(old_home / "records.db", "SELECT scope FROM releases")
    assert scopes == [("",), ("acme",), ("later",)]


def test_a_key_that_the_history_noted_needs_no_guess(old_home):
    noted = "SELECT 'sara' AS account, 'abc' AS fingerprint UNION SELECT '', ''"
    run_sql(old_home / "history.db", f"CREATE TABLE keys AS {noted}")
    assert (expected_keys("sara"), expected_keys(OWNER)) == (["abc"], [])


def test_the_users_own_files_of_those_names_are_spared(sitr_home):
    (letter := sitr_home / "inbox" / "letter-1.json").parent.mkdir(parents=True)
    letter.write_text("{}")
    run_sql(history := sitr_home / "history.db", "CREATE TABLE visits (url)")
    with pytest.raises(InputError, match="not Sitr's"), connected():
        pass
    history.rename(sitr_home / "visits.db")
    assert not register.entries() and letter.exists()

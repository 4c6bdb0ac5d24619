"""A home that Sitr 0.1.0 wrote, kept as text. `make.py` shows what was done in it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import ormsgpack

HERE = Path(__file__).parent
FILES = HERE / "files"
TABLE = HERE / "patients.csv"
# What `sitr anonymize` wrote under the owner's key. Its entry waits in the inbox.
RELEASED = HERE / "released.csv"


def unpack(home):
    for path in filter(Path.is_file, FILES.rglob("*")):
        target = home / path.relative_to(FILES)
        target.parent.mkdir(parents=True, exist_ok=True)
        content = path.read_bytes().replace(b"$SITR_HOME", json.dumps(str(home))[1:-1].encode())
        if ".db" not in path.suffixes:
            target.write_bytes(content)
            continue
        with closing(sqlite3.connect(target.with_suffix(""))) as db, db:
            if path.suffix == ".sql":
                db.executescript(content.decode())
            else:
                _write_checkpoint(db, **json.loads(content))


def _write_checkpoint(db, schema, row, checkpoint, metadata):
    db.executescript(";".join(schema))
    values = [*row, ormsgpack.packb(checkpoint), metadata.encode()]
    db.execute("INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)", values)

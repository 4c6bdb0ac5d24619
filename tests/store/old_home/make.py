"""Writes `files/` by using Sitr 0.1.0 (commit 2a5a837), which must be the one imported.

    LOGNAME=noura PYTHONPATH=CHECKOUT_OF_THAT_COMMIT python tests/store/old_home/make.py

Each database becomes text. `unpack` in this folder's __init__.py turns it back.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path

import ormsgpack
from sitr.desk import Desk

from sitr.agent.conversation import Agent
from sitr.store import accounts
from sitr.store.uploads import new_parcel, process_folder

HERE = Path(__file__).resolve().parent
TABLE = HERE / "patients.csv"


def upload(session):
    with process_folder() as uploads:
        sent = shutil.copy(TABLE, new_parcel(uploads, session.account))
        return session.upload(Path(sent)).conversation


def use_sitr(work):
    accounts.add("sara", "a long enough password")
    desk = Desk(Agent(None))
    sara, owner = desk.session("sara"), desk.session()
    turn = sara.send(upload(sara), "set k to 3")
    sara.approve(turn.conversation, turn.plan.digest)
    plan = json.loads(sara.download(turn.conversation, "plan").read_bytes())

    waiting = owner.send(upload(owner), "set k to 2").conversation
    (work / "terms.txt").write_text("The recipient deletes the file within ninety days.\n")
    owner.attach(waiting, work / "terms.txt")

    (work / "plan.json").write_text(json.dumps(plan | {"scope": "acme", "key_fingerprint": None}))
    arguments = ["anonymize", TABLE, "--plan", "plan.json", "-o", HERE / "released.csv"]
    subprocess.run([sys.executable, "-m", "sitr", *arguments], cwd=work, check=True)


def checkpoints(database):
    """The schema, and the rows with their MessagePack as JSON."""
    tables = database.execute("SELECT sql FROM sqlite_master WHERE type = 'table'")
    schema = [sql for (sql,) in tables]
    assert not database.execute("SELECT * FROM writes").fetchall()
    ((*row, packed, metadata),) = database.execute("SELECT * FROM checkpoints")
    checkpoint = json.loads(json.dumps(ormsgpack.unpackb(packed)))
    assert ormsgpack.packb(checkpoint) == packed
    fields = {"schema": schema, "row": row, "checkpoint": checkpoint, "metadata": metadata.decode()}
    return json.dumps(fields, ensure_ascii=False, indent=1) + "\n"


def pack(home, target):
    for path in home.rglob("*"):
        name = path.relative_to(home)
        if path.is_dir() or name.parts[0] in ("locks", "cache", "models"):
            continue
        if path.name == "checkpoints.db":
            name, text = f"{name}.json", checkpoints(sqlite3.connect(path))
        elif path.suffix == ".db":
            name, text = f"{name}.sql", "\n".join(sqlite3.connect(path).iterdump()) + "\n"
        else:
            text = path.read_bytes().decode()
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(text.replace(str(home), "$SITR_HOME").encode())


with tempfile.TemporaryDirectory() as folder:
    home = Path(folder).resolve() / "home"
    os.environ["SITR_HOME"] = str(home)
    use_sitr(home.parent)
    shutil.rmtree(HERE / "files", ignore_errors=True)
    pack(home, HERE / "files")

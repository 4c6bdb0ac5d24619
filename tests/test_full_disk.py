"""A full disk is named as the cause, in both languages, and nothing is left half written."""

import errno
import json
import os
import random
import subprocess
import sys

import polars as pl
import pytest

from sitr.agent.conversation import Agent
from sitr.errors import InputError, explained_failure
from sitr.files import staged
from sitr.service import Service
from sitr.store import register
from sitr.store.database import reading
from sitr.store.keys import load_key
from sitr.tables.parts import join_parquet
from sitr.ui.page.drawing import draw
from sitr.ui.page.request import PageRequest
from sitr.ui.page.sessions import PageSessions
from sitr.ui.page.view import Action, View
from tests.helpers import KEPT, LINKAGE, disk_full, plan_fields
from tests.large import command, streaming, write_bank


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out").mkdir()
    load_key()
    return tmp_path / "out"


def write_table(folder, rows, name="in.csv"):
    draw = random.Random(rows)
    lines = [f"c{number},{draw.random()}" for number in range(rows)]
    (folder / name).write_text("\n".join(["customer_id,amount", *lines]))
    plan = plan_fields({"customer_id": LINKAGE, "amount": KEPT})
    (folder / "plan.json").write_text(json.dumps(plan))


def refused(room, *arguments):
    with disk_full(room), pytest.raises(InputError, match="room") as caught:
        command(*arguments)
    assert "مساحة" in caught.value.text.ar and ".part" not in str(caught.value)
    return str(caught.value)


def nothing_was_released(out, home):
    left = [*out.iterdir(), *home.rglob("*.part"), *home.glob("drafts/*")]
    with reading() as db:
        return not left and not db["releases"].count and not register.entries()


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx", "r.parquet"])
@pytest.mark.parametrize("source", ["in.csv", "parts"])
def test_no_room_for_the_data(name, source, out, tmp_path, sitr_home):
    write_table(tmp_path, 4000)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "0.csv").write_bytes((tmp_path / "in.csv").read_bytes())
    arguments = ["anonymize", source, "--plan", "plan.json", "-o", out / name]
    assert str(out) in refused(40_000, *arguments, "--report", "r.json", "--save-plan", "p.json")
    assert nothing_was_released(out, sitr_home) and not list(tmp_path.glob("[rp].json"))
    command(*arguments)


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx", "r.parquet"])
def test_room_for_all_but_the_last_byte_keeps_the_earlier_file(name, out, tmp_path, monkeypatch):
    write_table(tmp_path, 4000)
    streaming(monkeypatch, shard_bytes=20_000)
    command(*(arguments := ["anonymize", "in.csv", "--plan", "plan.json", "-o", out / name]))
    whole = (out / name).read_bytes()
    refused(len(whole) - 1, *arguments)
    assert [path.read_bytes() for path in out.iterdir()] == [whole]


def test_no_room_to_join_the_parts_of_a_streamed_parquet_file(out, tmp_path):
    write_table(tmp_path, 4000)
    pl.read_csv("in.csv").write_parquet(part := tmp_path / "part")
    with disk_full(4000), pytest.raises(InputError, match="no room"), staged(out / "r") as draft:
        join_parquet([part, part], draft)
    assert not list(out.iterdir())


def test_no_room_for_one_of_several_files(out, tmp_path, sitr_home):
    refused(4000, "anonymize", *write_bank(tmp_path), "--plan", "plan.json", "-o", out / "release")
    assert nothing_was_released(out, sitr_home)


def test_no_room_to_spill(out, tmp_path, sitr_home, monkeypatch):
    write_table(tmp_path, 4000)
    streaming(monkeypatch)
    told = refused(4000, "anonymize", "in.csv", "--plan", "plan.json", "-o", out / "r.csv")
    assert "three times" in told and nothing_was_released(out, sitr_home)


@pytest.mark.parametrize(
    ("option", "name"),
    [("--report", "r.json"), ("--report", "r.html"), ("--report", "r.pdf"), ("--save-plan", "p")],
)
def test_no_room_for_a_paper(option, name, out, tmp_path, sitr_home):
    write_table(tmp_path, 2)
    arguments = ["anonymize", "in.csv", "--plan", "plan.json", "-o", "r.csv", option, out / name]
    assert str(out) in refused(400, *arguments)
    assert nothing_was_released(out, sitr_home) and not (tmp_path / "r.csv").exists()


# For the note of a draft, and for the records.
@pytest.mark.parametrize("room", [0, 400, 8000])
def test_no_room_in_the_home(room, out, tmp_path, sitr_home):
    write_table(tmp_path, 2)
    told = refused(room, "anonymize", "in.csv", "--plan", "plan.json", "-o", out / "r.csv")
    assert str(sitr_home) in told and nothing_was_released(out, sitr_home)


@pytest.mark.parametrize("room", [0, 4000])
def test_no_room_to_change_or_copy_the_key(room, out):
    key = load_key()
    refused(room, "key", "new", "--replace")
    refused(room, "key", "backup", out / "backup")
    assert load_key() == key and not list(out.iterdir())


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EDQUOT, errno.EFBIG])
def test_each_way_of_having_no_room(number, out):
    for error in (OSError(number, "x"), RuntimeError(f"IO error: {os.strerror(number)}")):
        with pytest.raises(InputError, match="no room"), staged(out / "file"):
            raise error
        assert "no room" in str(explained_failure(error))
    assert "no room" not in str(explained_failure(OSError(errno.EIO, "x")))


def test_no_room_for_what_is_printed(out):
    with (out / "printed").open("wb") as printed, disk_full(0):
        run = subprocess.run(
            [sys.executable, "-m", "sitr", "key"],
            stdout=printed,
            stderr=subprocess.PIPE,
            check=False,
        )
    english, arabic = run.stderr.decode().splitlines()
    assert run.returncode == 2 and "no room" in english and "مساحة" in arabic


def test_the_page_says_so_in_arabic():
    view, session = View(language="ar"), Service(Agent(None)).session()
    visit = PageRequest(session, PageSessions(), view)
    assert not session.conversations()
    with disk_full(0):
        visit.carry_out(Action(do="sample", value="fraud_detection.csv"))
        visit.page_session().job.wait()
    assert any("لا توجد مساحة" in region.html for region in draw(visit, 30).regions)

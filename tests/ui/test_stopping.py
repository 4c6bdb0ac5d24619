"""No unfinished file outlives a signal, or the next start after a kill."""

import json
import signal
import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import pytest

import sitr
from sitr.drafts import remove_abandoned_drafts
from sitr.files import staged
from tests import helpers
from tests.helpers import LINKAGE, plan_fields
from tests.service.people import write_people

STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]
PLAN = plan_fields({"customer_id": LINKAGE})
# `sitr`, but with the data written it says so, and waits for a line on stdin.
WAITING = """
import signal, sys, time
from sitr.anonymization import output
from sitr.ui.cli import main

def waiting(*arguments, verified=output._verified):
    try:
        print("written", flush=True)
        sys.stdin.readline()
    except SystemExit:
        if "hangs" in sys.argv[-1]:
            print("hanging", flush=True)
            # Python hears a signal that reached another thread only when this one wakes.
            while True:
                time.sleep(0.05)
        raise
    return verified(*arguments)

def writing(*arguments, write=output.write_verified):
    output._verified = waiting
    return write(*arguments)

output.write_verified = writing
for stop in (signal.SIGINT, signal.SIGHUP, signal.SIGQUIT):
    signal.signal(stop, signal.SIG_IGN if "nohup" in sys.argv[-1] else signal.SIG_DFL)
main()
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "in.csv").write_text("customer_id\nc1\nc2\n")
    (tmp_path / "plan.json").write_text(json.dumps(PLAN))
    with ExitStack() as running:

        def started(*arguments, typed="", until="written"):
            command = [sys.executable, "-c", WAITING, *map(str, arguments)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
            process = running.enter_context(subprocess.Popen(command, cwd=tmp_path, **pipes))
            running.callback(process.kill)
            print(typed, end="", file=process.stdin, flush=True)
            assert any(line.startswith(until) for line in process.stdout)
            return process

        yield started


@pytest.fixture
def writing(start, tmp_path):
    def into(name):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        options = ["--plan", "plan.json", "--report", f"{name}/r.json", "-o", f"{name}/r.csv"]
        return start("anonymize", "in.csv", *options), folder

    return into


@pytest.mark.parametrize("stop", STOPS)
def test_a_signal_leaves_nothing(stop, writing, sitr_home):
    process, folder = writing("out")
    assert len(list(folder.glob("*.part"))) == 3
    process.send_signal(stop)
    assert process.wait() == 128 + stop
    assert not [*folder.iterdir(), *sitr_home.glob("drafts/*")]


def test_a_second_signal_ends_a_run_that_hangs_and_leaves_nothing(writing):
    process, folder = writing("hangs")
    process.terminate()
    assert process.stdout.readline() == "hanging\n"
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and not list(folder.iterdir())


def test_under_nohup_the_run_goes_on(writing):
    process, folder = writing("nohup")
    process.send_signal(signal.SIGHUP)
    process.communicate("\n")
    assert process.returncode == 0 and (folder / "r.csv").exists()


@pytest.mark.parametrize(
    "next_start",
    [
        lambda: helpers.sitr("--help"),
        lambda: sitr.anonymize(pd.DataFrame({"customer_id": ["c1"]}), PLAN),
    ],
    ids=["any command", "python"],
)
def test_the_next_start_removes_a_killed_runs_files_and_no_others(next_start, writing, sitr_home):
    alive, folder = writing("مجلد out")
    own = set(folder.iterdir())
    killed, _ = writing(folder.name)
    killed.kill()
    killed.wait()
    assert set(folder.iterdir()) > own
    next_start()
    assert set(folder.iterdir()) == own
    alive.communicate("\n")
    assert alive.returncode == 0 and not list(sitr_home.glob("drafts/*"))
    assert sorted(path.name for path in folder.iterdir()) == ["r.csv", "r.json"]


def test_a_drive_that_was_unplugged_is_looked_at_again(writing):
    process, folder = writing("drive")
    process.kill()
    process.wait()
    unplugged = folder.rename(folder.with_name("unplugged"))
    remove_abandoned_drafts()
    assert list(unplugged.rename(folder).iterdir())
    remove_abandoned_drafts()
    assert not list(folder.iterdir())


def test_a_sweep_spares_the_drafts_of_its_own_process(tmp_path):
    with staged(tmp_path / "file") as draft:
        remove_abandoned_drafts()
        assert draft.exists()


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL])
def test_the_chat_leaves_nothing(stop, start, tmp_path, sitr_home):
    people = write_people(tmp_path / "people.csv")
    process = start("chat", people, "--model", "none", typed="yes\n")
    assert list(sitr_home.rglob("*.part"))
    process.send_signal(stop)
    process.wait()
    if stop == signal.SIGKILL:
        helpers.sitr("key")
    assert not [*sitr_home.rglob("*.part"), *sitr_home.glob("uploads/*")]


def test_the_server_stops_in_good_order_when_its_terminal_closes(start, sitr_home):
    process = start("serve", "--port", "0", "--model", "none", until="Sitr is at")
    assert list(sitr_home.glob("uploads/*"))
    process.send_signal(signal.SIGHUP)
    assert process.wait() == 0 and not list(sitr_home.glob("uploads/*"))

"""Whatever goes wrong: no partial file, no second run, no lost conversation."""

import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from unittest.mock import patch

import pytest

import sitr.tools.execute_pipeline as executing
from sitr.errors import InputError, SitrError
from sitr.progress import stop_if_cancelled
from sitr.store import conversations
from sitr.store.database import writing
from sitr.store.home import NotFoundError, conversation_folder
from tests.helpers import KEPT, disk_full, read_csv
from tests.service.people import PATIENCE, actions, set_k, together

# Approves, and is killed when it first calls the function named, with an upload left waiting.
KILLED = """
import os, signal, sys
from unittest.mock import patch
from sitr.agent.conversation import Agent
from sitr.service import Service
from sitr.store.uploads import new_upload_folder, process_folder

function, conversation, digest = sys.argv[1:]
die = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
with process_folder() as uploads, patch(function, die):
    (new_upload_folder(uploads, "") / "waiting.csv").write_text("x")
    Service(Agent(None)).session().approve(conversation, digest)
"""


def kill_in(function, turn):
    command = [sys.executable, "-c", KILLED, function, turn.conversation, turn.plan.digest]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL


def written(turn):
    releases = conversation_folder(turn.conversation) / "releases"
    return [path for path in releases.rglob("*") if path.is_file()]


@pytest.fixture
def running(session, people, monkeypatch):
    """A run that has begun, and that goes on only when it is let or cancelled."""
    turn, begun, let, release = session.upload(people), Event(), Event(), executing.release

    def slow_release(*arguments, **options):
        begun.set()
        while not let.wait(0.01):
            stop_if_cancelled()
        return release(*arguments, **options)

    monkeypatch.setattr(executing, "release", slow_release)
    with ThreadPoolExecutor() as pool:
        run = pool.submit(session.approve, turn.conversation, turn.plan.digest)
        assert begun.wait(PATIENCE)
        yield turn, run, let
        let.set()


def test_killed_while_writing(service, session, people, sitr_home):
    turn = session.upload(people)
    kill_in("sitr.release.record_release", turn)
    assert written(turn) and list((sitr_home / "uploads").rglob("waiting.csv"))

    service.sweep()
    assert not written(turn) and not list((sitr_home / "uploads").iterdir())
    reopened = session.reopen(turn.conversation)
    assert (reopened.phase, reopened.plan, reopened.released) == ("FAILED", turn.plan, None)
    assert session.approve(turn.conversation, turn.plan.digest).phase == "COMPLETED"
    assert actions() == ["upload", "interrupted", "approval", "release"]


def test_killed_between_the_release_and_its_record(session, people):
    turn = session.upload(people)
    kill_in("sitr.store.append.to_register", turn)
    assert not session.register()
    assert len(read_csv(session.download(turn.conversation, "data"))) == 30
    assert session.approve(turn.conversation, turn.plan.digest).phase == "COMPLETED"
    assert len(session.register()) == 1 and len(written(turn)) == 3
    assert actions() == ["upload", "interrupted", "approval", "release", "download"]


def test_killed_while_deleting(service, session, people):
    turn = session.upload(people)
    (conversation_folder(turn.conversation) / "title").unlink()
    assert not session.conversations()
    service.sweep()
    assert not conversation_folder(turn.conversation).exists() and actions()[-1] == "delete"


# No room for the records, for a checkpoint, and for the released file alone.
@pytest.mark.parametrize("room", [0, 60_000, 600_000])
def test_a_full_disk(session, people, room):
    frame = read_csv(people).assign(transaction_amount="1" * 25_000)
    frame.to_csv(people, index=False)
    turn = session.upload(people)
    keep = {
        "name": "update_classification",
        "arguments": {"columns": ["transaction_amount"], "role": KEPT},
    }
    turn = session.press(turn.conversation, [keep])
    with disk_full(room):
        try:
            failed = session.approve(turn.conversation, turn.plan.digest)
            told = failed.reply
            assert failed.phase == "FAILED"
        except InputError as error:
            told = str(error)
    assert "room" in told or "space" in told
    reopened = session.reopen(turn.conversation)
    assert reopened.plan == turn.plan and not written(turn) and not session.register()
    assert session.approve(turn.conversation, turn.plan.digest).phase == "COMPLETED"


def test_a_disk_that_fills_just_after_the_run_loses_no_record(session, people):
    turn = session.upload(people)
    full = patch("sitr.agent.conversation.keep_latest", side_effect=OSError("disk is full"))
    with full, pytest.raises(InputError, match="room"):
        session.approve(turn.conversation, turn.plan.digest)
    assert len(read_csv(session.download(turn.conversation, "data"))) == 30
    assert actions() == ["upload", "approval", "release", "download"]


def test_a_full_disk_refuses_an_upload_whole_and_still_lets_her_erase(service, session, people):
    turn = session.upload(people)
    big = people.with_name("big.csv")
    big.write_text("age\n" + "31\n" * 100_000)
    with disk_full(200_000), pytest.raises(InputError, match="room"):
        session.upload(big)
    assert [found.id for found in session.conversations()] == [turn.conversation]
    with disk_full(0), pytest.raises(InputError, match="space"):
        session.delete(turn.conversation)
    assert not list(conversation_folder(turn.conversation).parent.iterdir())
    service.sweep()
    assert actions() == ["upload", "delete"]


def test_on_a_full_disk_all_that_has_expired_is_still_erased(service, session, people, sitr_home):
    for turn in (session.upload(people), session.upload(people)):
        with writing() as db:
            conversations.note(db, turn.conversation, changed_at="2020-01-01T00:00:00+00:00")
    with disk_full(0), pytest.raises(InputError, match="space"):
        service.sweep()
    assert not list((sitr_home / "conversations").iterdir())


def test_a_double_click_on_approve_runs_once(session, people):
    turn = session.upload(people)
    first, second = together(*[lambda: session.approve(turn.conversation, turn.plan.digest)] * 2)
    assert first.released == second.released is not None
    assert len(written(turn)) == 3 and actions() == ["upload", "approval", "release"]


def test_a_tab_cannot_approve_a_plan_that_another_has_changed(service, people):
    one, other = service.session(), service.session()
    stale = one.upload(people)
    other.press(stale.conversation, set_k(2))
    assert one.approve(stale.conversation, stale.plan.digest).released is None
    assert one.send(stale.conversation, "yes, proceed", stale.plan.digest).released is None
    assert not written(stale) and actions() == ["upload", "change"]


def test_two_tabs_that_speak_at_once_are_both_heard(session, people):
    talk = session.upload(people).conversation
    messages = ("set k to 3", "max suppression 10%")
    together(*(lambda message=message: session.send(talk, message) for message in messages))
    thresholds = session.reopen(talk).plan.thresholds
    assert (thresholds.k, thresholds.max_suppression) == (3, 0.1)


def test_another_tab_and_the_sweep_leave_a_run_alone(service, session, running):
    turn, run, let = running
    service.sweep()
    assert session.reopen(turn.conversation).phase == "EXECUTING"
    let.set()
    assert run.result(PATIENCE).phase == "COMPLETED" and "interrupted" not in actions()


def test_cancel_stops_a_run(session, running):
    turn, run, _ = running
    session.cancel(turn.conversation)
    assert isinstance(run.exception(PATIENCE), SitrError) or run.result().released is None
    assert session.reopen(turn.conversation).plan == turn.plan
    assert not written(turn) and not session.register()


def test_deleting_stops_a_run_and_leaves_nothing(session, running, sitr_home):
    turn, run, _ = running
    session.delete(turn.conversation)
    run.exception(PATIENCE)
    assert not list(sitr_home.rglob(f"*{turn.conversation}*")) and not session.register()
    with pytest.raises(NotFoundError):
        session.send(turn.conversation, "yes")

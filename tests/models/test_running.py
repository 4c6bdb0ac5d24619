import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event
from types import SimpleNamespace

import pytest
from langchain_core.messages import HumanMessage

from sitr.errors import InputError
from sitr.models.backends.backend import Abilities, ModelError
from sitr.models.running import RunningModel
from sitr.models.start import start_model
from sitr.progress import CancelledError, Watcher, watched_by

ASKED = [HumanMessage("hello")]
SMALL = Abilities(False, False, 100)


class Troubled:
    """Meets its trouble on the first call, and afterwards chooses the last option."""

    def __init__(self, *troubles):
        self._troubles = list(troubles)

    def choose(self, chat, options, pulse):
        if self._troubles:
            self._troubles.pop()(pulse)
        return len(options) - 1


def die(_=None):
    raise RuntimeError("1012345678")


def test_a_death_is_explained_without_the_librarys_words_and_the_next_call_works():
    model = RunningModel.start(lambda _: Troubled(die), SMALL)
    with pytest.raises(ModelError, match=r"failed \(RuntimeError\)") as caught:
        model.choose(ASKED, ["a", "b"])
    assert "1012345678" not in "".join(caught.value.text)
    assert model.choose(ASKED, ["a", "b"]) == 1


def test_a_call_that_hangs_is_given_up_and_holds_up_no_other(monkeypatch):
    monkeypatch.setenv("SITR_MODEL_TIMEOUT", "1")
    freed = Event()
    model = RunningModel.start(lambda _: Troubled(lambda _: freed.wait()), SMALL)
    try:
        with pytest.raises(ModelError, match="no answer for 1 seconds"):
            model.choose(ASKED, ["a", "b"])
        assert model.choose(ASKED, ["a", "b"]) == 1
    finally:
        freed.set()


def test_cancel_stops_the_work():
    watcher, stopped = Watcher(), Event()

    def endless(pulse):
        watcher.cancel.set()
        try:
            while not stopped.wait(0.01):
                pulse()
        finally:
            stopped.set()

    model = RunningModel.start(lambda _: Troubled(endless), SMALL)
    with watched_by(watcher), pytest.raises(CancelledError):
        model.choose(ASKED, ["a", "b"])
    assert stopped.wait(30)


def test_a_call_waits_for_the_loading():
    loaded = Event()
    model = RunningModel.start(lambda _: loaded.wait() and Troubled(), SMALL)
    with ThreadPoolExecutor() as threads:
        choice = threads.submit(model.choose, ASKED, ["a", "b"])
        was_ready = model.ready
        loaded.set()
    assert (was_ready, choice.result(), model.ready) == (False, 1, True)


def test_reading_ahead_waits_for_nothing_and_only_the_latest_is_read():
    loaded, read = Event(), SimpleQueue()
    backend = SimpleNamespace(read_ahead=lambda chat, _: read.put(chat[0]["content"]))
    model = RunningModel.start(lambda _: loaded.wait() and backend, SMALL)
    model.read_ahead([HumanMessage("stale")])
    model.read_ahead(ASKED)
    loaded.set()
    assert read.get(timeout=30) == "hello" and read.empty()


def test_a_failed_load_is_tried_again():
    mended = Event()
    model = RunningModel.start(lambda _: Troubled() if mended.is_set() else die(), SMALL)
    with pytest.raises(ModelError):
        model.wait()
    mended.set()
    assert model.choose(ASKED, ["a", "b"]) == 1


def test_like_options_count_once_and_a_lone_one_needs_no_model():
    assert RunningModel.start(lambda _: Troubled(), SMALL).choose(ASKED, ["a", "a", "b", "b"]) == 2
    assert RunningModel.start(die, SMALL).choose(ASKED, ["a", "a"]) == 0


def test_work_is_stopped_before_python_shuts_down():
    code = """
import atexit, time
from sitr.models.watch import Work
def endless(pulse):
    try:
        while True:
            time.sleep(0.01)
            pulse()
    finally:
        atexit.register(print, "in time")
Work(endless)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "in time\n"


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan", "inf"])
def test_a_bad_timeout_is_refused(monkeypatch, seconds):
    monkeypatch.setenv("SITR_MODEL_TIMEOUT", seconds)
    with pytest.raises(InputError, match="SITR_MODEL_TIMEOUT"):
        RunningModel.start(lambda _: Troubled(), SMALL)


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Cannot read"), (b"<html>", "not a GGUF file"), (b"GGUF", "could not load")],
)
def test_a_gguf_file_that_cannot_be_run_is_explained(tmp_path, content, message):
    if content:
        (tmp_path / "model.GGUF").write_bytes(content)
    with pytest.raises(InputError, match=message):
        start_model(str(tmp_path / "model.GGUF"), print)

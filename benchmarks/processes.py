"""Timing whole processes, with their children."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from threading import Event, Thread
from typing import NamedTuple

import psutil

_SECONDS_BETWEEN_LOOKS = 0.25


class Usage(NamedTuple):
    seconds: float
    # The most memory that the process and its children held together.
    mib: float


def sitr(*arguments):
    # Installing a package compiles it, as it did the peers. A checkout may never have been.
    compileall.compile_dir(Path(__file__).parent.parent / "sitr", quiet=1)
    return [sys.executable, "-m", "sitr", *arguments]


def timed(command, home, watch=lambda processes: None):
    """`watch` is shown the living processes a few times a second."""
    environment, finished, peaks = os.environ | {"SITR_HOME": str(home)}, Event(), [0]

    def look():
        while not finished.wait(_SECONDS_BETWEEN_LOOKS):
            with suppress(psutil.Error, OSError):
                family = [child, *child.children(recursive=True)]
                peaks.append(sum(process.memory_info().rss for process in family))
                watch(family)
                # Linux keeps each process's own peak, which the looks could miss.
                status = Path(f"/proc/{child.pid}/status").read_text().splitlines()
                peaks.extend(int(s.split()[1]) * 1024 for s in status if s.startswith("VmHWM"))

    with tempfile.TemporaryFile("w+") as said:
        started = time.perf_counter()
        running = subprocess.Popen(command, env=environment, stdout=said, stderr=said)
        child = psutil.Process(running.pid)
        Thread(target=look, daemon=True).start()
        status, seconds = running.wait(), time.perf_counter() - started
        finished.set()
        if status:
            said.seek(0)
            sys.exit(said.read())
    return Usage(seconds, max(peaks) / 2**20)


def in_turns(commands, home, repeats, prepare=lambda name: None):
    """The median time and the highest peak. Taking turns spreads a busy spell over all alike."""

    def turn(name):
        prepare(name)
        return timed(commands[name], home)

    rounds = [{name: turn(name) for name in commands} for _ in range(repeats)]
    return {
        name: Usage(median(r[name].seconds for r in rounds), max(r[name].mib for r in rounds))
        for name in commands
    }

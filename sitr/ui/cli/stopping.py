"""Ending on a signal as on an error, so that unfinished files are removed on the way out."""

import os
import signal
import sys
from collections.abc import Callable
from types import FrameType

from sitr.drafts import remove_own_drafts

# Ctrl-C, a scheduler, a closed terminal and Ctrl-\. Windows has only the first two.
_STOPS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")]


def exit_on_signals() -> None:
    _handle(_exit)


def stop_server_on_signals() -> None:
    """Uvicorn shuts down in good order on SIGTERM, and then passes the signal on."""
    _handle(lambda *_: signal.raise_signal(signal.SIGTERM))
    signal.signal(signal.SIGTERM, lambda *_: _exit_with(0))
    signal.signal(signal.SIGINT, _exit)


def _exit(number: int, frame: FrameType | None) -> None:
    _exit_with(128 + number)


def _exit_with(status: int) -> None:
    _handle(_exit_at_once)
    sys.exit(status)


def _exit_at_once(number: int, frame: FrameType | None) -> None:
    """A second signal must end a run that hangs, yet not cut the removal short."""
    _handle(signal.SIG_IGN)
    remove_own_drafts()
    os._exit(128 + number)


def _handle(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    for stop in _STOPS:
        # As under nohup, whose whole purpose is that the run goes on.
        if signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, handler)

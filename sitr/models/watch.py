"""Running a model's work in a thread of its own, so that a stall or a Cancel frees the caller."""

import math
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from threading import Event, Thread, main_thread
from typing import Any, Generic, TypeVar
from weakref import WeakSet

from sitr.errors import InputError, SitrError, explained_failure
from sitr.language import Text
from sitr.models.backends.backend import ModelError, Pulse
from sitr.progress import stop_if_cancelled

T = TypeVar("T")

POLL_SECONDS = 0.1
_PATIENCE_SECONDS = 120
_EXIT_SECONDS = 30
_STALLED = Text(
    "The model gave no answer for {seconds} seconds. Nothing was lost. Try again; on a slow "
    "machine, raise SITR_MODEL_TIMEOUT.",
    "لم يستجب النموذج خلال {seconds} ثانية، ولم يُفقد شيء. أعد المحاولة، وإن كان الجهاز بطيئًا "
    "فارفع قيمة SITR_MODEL_TIMEOUT.",
)
_BAD_TIMEOUT = Text(
    "SITR_MODEL_TIMEOUT must be a number of seconds above zero.",
    "يجب أن تكون قيمة SITR_MODEL_TIMEOUT عددًا من الثواني أكبر من الصفر.",
)
_DIED = Text(
    "The model failed ({cause}). Nothing was lost. Try again; if memory is short, close other "
    "programs or choose a smaller model.",
    "تعطّل النموذج ({cause})، ولم يُفقد شيء. أعد المحاولة، وإن كانت الذاكرة لا تكفي فأغلق "
    "البرامج الأخرى أو اختر نموذجًا أصغر.",
)


def patience_seconds() -> float:
    try:
        seconds = float(os.environ.get("SITR_MODEL_TIMEOUT") or _PATIENCE_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(_BAD_TIMEOUT)
    return seconds


def stalled(seconds: float) -> ModelError:
    return ModelError(_STALLED.fill(seconds=f"{seconds:g}"))


class Work(Generic[T]):
    """Starts at once."""

    def __init__(self, work: Callable[[Pulse], T]) -> None:
        self.last_pulse = time.monotonic()
        self._outcome: Future[T] = Future()
        self._abandoned = Event()
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        _stop_all_at_exit()
        self._thread.start()
        _STARTED.add(self)

    @property
    def done(self) -> bool:
        return self._outcome.done()

    @property
    def failed(self) -> bool:
        return self._outcome.exception() is not None if self.done else self._abandoned.is_set()

    def result(self, patience: float) -> T:
        """Gives the work up after `patience` seconds without a pulse."""
        while not wait([self._outcome], POLL_SECONDS).done:
            stop_if_cancelled()
            if time.monotonic() - self.last_pulse > patience:
                self.abandon()
                raise stalled(patience)
        return self._outcome.result()

    def abandon(self) -> None:
        """The work stops at its next pulse."""
        self._abandoned.set()

    def _pulse(self) -> None:
        if self._abandoned.is_set():
            raise stalled(round(time.monotonic() - self.last_pulse))
        self.last_pulse = time.monotonic()

    def _run(self, work: Callable[[Pulse], T]) -> None:
        try:
            self._outcome.set_result(work(self._pulse))
        except SitrError as error:
            self._outcome.set_exception(error)
        # A library's own message may quote the prompt. A panic in Rust is no Exception.
        except BaseException as error:
            if isinstance(error, Exception):
                explained_failure(error)
            self._outcome.set_exception(ModelError(_DIED.fill(cause=type(error).__name__)))


_STARTED: WeakSet[Work[Any]] = WeakSet()


@cache
def _stop_all_at_exit() -> None:
    """A thread that is inside torch, or importing it, when Python shuts down ends in a crash.

    An atexit hook would be too late for the hooks that the import itself registers.
    """

    def stop_all() -> None:
        main_thread().join()
        deadline, started = time.monotonic() + _EXIT_SECONDS, list(_STARTED)
        for work in started:
            work.abandon()
        for work in started:
            work._thread.join(max(0, deadline - time.monotonic()))

    Thread(target=stop_all, daemon=False).start()

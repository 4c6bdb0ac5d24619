"""How long work tells whoever waits for it where it has got to, and how they stop it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Event

from sitr.errors import SitrError
from sitr.language import Text

_CANCELLED = Text("Cancelled. Nothing was written.", "أُلغيت العملية ولم يُكتب شيء.")


class CancelledError(SitrError):
    """The user stopped the work."""


@dataclass(frozen=True)
class Watcher:
    # A stage, and the share of the whole work that is done if that is known.
    on_stage: Callable[[Text, float | None], None] = lambda stage, done: None
    # A finished part of a reply, ahead of the whole.
    on_words: Callable[[str], None] = lambda words: None
    cancel: Event = field(default_factory=Event)


_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched_by(watcher: Watcher | None) -> Iterator[None]:
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """For work on the side, whose stages would mislead. It can still be stopped."""
    watcher = _WATCHER.get()
    with watched_by(watcher and Watcher(cancel=watcher.cancel)):
        yield


def reached(stage: Text, done: float | None = None) -> None:
    stop_if_cancelled()
    if watcher := _WATCHER.get():
        watcher.on_stage(stage, done)


def said(words: str) -> None:
    if watcher := _WATCHER.get():
        watcher.on_words(words)


def stop_if_cancelled() -> None:
    """Call only where an exception leaves nothing half done."""
    if (watcher := _WATCHER.get()) and watcher.cancel.is_set():
        raise CancelledError(_CANCELLED)

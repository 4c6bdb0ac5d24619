"""Loading one model at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_LOCK = RLock()


@contextmanager
def loading() -> Iterator[None]:
    """transformers changes torch's global number type while it loads, so two at once mix them."""
    with _LOCK:
        from transformers.utils import logging

        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        yield

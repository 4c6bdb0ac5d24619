"""Using every core: threads for NumPy and Polars, and processes for what holds Python's lock."""

import atexit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import Any, TypeVar

import polars as pl

from sitr.progress import stop_if_cancelled
from sitr.worker import without_torch

S = TypeVar("S")
U = TypeVar("U")

# Each holds its own copy of what it needs, which for scrubbing is some hundred megabytes.
_MOST_WORKERS = 8
_IDLE_SECONDS = 30
_ROWS_WORTH_THREADS = 100_000
_workers = min(pl.thread_pool_size(), _MOST_WORKERS)
_pool_lock = Lock()


def keep_to_one_core() -> None:
    """For a process that is itself one of many."""
    global _workers  # noqa: PLW0603
    _workers = 1


def side_by_side(calls: Sequence[Callable[[], Any]], rows: int) -> list[Any]:
    """The results of calls that each work on so many rows."""
    if _workers == 1 or rows < _ROWS_WORTH_THREADS:
        return [call() for call in calls]
    # One more than the cores, since a call often waits for Python's lock or for other processes.
    with ThreadPoolExecutor(_workers + 1) as threads:
        futures = [threads.submit(copy_context().run, call) for call in calls]
        return [future.result() for future in futures]


@contextmanager
def meanwhile(calls: Sequence[Callable[[], object]], rows: int) -> Iterator[None]:
    """Has idle cores make calls whose results are kept for later. With none, they are not made."""
    if _workers == 1 or rows < _ROWS_WORTH_THREADS:
        yield
        return
    with ThreadPoolExecutor(_workers) as threads:
        futures = [threads.submit(copy_context().run, call) for call in calls]
        yield
        for future in futures:
            future.result()


def on_all_cores(work: Callable[[U], S], tasks: Sequence[U], worth_it: bool) -> Iterator[S]:
    """The results in order. Starting the processes is `worth_it` only for seconds of work."""
    if _workers == 1 or not worth_it:
        for task in tasks:
            stop_if_cancelled()
            yield work(task)
        return
    futures: list[Any] = []
    try:
        futures.extend(_submitted(work, task) for task in tasks)
        for future in futures:
            stop_if_cancelled()
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def _submitted(*call: Any) -> Any:
    with _pool_lock:
        try:
            return _pool().submit(*call)
        except BrokenExecutor:
            # A worker was killed, perhaps for memory. That must not fail every later release.
            _pool.cache_clear()
            return _pool().submit(*call)


@cache
def _pool() -> Any:
    """One for all threads. Loky's reusable pool would start workers for each."""
    from loky import ProcessPoolExecutor

    # Loky complains of a pool that outlives its modules.
    atexit.register(_pool.cache_clear)
    return ProcessPoolExecutor(_workers, timeout=_IDLE_SECONDS, initializer=without_torch)

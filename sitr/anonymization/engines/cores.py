"""Using every core: threads for NumPy and Polars, and processes for what holds Python's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

import polars as pl

from sitr.anonymization.engines import S, U
from sitr.anonymization.worker import without_torch
from sitr.progress import stop_if_cancelled

# Each holds its own copy of what it needs, which for scrubbing is some hundred megabytes.
_MOST_WORKERS = 8
_IDLE_SECONDS = 30
_ROWS_WORTH_THREADS = 100_000
_workers = min(pl.thread_pool_size(), _MOST_WORKERS)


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


def on_all_cores(work: Callable[[U], S], tasks: Sequence[U], worth_it: bool) -> Iterator[S]:
    """The results in order. Starting the processes is `worth_it` only for seconds of work."""
    if _workers == 1 or not worth_it:
        for task in tasks:
            stop_if_cancelled()
            yield work(task)
        return
    pool = _pool()
    futures: list[Any] = [pool.submit(work, task) for task in tasks]
    try:
        for future in futures:
            stop_if_cancelled()
            yield future.result()
    finally:
        for future in futures:
            future.cancel()


def start_workers() -> None:
    """Ahead of their work, so that they get ready on cores that would be idle."""
    if _workers > 1:
        _pool().submit(int)


def _pool() -> Any:
    from loky import get_reusable_executor

    return get_reusable_executor(_workers, timeout=_IDLE_SECONDS, initializer=without_torch)

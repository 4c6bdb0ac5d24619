"""Work that holds Python's lock, shared among processes so that it uses every core."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import polars as pl

from sitr.anonymization.engines import S, U
from sitr.progress import stop_if_cancelled

# Each holds its own copy of what it needs, which for scrubbing is some hundred megabytes.
_MOST_WORKERS = 8
_IDLE_SECONDS = 30
_workers = min(pl.thread_pool_size(), _MOST_WORKERS)


def keep_to_one_core() -> None:
    """For a process that is itself one of many."""
    global _workers  # noqa: PLW0603
    _workers = 1


def on_all_cores(work: Callable[[U], S], tasks: Sequence[U], worth_it: bool) -> Iterator[S]:
    """The results in order. Starting the processes is `worth_it` only for seconds of work."""
    if _workers == 1 or not worth_it:
        for task in tasks:
            stop_if_cancelled()
            yield work(task)
        return
    from loky import get_reusable_executor

    pool = get_reusable_executor(_workers, timeout=_IDLE_SECONDS)
    futures: list[Any] = [pool.submit(work, task) for task in tasks]
    try:
        for future in futures:
            stop_if_cancelled()
            yield future.result()
    finally:
        for future in futures:
            future.cancel()

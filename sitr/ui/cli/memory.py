"""Keeping freed memory for a moment, since asking the system for it again is slow."""

import atexit
import ctypes
import gc
import os
import sys
from contextlib import suppress

# glibc's numbers for these settings of mallopt.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def reuse_freed_memory() -> None:
    """For a command that makes and drops columns by the hundred. Call before Polars loads."""
    # The system frees it all at once, so Python need not look through it on the way out.
    atexit.register(gc.freeze)
    # Columns form no cycles, so Python need seldom look for any.
    gc.set_threshold(100_000)
    # With one arena, what one thread frees serves the next.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:30000,narenas:1")
    if sys.platform == "linux":
        os.environ.setdefault("POLARS_THP", "1")
        with suppress(AttributeError):
            mallopt = ctypes.CDLL(None).mallopt
            mallopt(_TRIM_THRESHOLD, 256 * 2**20)
            mallopt(_MMAP_THRESHOLD, 32 * 2**20)
            mallopt(_ARENA_MAX, 1)

"""Telling whoever started Sitr what a model is about to fetch or do."""

import sys
import time
from collections.abc import Callable

Tell = Callable[[str], None]
# Called at each step to show that the work is alive. It raises once nobody waits for the result.
Pulse = Callable[[], None]

_SECONDS_BETWEEN_REPORTS = 15


def announce(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def reporter(work: str, tell: Tell, pulse: Pulse) -> Callable[[float], None]:
    """Takes the share that is done. Quick work is never mentioned."""
    told = time.monotonic()

    def report(share: float) -> None:
        nonlocal told
        pulse()
        if time.monotonic() - told >= _SECONDS_BETWEEN_REPORTS:
            told = time.monotonic()
            tell(f"{work}: {share:.0%}")

    return report

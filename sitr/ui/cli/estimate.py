"""Progress on the command line, with an estimate of the time that is left."""

import time
from collections.abc import Callable

from sitr.language import Text
from sitr.progress import Watcher
from sitr.ui.cli.terminal import tell

# Work that ends sooner says nothing, and longer work no more often than this.
_SECONDS_BETWEEN_LINES = 3
_LEAST_SHARE_TO_GO_BY = 0.02


def estimating(clock: Callable[[], float] = time.monotonic) -> Watcher:
    started = told = clock()
    furthest = 0.0

    def on_stage(stage: Text, done: float | None) -> None:
        nonlocal told, furthest
        now, furthest = clock(), max(furthest, done or 0)
        if now - told < _SECONDS_BETWEEN_LINES or furthest >= 1:
            return
        told, line = now, f"{stage.en}: {furthest:.0%} done"
        if furthest >= _LEAST_SHARE_TO_GO_BY:
            line += f", about {_duration((now - started) * (1 - furthest) / furthest)} left"
        tell(line + ".")

    return Watcher(on_stage)


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(round(seconds / 5), 1) * 5} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"

"""Limiting guesses."""

import math
import time
from collections.abc import Callable


class Attempts:
    """At most `most` attempts under one name in any `seconds`."""

    def __init__(
        self, most: int, seconds: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._most, self._seconds, self._clock = most, seconds, clock
        self._times: dict[str, list[float]] = {}

    def wait(self, name: str) -> int:
        """Seconds until the next attempt is allowed."""
        oldest = self._clock() - self._seconds
        self._times = {
            other: recent
            for other, times in self._times.items()
            if (recent := [at for at in times if at > oldest])
        }
        times = self._times.get(name, [])
        return math.ceil(times[0] - oldest) if len(times) >= self._most else 0

    def count(self, name: str) -> None:
        self._times.setdefault(name, []).append(self._clock())

    def take_back(self, name: str) -> None:
        """The latest attempt was no guess."""
        del self._times.get(name, [])[-1:]

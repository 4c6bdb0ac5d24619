"""Bootstrap 95% intervals, seeded, so that the same results always give the same interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

RESAMPLES = 2000
_SEED = 0
_ENDS = (2.5, 97.5)

Item = TypeVar("Item")


class Interval(NamedTuple):
    """When all items agree, so do all resamples: the ends then meet, and prove little."""

    value: float
    low: float
    high: float
    count: int

    def percent(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"

    def decimal(self, places: int = 3) -> str:
        return f"{self.value:.{places}f} ({self.low:.{places}f} to {self.high:.{places}f})"

    def to_dict(self) -> dict[str, float]:
        return self._asdict()


def mean_interval(values: Sequence[float]) -> Interval:
    """Of a mean, or of a share when the values are true and false."""
    return weighted_interval([(1.0, values)])


def weighted_interval(groups: Sequence[tuple[float, Sequence[float]]]) -> Interval:
    """Of a weighted sum of the means of groups, each resampled by itself."""
    random = np.random.default_rng(_SEED)
    value, resampled = 0.0, np.zeros(RESAMPLES)
    for weight, values in groups:
        numbers = np.asarray(values, dtype=float)
        resampled += weight * numbers[_draws(len(numbers), random)].mean(axis=1)
        value += weight * numbers.mean()
    return _interval(value, resampled, sum(len(values) for _, values in groups))


def interval(items: Sequence[Item], statistic: Callable[[Sequence[Item]], float]) -> Interval:
    """Of any statistic, such as an F1 or a ratio of sums."""
    draws = _draws(len(items), np.random.default_rng(_SEED))
    resampled = np.array([statistic([items[position] for position in draw]) for draw in draws])
    return _interval(statistic(items), resampled, len(items))


def _draws(count: int, random: np.random.Generator) -> np.ndarray:
    if not count:
        raise ValueError("An interval needs at least one item.")
    return random.integers(count, size=(RESAMPLES, count))


def _interval(value: float, resampled: np.ndarray, count: int) -> Interval:
    low, high = np.percentile(resampled, _ENDS)
    return Interval(float(value), float(low), float(high), count)

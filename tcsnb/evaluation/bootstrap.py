"""Bootstrap intervals."""

from collections.abc import Callable

import numpy as np

RESAMPLES = 2000
Statistic = Callable[[np.ndarray], float]


def resampled(statistic: Statistic, rows: np.ndarray, seed: int = 0) -> np.ndarray:
    random = np.random.default_rng(seed)
    return np.array([statistic(random.choice(rows, len(rows))) for _ in range(RESAMPLES)])


def resampled_means(values: np.ndarray, seed: int = 0) -> np.ndarray:
    return resampled(np.mean, values, seed)


def central_interval(estimates: np.ndarray) -> list[float]:
    """The middle 95% of the resampled estimates."""
    return np.nanpercentile(estimates, [2.5, 97.5]).tolist()


def interval_of(statistic: Statistic, rows: np.ndarray) -> list[float]:
    return central_interval(resampled(statistic, rows))


def mean_interval(values: np.ndarray) -> list[float]:
    return interval_of(np.mean, values)

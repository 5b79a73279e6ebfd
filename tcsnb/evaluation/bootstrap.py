"""The percentile bootstrap. Its draws are seeded, so an interval can be repeated exactly."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

RESAMPLES = 2000
Statistic = Callable[[np.ndarray], float]


def resample(statistic: Statistic, rows: np.ndarray, seed: int = 0) -> np.ndarray:
    random = np.random.default_rng(seed)
    return np.array([statistic(random.choice(rows, len(rows))) for _ in range(RESAMPLES)])


def resample_ratios(parts: np.ndarray) -> np.ndarray:
    """The fast path for ratios of sums: [runs, 2, groups] to [runs, resamples].

    Every call with as many groups draws the same ones, which is what pairs two systems.
    """
    sums = parts @ _counts(parts.shape[-1], RESAMPLES)
    with np.errstate(invalid="ignore"):  # a small category may not be drawn at all
        return sums[:, 0] / sums[:, 1]


def percentile_interval(estimates: np.ndarray) -> list[float]:
    """The middle 95% of the resampled estimates."""
    return np.nanpercentile(estimates, [2.5, 97.5]).tolist()


def interval_of(statistic: Statistic, rows: np.ndarray) -> list[float]:
    return percentile_interval(resample(statistic, rows))


def mean_interval(values: np.ndarray) -> list[float]:
    return interval_of(np.mean, values)


@lru_cache(maxsize=1)
def _counts(groups: int, resamples: int) -> np.ndarray:
    """[groups, resamples]: how often each group is drawn."""
    counts = np.random.default_rng(0).multinomial(groups, np.ones(groups) / groups, resamples)
    return counts.T.astype(float)

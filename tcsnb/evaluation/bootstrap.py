"""Bootstrap intervals."""

import numpy as np

RESAMPLES = 2000


def resampled_means(values: np.ndarray, seed: int = 0) -> np.ndarray:
    random = np.random.default_rng(seed)
    return np.array([random.choice(values, len(values)).mean() for _ in range(RESAMPLES)])


def central_interval(estimates: np.ndarray) -> list[float]:
    """The middle 95% of the resampled estimates."""
    return np.percentile(estimates, [2.5, 97.5]).tolist()


def mean_interval(values: np.ndarray) -> list[float]:
    return central_interval(resampled_means(values))

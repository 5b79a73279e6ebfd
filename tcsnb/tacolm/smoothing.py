"""Soft targets, which give a near miss part of the credit (section 3.4 of the paper)."""

from typing import Literal, get_args

import numpy as np

from tcsnb.temporal.dimensions import UNIT_SECONDS, Dimension
from tcsnb.temporal.distances import distance_matrix

TargetRule = Literal["release", "paper", "hard"]

_UNIT_SIGMA = 4.0
_RING_SIGMA = 0.5
# The release's weights at 0, 1, 2 and more steps from gold. It does not renormalize them.
_RELEASE_RING = np.array([0.683, 0.157, 0.001, 0.0])


def soft_targets(dimension: Dimension, rule: TargetRule = "release") -> np.ndarray:
    """The weight of every label, indexed [gold, label].

    Over units, "release" is a Gaussian on log2(seconds), divided by its sum. "paper" is Equation 2
    as printed, a Gaussian on ln(seconds) and then a softmax, which comes out almost flat.
    "hard" is one-hot, as nominal labels always are.
    """
    if rule not in get_args(TargetRule):
        raise ValueError(f"rule must be one of {get_args(TargetRule)}, not {rule!r}")
    if rule == "hard" or dimension.shape == "nominal":
        return np.eye(len(dimension.labels))
    if dimension.shape == "circular":
        steps = distance_matrix(dimension)
        if rule == "release":
            return _RELEASE_RING.take(steps, mode="clip")
        return _normalize(_gaussian(steps, _RING_SIGMA))
    seconds = np.array([UNIT_SECONDS[label] for label in dimension.labels])
    ratios = seconds / seconds[:, None]
    if rule == "release":
        return _normalize(_gaussian(np.log2(ratios), _UNIT_SIGMA))
    return _normalize(np.exp(_gaussian(np.log(ratios), _UNIT_SIGMA)))


def _gaussian(offsets: np.ndarray, sigma: float) -> np.ndarray:
    return np.exp(-0.5 * (offsets / sigma) ** 2) / (sigma * np.sqrt(2 * np.pi))


def _normalize(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)

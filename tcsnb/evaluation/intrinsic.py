"""TacoLM's intrinsic measure: how many labels lie between a prediction and the gold value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.evaluation.bootstrap import percentile_interval, resample
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distances import distance_matrix
from tcsnb.temporal.distributions import Distribution, Rule

NORMALIZED = "normalized"
# The ways to score a set: how the label is chosen, and whether rings wrap one way only.
READINGS: dict[str, tuple[Rule, bool]] = {
    "top": ("top", False),
    "one_way": ("top", True),
    "least_distance": ("least_distance", False),
}


@dataclass(frozen=True)
class Distances:
    """By dimension, and `normalized`: the mean over dimensions of distance / number of labels."""

    means: dict[str, float]
    intervals: dict[str, list[float]]  # 95%, by a bootstrap over each dimension's events
    resampled: np.ndarray  # of `normalized`, on the same draws for every model


def distance(item: LabelledEvent, predicted: Distribution, reading: str = "top") -> int:
    """To the nearest acceptable label."""
    (rule, one_way), dimension = READINGS[reading], DIMENSIONS[item.dimension]
    steps = distance_matrix(dimension, one_way=one_way)[
        :, dimension.labels.index(predicted.best(rule))
    ]
    return int(min(steps[dimension.labels.index(label)] for label in item.labels))


def measure(
    items: Sequence[LabelledEvent], predicted: Sequence[Distribution], reading: str = "top"
) -> Distances:
    """Events that have no label are left out."""
    means, resampled = {}, {}
    for seed, name in enumerate(MAIN_DIMENSIONS):
        distances = [
            distance(item, distribution, reading)
            for item, distribution in zip(items, predicted, strict=True)
            if item.dimension == name and item.labels
        ]
        if distances:
            means[name] = float(np.mean(distances))
            resampled[name] = resample(np.mean, np.array(distances), seed)
    sizes = {name: len(DIMENSIONS[name].labels) for name in means}
    means[NORMALIZED] = float(np.mean([means[name] / size for name, size in sizes.items()]))
    resampled[NORMALIZED] = np.mean(
        [resampled[name] / size for name, size in sizes.items()], axis=0
    )
    intervals = {name: percentile_interval(each) for name, each in resampled.items()}
    return Distances(means, intervals, resampled[NORMALIZED])


def log_loss(items: Sequence[LabelledEvent], predicted: Sequence[Distribution]) -> float:
    """Nats on the acceptable labels, averaged within each dimension and then over them."""
    losses: dict[str, list[float]] = {}
    for item, distribution in zip(items, predicted, strict=True):
        if item.labels:
            probability = max(sum(map(distribution.as_dict().__getitem__, item.labels)), 1e-9)
            losses.setdefault(item.dimension, []).append(-np.log(probability))
    return float(np.mean([np.mean(values) for values in losses.values()]))


def best_constant(items: Sequence[LabelledEvent]) -> list[Distribution]:
    """For each dimension, the one label that does best on these very items."""
    guesses = {}
    for name in {item.dimension for item in items}:
        labels = DIMENSIONS[name].labels
        steps, total = distance_matrix(DIMENSIONS[name]), np.zeros(len(labels))
        for item in items:
            if item.dimension == name and item.labels:
                total += steps[[*map(labels.index, item.labels)]].min(axis=0)
        guesses[name] = Distribution(name, np.eye(len(labels))[total.argmin()])
    return [guesses[item.dimension] for item in items]


def as_metrics(
    sets: dict[str, list[LabelledEvent]], predicted: dict[str, list[Distribution]]
) -> dict[str, dict]:
    """A run's metrics: `SET.READING.DIMENSION`, with their intervals under the same names."""
    metrics: dict[str, dict] = {"intervals": {}}
    for name, items in sets.items():
        metrics[name] = {"events": len(items), "log_loss": log_loss(items, predicted[name])}
        for reading in READINGS:
            distances = measure(items, predicted[name], reading)
            metrics[name][reading] = distances.means
            for key, interval in distances.intervals.items():
                metrics["intervals"][f"{name}.{reading}.{key}"] = interval
    return metrics

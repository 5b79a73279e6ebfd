"""A distribution over one dimension's labels, and ways to read it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.distances import distance_matrix

Rule = Literal["top", "least_distance"]


@dataclass(frozen=True)
class Distribution:
    dimension: str
    probabilities: np.ndarray  # (labels,), in the dimension's order

    @classmethod
    def from_logits(cls, dimension: str, logits: np.ndarray) -> "Distribution":
        weights = np.exp(logits.astype(float) - logits.max())
        return cls(dimension, weights / weights.sum())

    @property
    def labels(self) -> tuple[str, ...]:
        return DIMENSIONS[self.dimension].labels

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.labels, self.probabilities.tolist(), strict=True))

    def best(self, rule: Rule = "top") -> str:
        """The likeliest label, as in the paper, or the one with the least expected distance."""
        if rule == "top":
            return self.labels[self.probabilities.argmax()]
        expected = self.probabilities @ distance_matrix(DIMENSIONS[self.dimension])
        return self.labels[expected.argmin()]

    def peaks(self) -> list[str]:
        """The labels of an ordered dimension that are likelier than both their neighbours."""
        rises = np.diff(self.probabilities, prepend=-1, append=-1)
        return [self.labels[place] for place in np.flatnonzero((rises[:-1] > 0) & (rises[1:] <= 0))]

    def likely_range(self, mass: float = 0.6) -> tuple[str, str]:
        """The ends of the shortest run of labels around the likeliest that holds `mass`."""
        size, top = len(self.labels), int(self.probabilities.argmax())
        wraps = DIMENSIONS[self.dimension].shape == "circular"
        runs = [
            np.arange(start, start + length) % size
            for length in range(1, size + 1)
            for start in range(top - length + 1, top + 1)
            if wraps or 0 <= start <= size - length
        ]
        enough = [run for run in runs if self.probabilities[run].sum() >= mass] or runs[-1:]
        run = min(enough, key=lambda run: (len(run), -self.probabilities[run].sum()))
        return self.labels[run[0]], self.labels[run[-1]]

    def reading(self, rule: Rule = "top") -> str:
        """Such as "hours; most likely minutes to days"."""
        first, last = self.likely_range()
        if first == last or DIMENSIONS[self.dimension].shape == "nominal":
            return self.best(rule)
        return f"{self.best(rule)}; most likely {first} to {last}"

"""A distribution over one dimension's labels, and ways to read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tcsnb.temporal.dimensions import DIMENSIONS, WORKING_DAYS
from tcsnb.temporal.distances import distance_matrix
from tcsnb.temporal.plain_english import NO_LABEL, ROUNDED_SPANS, percent, phrase, range_phrase

Rule = Literal["top", "least_distance"]

# Flat means that moving less than this much probability would make all labels alike.
FLAT = 0.2


@dataclass(frozen=True)
class Distribution:
    dimension: str
    probabilities: np.ndarray  # (labels,), in the dimension's order
    stated: str = ""  # the sentence's own words, where they decided it
    none: float = 0.0  # the probability that no label applies, from a model that can tell
    rounded: bool = False  # whether its units are TacoLM's, each of which starts at half of one

    @classmethod
    def from_logits(
        cls, dimension: str, logits: np.ndarray, rounded: bool = False
    ) -> "Distribution":
        weights = np.exp(logits.astype(float) - logits.max())
        return cls(dimension, weights / weights.sum(), rounded=rounded)

    @property
    def labels(self) -> tuple[str, ...]:
        return DIMENSIONS[self.dimension].labels

    @property
    def is_flat(self) -> bool:
        return bool(abs(self.probabilities - 1 / len(self.labels)).sum() / 2 < FLAT)

    @property
    def mean_rank(self) -> float:
        """The expected place among the labels, from 0, by which events can be put in order."""
        return float(self.probabilities @ np.arange(len(self.labels)))

    def as_dict(self) -> dict[str, float]:
        return dict(zip(self.labels, self.probabilities.tolist(), strict=True))

    def best(self, rule: Rule = "top") -> str:
        """The likeliest label, as in the paper, or the one with the least expected distance."""
        if rule == "top":
            return self.labels[self.probabilities.argmax()]
        expected = self.probabilities @ distance_matrix(DIMENSIONS[self.dimension])
        return self.labels[expected.argmin()]

    def answer(self, rule: Rule = "top") -> str | None:
        """The best label, unless it would be a mere guess."""
        return None if self.is_flat else self.best(rule)

    def peaks(self) -> list[str]:
        """The labels of an ordered dimension that are likelier than both their neighbours."""
        rises = np.diff(self.probabilities, prepend=-1, append=-1)
        return [self.labels[place] for place in np.flatnonzero((rises[:-1] > 0) & (rises[1:] <= 0))]

    def likely_labels(self, mass: float) -> list[str]:
        """The shortest run of labels around the likeliest that holds `mass`."""
        size, top = len(self.labels), int(self.probabilities.argmax())
        wraps = DIMENSIONS[self.dimension].shape == "circular"
        for length in range(1, size + 1):
            runs = [
                np.arange(start, start + length) % size
                for start in range(top - length + 1, top + 1)
                if wraps or 0 <= start <= size - length
            ]
            run = max(runs, key=lambda run: self.probabilities[run].sum())
            if self.probabilities[run].sum() >= mass:
                break
        return [self.labels[place] for place in run]

    def reading(self, rule: Rule = "top") -> str:
        """Such as "lasts hours (45%); minutes to hours (80%)", or "no typical day (93%)"."""
        return "; ".join(filter(None, (self.headline(rule), self.wording(rule)[1])))

    def headline(self, rule: Rule = "top") -> str:
        """The answer with its probability. What the sentence itself states needs none."""
        answer = self.wording(rule)[0]
        if self.is_flat:
            return f"{answer} ({percent(self.none)})" if self.none > FLAT else answer
        labels = WORKING_DAYS if self._is_any_working_day() else [self.best(rule)]
        return answer if self.stated else f"{answer} ({self._share(labels)})"

    def wording(self, rule: Rule = "top") -> tuple[str, str]:
        """The answer in plain English, and what else there is to say of it."""
        if self.is_flat:
            return NO_LABEL[self.dimension] if self.none > FLAT else "no clear answer", ""
        likely = self.likely_labels(1 - 1e-9 if self.stated else 0.6)
        best, spread = self.best(rule), range_phrase(self.dimension, likely[0], likely[-1])
        answer = phrase(self.dimension, best)
        if self._is_any_working_day():
            answer, spread = "on a weekday", ""
        elif len(likely) == 1 or DIMENSIONS[self.dimension].shape == "nominal":
            spread = ""
        if self.stated and self.dimension == "frequency":  # "every 4 years" is not "about yearly"
            return f"“{self.stated}”", "as stated"
        if self.stated:
            return spread or answer, f"stated as “{self.stated}”"
        more = [f"{spread} ({self._share(likely)})"] if spread else []
        if self.rounded and best in ROUNDED_SPANS:
            more.insert(
                0, f"meaning {ROUNDED_SPANS[best]}{' apart' * (self.dimension == 'frequency')}"
            )
        return answer, "; ".join(more)

    def _share(self, labels: Sequence[str]) -> str:
        return percent(sum(map(self.as_dict().__getitem__, labels)))

    def _is_any_working_day(self) -> bool:
        if self.dimension != "day_of_week":
            return False
        working, weekend = np.split(self.probabilities, [len(WORKING_DAYS)])
        return bool(weekend.max() < working.min() and working.max() < 0.35)

"""A model's scores on labelled events, with the resamples that pair it with another's."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from tcsnb.data.labelled_events import NONE, LabelledEvent
from tcsnb.evaluation.bootstrap import resample
from tcsnb.evaluation.intrinsic import NORMALIZED, distance, measure
from tcsnb.temporal.distributions import Distribution

_CLEARLY_LESS = 0.25  # of a unit, between the expected units of a minimal pair
_FEWEST_TO_RANK = 10


class Outcome(NamedTuple):
    item: LabelledEvent
    predicted: Distribution
    other: Distribution | None  # for the item's `than`
    correct: bool

    @property
    def distance(self) -> float:
        return distance(self.item, self.predicted) if self.item.labels else np.nan


class Estimate(NamedTuple):
    value: float
    resampled: np.ndarray  # the same draws for every model


def judge(items: Sequence[LabelledEvent], predicted: Sequence[Distribution]) -> list[Outcome]:
    """`predicted` is for `with_others(items)`. Only a set that has `none` lets a model abstain."""
    others, may_abstain = iter(predicted[len(items) :]), any(i.value == NONE for i in items)
    outcomes = []
    for item, found in zip(items, predicted, strict=False):
        other = next(others) if item.than else None
        if other:
            correct = compares(item.value, found, other)
        else:
            said = found.answer() if may_abstain else found.best()
            correct = said in item.labels if item.labels else said is None
        outcomes.append(Outcome(item, found, other, correct))
    return outcomes


def with_others(items: Sequence[LabelledEvent]) -> list[LabelledEvent]:
    """All that a model is asked: the items, and then the events that some are compared with."""
    return [
        *items,
        *(LabelledEvent(item.than, item.dimension, NONE) for item in items if item.than),
    ]


def compares(relation: str, ours: Distribution, other: Distribution) -> bool:
    if relation == "less":
        return ours.mean_rank + _CLEARLY_LESS < other.mean_rank
    return ours.answer() == other.answer() or ours.wording()[0] == other.wording()[0]


def estimates(outcomes: Sequence[Outcome]) -> dict[str, Estimate]:
    """Of `normalized`, `accuracy` and `spearman`, those that the set's labels allow."""
    found = {}
    if labelled := [each for each in outcomes if each.item.labels]:
        distances = measure([each.item for each in labelled], [each.predicted for each in labelled])
        found[NORMALIZED] = Estimate(distances.means[NORMALIZED], distances.resampled)
    correct = np.array([each.correct for each in outcomes], float)
    found["accuracy"] = Estimate(correct.mean(), resample(np.mean, correct))
    durations = (each for each in outcomes if each.item.dimension == "duration")
    pairs = np.array(
        [(o.item.amount, o.predicted.mean_rank) for o in durations if o.item.amount is not None]
    )
    if len(pairs) >= _FEWEST_TO_RANK:
        found["spearman"] = Estimate(spearman(pairs), resample(spearman, pairs))
    return found


def spearman(pairs: np.ndarray) -> float:
    """Between the two columns; 0 if either is constant."""
    ranks = rankdata(pairs, axis=0)
    return float(np.corrcoef(ranks.T)[0, 1]) if np.ptp(ranks, axis=0).all() else 0.0

"""From an event's logits, and the times stated for it, to its six distributions."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import brentq

from tcsnb.mining.stated import StatedTime
from tcsnb.tagger.inputs import OUTPUTS
from tcsnb.tagger.network import SEASONS, SIZES
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.distributions import Distribution

_EDGES, _SEASONS = np.cumsum(SIZES)[:-1], SEASONS.numpy().astype(float)
# Soft targets spread a distribution, and a range of whole labels holds more than was asked for.
# With this, the 80% range holds the label of about 80% of the dev split's events.
_TEMPERATURE = 0.55
_STEEPNESS = 4  # of the turn from a distribution to a flat one, as "none" passes even odds
_LEAST_KEPT = 0.02  # of its shape, so that there is always a likeliest label


def as_distributions(
    values: np.ndarray, none: np.ndarray, stated: Mapping[str, StatedTime], text: str
) -> dict[str, Distribution]:
    """Where no label applies, the distribution is made close to flat, which all readers know."""
    found = {}
    for name, logits, odds in zip(OUTPUTS, np.split(values, _EDGES), [-np.inf, *none], strict=True):
        if time := stated.get(name):
            found[name] = _as_stated(time, logits, text)
            continue
        shape = _calibrated(name, logits).probabilities
        kept = max(_sigmoid(-_STEEPNESS * odds), _LEAST_KEPT)
        found[name] = Distribution(name, kept * shape + (1 - kept) / len(shape), "", _sigmoid(odds))
    return found | _month_and_season(found["month"])


def _calibrated(dimension: str, logits: np.ndarray) -> Distribution:
    """Units are narrowed around the same mean, which ranks events better than a narrowed one."""
    plain = Distribution.from_logits(dimension, logits)
    if DIMENSIONS[dimension].shape != "ordered":
        return plain

    def tilted(slope: float) -> Distribution:
        ramp = slope * np.arange(len(logits))
        return Distribution.from_logits(dimension, logits / _TEMPERATURE + ramp)

    steepest = 2 * np.ptp(logits) + 50  # puts all on an end label
    mean = np.clip(plain.mean_rank, 1e-9, len(logits) - 1 - 1e-9)
    return tilted(brentq(lambda slope: tilted(slope).mean_rank - mean, -steepest, steepest))


def _as_stated(time: StatedTime, logits: np.ndarray, text: str) -> Distribution:
    """The model only shares out what the words leave open, as among a season's months."""
    shape = Distribution.from_logits(time.dimension, logits).probabilities + 1 / len(logits)
    shape *= np.isin(DIMENSIONS[time.dimension].labels, time.labels)
    words = " ".join(text[time.start : time.end].split())
    return Distribution(time.dimension, shape / shape.sum(), words)


def _month_and_season(month: Distribution) -> dict[str, Distribution]:
    """The likeliest month is in the likeliest season, and both have an answer or neither has."""
    months = month.probabilities.copy()
    inside = _SEASONS[:, (months @ _SEASONS).argmax()] > 0
    if not inside[months.argmax()]:
        months[inside] *= 1.01 * months.max() / months[inside].max()
        months /= months.sum()
    if Distribution("season", months @ _SEASONS).is_flat:  # as when it is all over the year
        months = _LEAST_KEPT * months + (1 - _LEAST_KEPT) / len(months)
    return {
        "month": Distribution("month", months, month.stated, month.none),
        "season": Distribution("season", months @ _SEASONS, month.stated, month.none),
    }


def _sigmoid(logit: float) -> float:
    return float(1 + np.tanh(logit / 2)) / 2

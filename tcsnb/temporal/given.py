"""Distributions that come from outside: a user's function, or a file of predictions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tcsnb.errors import UserError, suggest
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.distributions import Distribution

_EXAMPLE = '{"duration": {"minutes": 0.8, "hours": 0.2}}'
_ROUNDING = 0.025


def read_distributions(given: Any) -> dict[str, Distribution]:
    """By dimension: a label, None, probabilities by label, or all of them in the labels' order."""
    if not isinstance(given, Mapping) or not given:
        raise UserError(f"expected a dictionary such as {_EXAMPLE}, found {given!r:.60}.")
    return {name: _distribution(name, value) for name, value in given.items()}


def flat(dimension: str, none: float = 0.0) -> Distribution:
    size = len(DIMENSIONS[dimension].labels)
    return Distribution(dimension, np.full(size, 1 / size), none=none)


def _distribution(name: str, value: Any) -> Distribution:
    if name not in DIMENSIONS:
        raise UserError(f"no dimension {name!r}.{suggest(str(name), DIMENSIONS)}")
    labels = DIMENSIONS[name].labels
    if value is None:
        return flat(name, none=1.0)
    if isinstance(value, str):
        value = {value: 1}
    if isinstance(value, Mapping):
        value = {str(label).lower(): probability for label, probability in value.items()}
        for label in value.keys() - {*labels}:
            raise UserError(f"{label!r} is no {name}.{suggest(label, labels)}")
        value = [value.get(label, 0) for label in labels]
    try:
        probabilities = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise UserError(f"{name} should hold probabilities, and has {value!r:.60}.") from None
    if probabilities.shape != (len(labels),):
        raise UserError(f"{name} has {len(labels)} labels, not the shape {probabilities.shape}.")
    if not (probabilities >= 0).all() or not abs(probabilities.sum() - 1) <= _ROUNDING:
        raise UserError(
            f"the probabilities of {name} must be 0 or more and add up to 1, not {value!r:.80}."
        )
    return Distribution(name, probabilities / probabilities.sum())

"""What a label asks of the tagger: a weight for each of a dimension's labels."""

import math
from collections.abc import Sequence

import numpy as np

from tcsnb.mining.stated import StatedTime
from tcsnb.tagger.examples import Gold
from tcsnb.temporal.amounts import filled_unit
from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS, WORKING_DAYS

_NEXT_LABEL = 0.5  # each label of a list weighs this much of the one before
_SPREAD = 1.0  # of an amount's natural logarithm
_SAME_AMOUNT = 1.5  # as a ratio: labellers round "three times a week" to two days
_EDGES = np.log([*UNIT_SECONDS.values()][1:])


def label_target(dimension: str, gold: Gold) -> np.ndarray:
    """All zeros for `none`.

    An amount gives half to its own unit, and spreads the rest as a log-normal. So 50 minutes lean
    towards hours and 2 minutes towards seconds, and the model can rank events of one unit.
    """
    labels = DIMENSIONS[dimension].labels
    target = np.zeros(len(labels))
    for place, label in reversed([*enumerate(gold.labels)]):
        target[labels.index(label)] = _NEXT_LABEL**place
    if set(WORKING_DAYS) <= set(gold.labels):
        target[: len(WORKING_DAYS)] = target[: len(WORKING_DAYS)].max()
    if gold.seconds:
        scores = (_EDGES - math.log(gold.seconds)) / _SPREAD
        target += np.diff([0, *((1 + math.erf(z / math.sqrt(2))) / 2 for z in scores), 1])
    return target / (target.sum() or 1)


def rating_target(ratings: Sequence[int]) -> np.ndarray:
    """UDS-Time's "instantaneous" counts as seconds, and its "forever" as centuries."""
    units = np.clip(np.array(ratings, dtype=int) - 1, 0, len(UNIT_SECONDS) - 1)
    return np.bincount(units, minlength=len(UNIT_SECONDS)) / max(len(ratings), 1)


def is_stated(time: StatedTime, gold: Gold) -> bool:
    """Whether the labeller took this phrase for the event's own, which they say by agreeing."""
    if gold.seconds:
        return abs(math.log(gold.seconds / time.seconds)) <= math.log(_SAME_AMOUNT)
    own = {*time.labels, filled_unit(time.seconds)} if time.seconds else time.labels
    return bool(gold.labels) and gold.labels[0] in own

"""How far a predicted label is from the gold one."""

import numpy as np

from tcsnb.temporal.dimensions import Dimension


def distance_matrix(dimension: Dimension, *, one_way: bool = False) -> np.ndarray:
    """Steps between labels, indexed [gold, predicted]. Distinct nominal labels are 1 apart.

    `one_way` is the authors' script, where a ring wraps only if gold comes after the prediction:
    gold December is 1 from January, but gold January is 11 from December.
    """
    size = len(dimension.labels)
    gold, predicted = np.indices((size, size))
    steps = np.abs(gold - predicted)
    if dimension.shape == "ordered":
        return steps
    if dimension.shape == "nominal":
        return np.minimum(steps, 1)
    around = np.minimum(steps, size - steps)
    return np.where(gold > predicted, around, steps) if one_way else around

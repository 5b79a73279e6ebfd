"""What the loop trains: a model, its examples and their loss."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from torch import nn


class Objective(nn.Module):
    """`forward` takes what `collate` made, and returns that part's share of the batch's loss."""

    size: int  # examples in an epoch

    def draw(self, indices: np.ndarray, random: np.random.Generator) -> Sequence[Any]:
        """A batch's examples. Whatever is random comes from `random`."""
        return indices.tolist()

    def collate(self, part: Sequence[Any], whole: Sequence[Any]) -> Any:
        """Some of the drawn examples, as a named tuple of tensors on the host."""
        raise NotImplementedError

    def fewest_parts(self, whole: Sequence[Any]) -> int:
        """On a device whose `Hardware.capacity` is 1."""
        return 1

    def batch(self, indices: np.ndarray, random: np.random.Generator) -> Any:
        whole = self.draw(indices, random)
        return self.collate(whole, whole)

    def parts(
        self, indices: np.ndarray, random: np.random.Generator, count: int = 1, capacity: int = 1
    ) -> list[Any]:
        """The same batch in `count` parts, whose losses add up to its own."""
        whole = self.draw(indices, random)
        count = min(len(whole), max(count, math.ceil(self.fewest_parts(whole) / capacity)))
        edges = (len(whole) * number // count for number in range(count + 1))
        return [self.collate(whole[start:stop], whole) for start, stop in pairwise(edges)]

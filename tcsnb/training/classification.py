"""The objective of fine-tuning: one class for each example."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.heads import class_logits
from tcsnb.training.loop import Objective


class LabelledBatch(NamedTuple):
    inputs: PackedBatch
    labels: Tensor  # (examples,)


class Classification(Objective):
    def __init__(self, model: Any, examples: Sequence[Tokens], labels: Sequence[int]) -> None:
        super().__init__()
        self.model = model
        self.size = len(examples)
        self._examples = examples
        self._labels = np.array(labels, dtype=np.int64)

    def batch(self, indices: np.ndarray, random: np.random.Generator) -> LabelledBatch:
        inputs = pack([self._examples[index] for index in indices])
        return LabelledBatch(inputs, torch.from_numpy(self._labels[indices]))

    def forward(self, batch: LabelledBatch) -> Tensor:
        return functional.cross_entropy(
            class_logits(self.model, batch.inputs).float(), batch.labels
        )

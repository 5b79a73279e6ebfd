"""The objective of fine-tuning: one class, or one of its options, for each example."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.heads import class_logits
from tcsnb.training.loop import Objective

_PART_TOKENS = 4096  # as many as 32 rows of 128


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


class ChoiceBatch(NamedTuple):
    inputs: PackedBatch  # each question's options in turn
    labels: Tensor  # (questions,)
    share: Tensor  # (): of the whole batch's questions


class MultipleChoice(Objective):
    """The model gives each option one score, and a softmax sets them against each other."""

    def __init__(self, model: Any, options: Sequence[Tokens], labels: Sequence[int]) -> None:
        super().__init__()
        self.model = model
        self.size = len(labels)
        width = len(options) // len(labels)
        self._questions = [options[at : at + width] for at in range(0, len(options), width)]
        self._labels = np.array(labels, dtype=np.int64)

    def batch(self, indices: np.ndarray, random: np.random.Generator) -> list[tuple]:
        """In parts: CosmosQA's 32 questions have ten times the tokens of MC-TACO's 32 rows."""
        tokens = sum(len(option.ids) for index in indices for option in self._questions[index])
        return [
            ChoiceBatch(
                pack([option for index in part for option in self._questions[index]]),
                torch.from_numpy(self._labels[part]),
                torch.tensor(len(part) / len(indices)),
            )
            for part in np.array_split(indices, min(len(indices), math.ceil(tokens / _PART_TOKENS)))
        ]

    def forward(self, batch: ChoiceBatch) -> Tensor:
        scores = class_logits(self.model, batch.inputs).float().view(len(batch.labels), -1)
        return functional.cross_entropy(scores, batch.labels) * batch.share

"""The objective of fine-tuning: one class, or one of its options, for each example."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.heads import class_logits
from tcsnb.training.objective import Objective

_PART_TOKENS = 4096  # as many as 32 rows of 128


class LabelledBatch(NamedTuple):
    inputs: PackedBatch  # each example's sequences in turn
    labels: Tensor  # (examples,)
    share: Tensor  # (): of the whole batch's examples


class Classification(Objective):
    """An example is one sequence or, in multiple choice, a sequence with one score an option."""

    def __init__(self, model: Any, sequences: Sequence[Tokens], labels: Sequence[int]) -> None:
        super().__init__()
        self.model = model
        self.size = len(labels)
        width = len(sequences) // len(labels)
        self._examples = [sequences[at : at + width] for at in range(0, len(sequences), width)]
        self._labels = list(map(int, labels))

    def collate(self, part: Sequence[int], whole: Sequence[int]) -> LabelledBatch:
        return LabelledBatch(
            pack([tokens for index in part for tokens in self._examples[index]]),
            torch.tensor([self._labels[index] for index in part]),
            torch.tensor(len(part) / len(whole)),
        )

    def forward(self, batch: LabelledBatch) -> Tensor:
        scores = class_logits(self.model, batch.inputs).float().view(len(batch.labels), -1)
        return functional.cross_entropy(scores, batch.labels) * batch.share

    def fewest_parts(self, whole: Sequence[int]) -> int:
        """CosmosQA's 32 questions have ten times the tokens of MC-TACO's 32 rows."""
        if len(self._examples[0]) == 1:
            return 1
        tokens = sum(len(option.ids) for index in whole for option in self._examples[index])
        return math.ceil(tokens / _PART_TOKENS)

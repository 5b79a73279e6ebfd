"""Recovering hidden tokens, where a target may be spread over several right answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.encoder import read_states
from tcsnb.models.heads import word_logits
from tcsnb.training.objective import Objective

FIRST_WORD = 1000  # in BERT's vocabulary, the ids below are special or unused


class Target(NamedTuple):
    ids: Sequence[int]
    weights: Sequence[float]
    is_value: bool = False


class Masked(NamedTuple):
    tokens: Tokens  # read at the targets' positions
    targets: list[Target]
    weight: float = 1.0


class RecoveryBatch(NamedTuple):
    inputs: PackedBatch
    ids: Tensor  # (read, most answers)
    weights: Tensor  # the same, scaled so that the loss is a plain sum


class Recovery(Objective):
    """The values' loss is averaged over the batch and the words' over the words, and then added."""

    def __init__(self, model: Any, size: int, frozen_layers: int) -> None:
        super().__init__()
        self.model, self.size, self._frozen_layers = model, size, frozen_layers

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        raise NotImplementedError

    def draw(self, indices: np.ndarray, random: np.random.Generator) -> list[Masked]:
        return [self.mask(index, random) for index in indices]

    def collate(self, part: Sequence[Masked], whole: Sequence[Masked]) -> RecoveryBatch:
        targets = [(target, example.weight) for example in part for target in example.targets]
        words = sum(not target.is_value for example in whole for target in example.targets)
        shape = (len(targets), max(len(target.ids) for target, _ in targets))
        ids, weights = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for row, (target, weight) in enumerate(targets):
            share = weight / (len(whole) if target.is_value else words)
            ids[row, : len(target.ids)] = target.ids
            weights[row, : len(target.ids)] = np.multiply(target.weights, share)
        inputs = pack([example.tokens for example in part])
        return RecoveryBatch(inputs, torch.from_numpy(ids), torch.from_numpy(weights))

    def forward(self, batch: RecoveryBatch) -> Tensor:
        states = read_states(self.model.bert, batch.inputs, self._frozen_layers)
        log_probabilities = word_logits(self.model, states).float().log_softmax(-1)
        return -(batch.weights * log_probabilities.gather(1, batch.ids)).sum()


def corrupt(token: int, mask: int, others: Sequence[int], random: np.random.Generator) -> int:
    """BERT's rule: 80% the mask, 10% one of `others`, 10% unchanged."""
    draw = random.random()
    if draw < 0.8:
        return mask
    return others[int(random.integers(len(others)))] if draw < 0.9 else token


def choose_some(positions: Sequence[int], rate: float, random: np.random.Generator) -> list[int]:
    """Each position with probability `rate`, and at least one."""
    chosen = [position for position in positions if random.random() < rate]
    return chosen or [positions[int(random.integers(len(positions)))]]

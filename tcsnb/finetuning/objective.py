"""The objective of fine-tuning: one class, or one of its options, for each example."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.errors import UserError
from tcsnb.finetuning.model import Classifier
from tcsnb.models.backbones import backbone_of, freeze
from tcsnb.models.batch import Grid, PackedBatch, Tokens, pack
from tcsnb.models.encoder import PackedPass
from tcsnb.models.heads import class_logits
from tcsnb.tasks.definitions import Examples
from tcsnb.training.objective import Objective

_PART_TOKENS = 4096  # as many as 32 rows of 128


class LabelledBatch(NamedTuple):
    inputs: PackedBatch  # each example's sequences in turn
    labels: Tensor  # (examples,)
    share: Tensor  # (): of the whole batch's examples


class Classification(Objective):
    """A row is one sequence or, in multiple choice, a sequence with one score an option.

    An example is a row, or all the rows that share a prefix.
    """

    def __init__(self, model: Any, sequences: Sequence[Tokens], labels: Sequence[int]) -> None:
        super().__init__()
        self.model = model
        width = len(sequences) // len(labels)
        self._rows = [sequences[at : at + width] for at in range(0, len(sequences), width)]
        self._labels = list(map(int, labels))
        examples: dict[Hashable, list[int]] = {}
        for index, (first, *_) in enumerate(self._rows):
            examples.setdefault(first.prefix or index, []).append(index)
        self._examples, self.size = list(examples.values()), len(examples)

    def draw(self, indices: np.ndarray, random: np.random.Generator) -> list[int]:
        return [row for index in indices for row in self._examples[index]]

    def collate(self, part: Sequence[int], whole: Sequence[int]) -> LabelledBatch:
        return LabelledBatch(
            pack([tokens for index in part for tokens in self._rows[index]]),
            torch.tensor([self._labels[index] for index in part]),
            torch.tensor(len(part) / len(whole)),
        )

    def forward(self, batch: LabelledBatch) -> Tensor:
        scores = class_logits(self.model, batch.inputs).float().view(len(batch.labels), -1)
        return functional.cross_entropy(scores, batch.labels) * batch.share

    def fewest_parts(self, whole: Sequence[int]) -> int:
        """CosmosQA's 32 questions have ten times the tokens of MC-TACO's 32 rows."""
        if len(self._rows[0]) == 1:
            return 1
        tokens = sum(len(option.ids) for index in whole for option in self._rows[index])
        return math.ceil(tokens / _PART_TOKENS)


class Adversarial(Classification):
    """The noise is aimed at the label, as in ALICE, and both outputs must agree, as in SMART.

    It goes in above the frozen layers, so those run once. With a `noise` of 0.01, its norm is 1%
    of the norm of the states that it is added to.
    """

    def __init__(
        self,
        model: Any,
        sequences: Sequence[Tokens],
        labels: Sequence[int],
        noise: float,
        frozen_layers: int,
    ) -> None:
        if (backbone := backbone_of(model.config)) is None:
            raise UserError(
                f"adversarial_noise needs BERT, RoBERTa or DeBERTa-v3, and this model is a "
                f"{model.config.model_type}. Set it to 0."
            )
        super().__init__(model, sequences, labels)
        self._noise, self._frozen_layers, self._classify = noise, frozen_layers, backbone.classify

    def forward(self, batch: LabelledBatch) -> Tensor:
        packed = PackedPass(self.model.base_model, batch.inputs, self._frozen_layers)

        def logits_of(states: Tensor) -> Tensor:
            logits = self._classify(self.model, packed.upper(states)[:, None])
            return logits.float().view(len(batch.labels), -1)

        states = packed.lower().requires_grad_()
        clean = logits_of(states)
        (gradient,) = torch.autograd.grad(
            _margin_loss(clean, batch.labels), states, retain_graph=True
        )
        noisy = logits_of(
            states + self._noise * rescale_to(gradient, states.detach(), batch.inputs.grid)
        )

        both = torch.cat([clean, noisy])
        loss = functional.cross_entropy(both, batch.labels.repeat(2))
        return (loss + _symmetric_kl(clean, noisy)) * batch.share


def rescale_to(direction: Tensor, states: Tensor, grid: Grid) -> Tensor:
    """`direction`, scaled in each sequence to the norm of that sequence's states."""

    def lengths(rows: Tensor) -> Tensor:
        return (rows.float().norm(dim=1)[grid.rows] * grid.filled).norm(dim=1)

    scales = lengths(states) / lengths(direction).clamp(min=1e-20)
    return direction * scales[grid.cells // grid.rows.shape[1], None]


def _margin_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """The log-odds against the labels. It rises where the loss does, but never flattens out."""
    wrong = logits.scatter(1, labels[:, None], -torch.inf).logsumexp(1)
    return (wrong - logits.gather(1, labels[:, None])[:, 0]).sum()


def _symmetric_kl(one: Tensor, other: Tensor) -> Tensor:
    """The Kullback-Leibler divergence in both directions, an example."""
    return ((one.softmax(1) - other.softmax(1)) * (one - other)).sum(1).mean()


def make_objective(
    classifier: Classifier, examples: Examples, frozen_layers: int = 0, noise: float = 0.0
) -> Objective:
    freeze(classifier.model, frozen_layers)
    given = classifier.model, classifier.tokenize(examples.rows), examples.labels
    return Adversarial(*given, noise, frozen_layers) if noise else Classification(*given)

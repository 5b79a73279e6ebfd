"""Fine-tuning that must also hold under the small change to its input that hurts it most."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.errors import UserError
from tcsnb.models.batch import Grid, Tokens
from tcsnb.models.encoder import PackedPass, is_packable
from tcsnb.models.heads import logits_of_states
from tcsnb.training.classification import Classification, LabelledBatch


class Adversarial(Classification):
    """The noise is aimed at the label, as in ALICE, and the two verdicts must agree, as in SMART.

    It goes in above the frozen layers, so those run once. `noise` is its length, as a share of
    the length of the states that it is added to.
    """

    def __init__(
        self,
        model: Any,
        sequences: Sequence[Tokens],
        labels: Sequence[int],
        noise: float,
        frozen_layers: int,
    ) -> None:
        if not is_packable(model.config):
            raise UserError(
                f"adversarial_noise needs BERT, RoBERTa or DeBERTa-v3, and this model is a "
                f"{model.config.model_type}. Set it to 0."
            )
        super().__init__(model, sequences, labels)
        self._noise, self._frozen_layers = noise, frozen_layers

    def forward(self, batch: LabelledBatch) -> Tensor:
        packed = PackedPass(self.model.base_model, batch.inputs, self._frozen_layers)

        def judge(states: Tensor) -> Tensor:
            logits = logits_of_states(self.model, packed.upper(states))
            return logits.float().view(len(batch.labels), -1)

        states = packed.lower().requires_grad_()
        clean = judge(states)
        (uphill,) = torch.autograd.grad(_rivalry(clean, batch.labels), states, retain_graph=True)
        noisy = judge(states + self._noise * as_long_as(uphill, states.detach(), batch.inputs.grid))

        both = torch.cat([clean, noisy])
        loss = functional.cross_entropy(both, batch.labels.repeat(2))
        return (loss + _disagreement(clean, noisy)) * batch.share


def as_long_as(direction: Tensor, states: Tensor, grid: Grid) -> Tensor:
    """`direction`, scaled in each sequence to the Euclidean length of that sequence's states."""

    def lengths(rows: Tensor) -> Tensor:
        return (rows.float().norm(dim=1)[grid.rows] * grid.filled).norm(dim=1)

    scales = lengths(states) / lengths(direction).clamp(min=1e-20)
    return direction * scales[grid.cells // grid.rows.shape[1], None]


def _rivalry(logits: Tensor, labels: Tensor) -> Tensor:
    """The log-odds against the labels. It rises where the loss does, but never flattens out."""
    wrong = logits.scatter(1, labels[:, None], -torch.inf).logsumexp(1)
    return (wrong - logits.gather(1, labels[:, None])[:, 0]).sum()


def _disagreement(one: Tensor, other: Tensor) -> Tensor:
    """The Kullback-Leibler divergence in both directions, an example."""
    return ((one.softmax(1) - other.softmax(1)) * (one - other)).sum(1).mean()

"""BERT's pretraining loss, on examples that are masked already."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.masked_lm import pretraining_logits
from tcsnb.training.loop import Objective

FOLLOWS, STRANGER = 0, 1  # as BERT's next-sentence head has them


class Masked(NamedTuple):
    tokens: Tokens  # read at the first token, and then at each masked one
    targets: list[int]  # the masked tokens as they were
    relation: int | None  # FOLLOWS or STRANGER; None if that is not asked


class TaptBatch(NamedTuple):
    inputs: PackedBatch
    words: Tensor  # (masked tokens,): their places in `inputs.read`
    targets: Tensor  # (masked tokens,)
    firsts: Tensor  # (pairs to judge,): their first tokens' places in `inputs.read`
    relations: Tensor  # (pairs to judge,)


class PretrainingLoss(Objective):
    """The mean loss of the masked tokens plus that of the pairs, as in stock BERT."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, batch: TaptBatch) -> Tensor:
        words, relations = pretraining_logits(self.model, batch.inputs, batch.words, batch.firsts)
        loss = _mean_loss(words, batch.targets)
        return loss if relations is None else loss + _mean_loss(relations, batch.relations)


def collate(examples: Sequence[Masked]) -> TaptBatch:
    words: list[int] = []
    firsts, relations = [], []
    start = 0
    for tokens, _, relation in examples:
        words += range(start + 1, start + len(tokens.read))
        if relation is not None:
            firsts.append(start)
            relations.append(relation)
        start += len(tokens.read)
    targets = [target for example in examples for target in example.targets]
    return TaptBatch(
        pack([example.tokens for example in examples]),
        *(
            torch.tensor(values, dtype=torch.int64)
            for values in (words, targets, firsts, relations)
        ),
    )


def _mean_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Nothing to predict costs nothing, where a plain mean would be NaN."""
    return functional.cross_entropy(logits.float(), targets, reduction="sum") / max(1, len(targets))

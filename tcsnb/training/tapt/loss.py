"""BERT's pretraining loss, on examples that are masked already."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.masked_lm import pretraining_logits
from tcsnb.training.objective import Objective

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
    counts: Tensor  # (2,): the masked tokens and the pairs to judge in the whole batch


class PretrainingLoss(Objective):
    """The mean loss of the masked tokens plus that of the pairs, as in stock BERT."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def collate(self, part: Sequence[Masked], whole: Sequence[Masked]) -> TaptBatch:
        return collate(part, whole)

    def forward(self, batch: TaptBatch) -> Tensor:
        words, relations = pretraining_logits(self.model, batch.inputs, batch.words, batch.firsts)
        loss = _sum_of_losses(words, batch.targets) / batch.counts[0]
        if relations is not None:
            loss = loss + _sum_of_losses(relations, batch.relations) / batch.counts[1]
        return loss


def collate(examples: Sequence[Masked], whole: Sequence[Masked] = ()) -> TaptBatch:
    """`whole` is the batch of which these are a part, if they are not all of it."""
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
    counts = [
        sum(len(example.targets) for example in whole or examples),
        sum(example.relation is not None for example in whole or examples),
    ]
    counts = [max(1, count) for count in counts]  # nothing to predict costs nothing, and not NaN
    lists = (words, targets, firsts, relations, counts)
    return TaptBatch(
        pack([example.tokens for example in examples]),
        *(torch.tensor(values, dtype=torch.int64) for values in lists),
    )


def _sum_of_losses(logits: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(logits.float(), targets, reduction="sum")

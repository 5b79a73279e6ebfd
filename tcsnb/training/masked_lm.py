"""The masked-word loss of TAPT and TacoLM. A target may be spread over several right answers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.backbones import backbone_of
from tcsnb.models.batch import PackedBatch, Tokens, pack
from tcsnb.models.encoder import padded_inputs, read_states
from tcsnb.models.heads import word_logits
from tcsnb.training.objective import Objective

IS_NEXT, NOT_NEXT = 0, 1  # as BERT's next-sentence head has them


class Target(NamedTuple):
    ids: Sequence[int]
    weights: Sequence[float] = (1,)
    is_value: bool = False


class Masked(NamedTuple):
    tokens: Tokens  # read at the targets' positions, and for a relation first at 0
    targets: list[Target]
    relation: int | None = None  # IS_NEXT or NOT_NEXT, if that is asked
    weight: float = 1.0


class MaskedBatch(NamedTuple):
    inputs: PackedBatch
    words: Tensor  # (targets,): their places in `inputs.read`
    ids: Tensor  # (targets, most answers)
    weights: Tensor  # the same, scaled so that the loss is a plain sum
    firsts: Tensor  # (relations,): their first tokens' places in `inputs.read`
    relations: Tensor  # (relations,)
    relation_share: Tensor  # (): of one, among those of the whole batch


class MaskedLMObjective(Objective):
    """The sum of three means: over masked words, values (by example), and next sentences."""

    def __init__(self, model: Any, size: int = 0, frozen_layers: int = 0) -> None:
        super().__init__()
        self.model, self.size, self._frozen_layers = model, size, frozen_layers

    def mask(self, index: int, random: np.random.Generator) -> Masked:
        raise NotImplementedError

    def draw(self, indices: np.ndarray, random: np.random.Generator) -> list[Masked]:
        return [self.mask(index, random) for index in indices]

    def collate(self, part: Sequence[Masked], whole: Sequence[Masked]) -> MaskedBatch:
        targets = [(target, example.weight) for example in part for target in example.targets]
        word_count = sum(not target.is_value for example in whole for target in example.targets)
        shape = (len(targets), max((len(target.ids) for target, _ in targets), default=1))
        ids, weights = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for row, (target, weight) in enumerate(targets):
            share = weight / (len(whole) if target.is_value else word_count)
            ids[row, : len(target.ids)] = target.ids
            weights[row, : len(target.ids)] = np.multiply(target.weights, share)
        ends = np.cumsum([len(example.tokens.read) for example in part]).tolist()
        placed = [*zip(part, ends, strict=True)]
        words = [at for example, end in placed for at in range(end - len(example.targets), end)]
        asked = [
            (end - len(e.tokens.read), e.relation) for e, end in placed if e.relation is not None
        ]
        firsts, relations = torch.tensor(asked, dtype=torch.int64).view(-1, 2).T.contiguous()
        return MaskedBatch(
            pack([example.tokens for example in part]),
            torch.tensor(words, dtype=torch.int64),
            torch.from_numpy(ids),
            torch.from_numpy(weights),
            firsts,
            relations,
            torch.tensor(1 / max(1, sum(example.relation is not None for example in whole))),
        )

    def forward(self, batch: MaskedBatch) -> Tensor:
        model, inputs, backbone = self.model, batch.inputs, backbone_of(self.model.config)
        if backbone:
            states = read_states(model.base_model, inputs, self._frozen_layers)
            logits = word_logits(model, states.index_select(0, batch.words))
        else:
            everywhere = model(**padded_inputs(model.config, inputs))[0]
            logits = everywhere.flatten(0, 1)[inputs.grid.cells[inputs.read[batch.words]]]
        loss = -(batch.weights * logits.float().log_softmax(-1).gather(1, batch.ids)).sum()
        # Also for a part with no relation, so that every process has the same gradients to add.
        if backbone and hasattr(getattr(model, "cls", None), "seq_relationship"):
            pooled = model.base_model.pooler(states.index_select(0, batch.firsts)[:, None])
            logits = model.cls.seq_relationship(pooled).float()
            losses = functional.cross_entropy(logits, batch.relations, reduction="sum")
            loss = loss + batch.relation_share * losses
        return loss

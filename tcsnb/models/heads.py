"""Stock output heads, applied only to the states that are read."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from tcsnb.models.backbones import BACKBONES, backbone_of
from tcsnb.models.batch import PackedBatch
from tcsnb.models.encoder import padded_inputs, read_states


def class_logits(model: Any, batch: PackedBatch) -> Tensor:
    """(examples, classes) from a stock sequence classifier. Each example reads its first token."""
    if backbone := backbone_of(model.config):
        return backbone.classify(model, read_states(model.base_model, batch)[:, None])
    return model(**padded_inputs(model.config, batch)).logits


def word_logits(model: Any, states: Tensor, tokens: Sequence[int] | None = None) -> Tensor:
    """(rows, vocabulary) from the masked-word head, or (rows, tokens) in float32."""
    # Not the head's own decoder: where tokens are trainable, peft's stand-in drops the bias.
    transform, weight, bias = BACKBONES[model.config.model_type].word_head(model)
    states = transform(states)
    if tokens is None:
        return functional.linear(states, weight, bias)
    with torch.autocast(states.device.type, enabled=False):  # bf16 would tie close labels
        return functional.linear(states.float(), weight[[*tokens]], bias[[*tokens]])

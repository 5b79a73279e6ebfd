"""Keeping an encoder's lowest layers as they are, which saves their backward pass."""

from typing import Any

from torch import nn

from tcsnb.errors import UserError


def freeze(model: Any, count: int) -> None:
    """Freeze the lowest `count` layers, and with them the embeddings below."""
    if count == 0:
        return
    encoder, depth = model.base_model, model.config.num_hidden_layers
    if count >= depth:
        raise UserError(f"frozen_layers must be below {depth}.")
    lists = (part for part in encoder.modules() if isinstance(part, nn.ModuleList))
    layers = next((found for found in lists if len(found) == depth), None)
    if layers is None:
        raise UserError("This model's layers share their weights. Set frozen_layers to 0.")
    frozen = [encoder.embeddings, layers[:count]]
    if model.config.model_type == "deberta-v2":  # every layer reads its embeddings of distance
        frozen += [part for part in encoder.encoder.children() if part is not layers]
    for part in frozen:
        part.requires_grad_(False)

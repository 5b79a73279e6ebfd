"""The tuned forward pass: stock BERT and RoBERTa modules, run on packed tokens."""

from typing import Any

import torch
from torch import Tensor

from tcsnb.models.attention import HeadLayout, attend
from tcsnb.models.batch import PackedBatch
from tcsnb.models.dropout import dropout

ROBERTA_FAMILY = ("roberta", "xlm-roberta", "camembert")


def is_packable(config: Any) -> bool:
    return config.model_type in ("bert", *ROBERTA_FAMILY) and not config.is_decoder


def read_states(encoder: Any, batch: PackedBatch, frozen_layers: int = 0) -> Tensor:
    """The final states at `batch.read`, as (read, hidden). `encoder` is a stock base model.

    On the packed path, no gradient goes back into the lowest `frozen_layers` or below them.
    """
    config = encoder.config
    if not is_packable(config):
        padded = encoder(**padded_inputs(config, batch)).last_hidden_state
        return padded.flatten(0, 1)[batch.grid.cells[batch.read]]

    first_position = config.pad_token_id + 1 if config.model_type in ROBERTA_FAMILY else 0
    hidden = encoder.embeddings(
        input_ids=batch.ids[None],
        token_type_ids=batch.segments[None],
        position_ids=batch.positions[None] + first_position,
    ).squeeze(0)
    everywhere = HeadLayout(batch.grid, config.num_attention_heads)
    where_read = HeadLayout(batch.read_grid, config.num_attention_heads)
    *lower, last = encoder.encoder.layer
    with torch.no_grad():
        for layer in lower[:frozen_layers]:
            hidden = _run_layer(layer, hidden, everywhere, hidden, everywhere)
    for layer in lower[frozen_layers:]:
        hidden = _run_layer(layer, hidden, everywhere, hidden, everywhere)
    return _run_layer(last, hidden.index_select(0, batch.read), where_read, hidden, everywhere)


def padded_inputs(config: Any, batch: PackedBatch) -> dict[str, Tensor]:
    """The batch as any stock model takes it."""
    rows, filled, _ = batch.grid
    inputs = {
        "input_ids": batch.ids[rows].masked_fill(~filled, config.pad_token_id or 0),
        "attention_mask": filled.long(),
    }
    if getattr(config, "type_vocab_size", 0) > 1:
        inputs["token_type_ids"] = batch.segments[rows]
    return inputs


def _run_layer(
    layer: Any, wanted: Tensor, wanted_layout: HeadLayout, hidden: Tensor, layout: HeadLayout
) -> Tensor:
    """One layer's output for the `wanted` rows, each attending to its own example in `hidden`."""
    attention = layer.attention.self
    shared = _in_compute_precision(hidden)
    context = attend(
        wanted_layout.spread(attention.query(shared if wanted is hidden else wanted)),
        layout.spread(attention.key(shared)),
        layout.spread(attention.value(shared)),
        layout.filled,
        attention.dropout,
    )
    attended = _add_and_norm(layer.attention.output, wanted_layout.collect(context), wanted)
    return _add_and_norm(layer.output, layer.intermediate(attended), attended)


def _add_and_norm(block: Any, values: Tensor, residual: Tensor) -> Tensor:
    return block.LayerNorm(residual + dropout(block.dropout, block.dense(values)))


def _in_compute_precision(hidden: Tensor) -> Tensor:
    """Cast once what autocast would cast three times, for the query, the key and the value."""
    kind = hidden.device.type
    if torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind):
        return hidden.to(torch.get_autocast_dtype(kind))
    return hidden

"""The tuned forward pass: the stock weights of a backbone, run on packed tokens."""

from typing import Any

import torch
from torch import Tensor

from tcsnb.models.attention import HeadLayout, attend
from tcsnb.models.backbones import BACKBONES, backbone_of
from tcsnb.models.batch import PackedBatch
from tcsnb.models.dropout import dropout


def read_states(encoder: Any, batch: PackedBatch, frozen_layers: int = 0) -> Tensor:
    """The final states at `batch.read`, as (read, hidden). `encoder` is a stock base model.

    On the packed path, no gradient goes back into the lowest `frozen_layers` or below them.
    """
    if not backbone_of(encoder.config):
        padded = encoder(**padded_inputs(encoder.config, batch)).last_hidden_state
        return padded.flatten(0, 1)[batch.grid.cells[batch.read]]
    packed = PackedPass(encoder, batch, frozen_layers)
    return packed.upper(packed.lower())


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


class PackedPass:
    """A batch's way through the encoder, in two halves that meet above the frozen layers."""

    def __init__(self, encoder: Any, batch: PackedBatch, frozen_layers: int) -> None:
        self._encoder, self._batch, self._frozen_layers = encoder, batch, frozen_layers
        self._everywhere = HeadLayout(batch.grid, encoder.config.num_attention_heads, batch.shared)
        self._backbone = BACKBONES[encoder.config.model_type]
        distances = self._backbone.distances
        self._distances = distances(encoder, batch.grid.rows.shape[1]) if distances else None

    def lower(self) -> Tensor:
        """(tokens, hidden): what the first layer that learns is given."""
        config, batch = self._encoder.config, self._batch
        first_position = config.pad_token_id + 1 if self._backbone.positions_follow_padding else 0
        hidden = self._encoder.embeddings(
            input_ids=batch.ids[None],
            token_type_ids=batch.segments[None],
            position_ids=batch.positions[None] + first_position,
        ).squeeze(0)
        with torch.no_grad():
            for layer in self._encoder.encoder.layer[: self._frozen_layers]:
                hidden = self._run_layer(layer, hidden, self._everywhere, hidden)
        return hidden

    def upper(self, hidden: Tensor) -> Tensor:
        """(read, hidden): the final states that follow from those."""
        *layers, last = self._encoder.encoder.layer[self._frozen_layers :]
        for layer in layers:
            hidden = self._run_layer(layer, hidden, self._everywhere, hidden)
        read = self._batch.read
        if self._distances is not None:  # its scores go by place, so every row has to ask
            return self._run_layer(last, hidden, self._everywhere, hidden).index_select(0, read)
        where_read = HeadLayout(self._batch.read_grid, self._encoder.config.num_attention_heads)
        return self._run_layer(last, hidden.index_select(0, read), where_read, hidden)

    def _run_layer(
        self, layer: Any, wanted: Tensor, wanted_layout: HeadLayout, hidden: Tensor
    ) -> Tensor:
        """A layer's output for the `wanted` rows, each attending to its own example in `hidden`."""
        layout, shared = self._everywhere, _in_compute_precision(hidden)
        attention, project, after = self._backbone.attention(layer.attention)
        if self._backbone.attend:
            context = self._backbone.attend(attention, shared, layout, self._distances)
        else:
            context = attend(
                wanted_layout.spread(attention.query(shared if wanted is hidden else wanted)),
                layout.spread(attention.key(shared)),
                layout.spread(attention.value(shared)),
                layout.visible if wanted is hidden else layout.filled,  # no prefix is read
                attention.dropout,
            )
        attended = _add_and_norm(after, project(wanted_layout.collect(context)), wanted)
        return _add_and_norm(
            layer.output, layer.output.dense(layer.intermediate(attended)), attended
        )


def _add_and_norm(block: Any, values: Tensor, residual: Tensor) -> Tensor:
    return block.LayerNorm(residual + dropout(block.dropout, values))


def _in_compute_precision(hidden: Tensor) -> Tensor:
    """Cast once what autocast would cast three times, for the query, the key and the value."""
    kind = hidden.device.type
    if torch.amp.is_autocast_available(kind) and torch.is_autocast_enabled(kind):
        return hidden.to(torch.get_autocast_dtype(kind))
    return hidden

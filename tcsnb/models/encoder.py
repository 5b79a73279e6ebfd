"""The tuned forward pass: stock BERT, RoBERTa, DeBERTa-v3 and MPNet, run on packed tokens."""

from typing import Any

import torch
from torch import Tensor

from tcsnb.models.attention import HeadLayout, attend
from tcsnb.models.batch import PackedBatch
from tcsnb.models.deberta import attend_by_distance, distance_embeddings, is_deberta_v3
from tcsnb.models.dropout import dropout
from tcsnb.models.mpnet import attend_with_bias, distance_bias

# In their heads, and in counting positions from past the padding's.
LIKE_ROBERTA = ("roberta", "xlm-roberta", "camembert", "mpnet")


def is_packable(config: Any) -> bool:
    like_bert = config.model_type in ("bert", *LIKE_ROBERTA) and not getattr(
        config, "is_decoder", False
    )
    return like_bert or is_deberta_v3(config)


def read_states(encoder: Any, batch: PackedBatch, frozen_layers: int = 0) -> Tensor:
    """The final states at `batch.read`, as (read, hidden). `encoder` is a stock base model.

    On the packed path, no gradient goes back into the lowest `frozen_layers` or below them.
    """
    if not is_packable(encoder.config):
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
        self._everywhere = HeadLayout(batch.grid, encoder.config.num_attention_heads)
        self._is_mpnet, self._distances = encoder.config.model_type == "mpnet", None
        if is_deberta_v3(encoder.config):
            self._distances = distance_embeddings(encoder, batch.grid.rows.shape[1])
        elif self._is_mpnet:
            self._distances = distance_bias(encoder, batch.grid.rows.shape[1])

    def lower(self) -> Tensor:
        """(tokens, hidden): what the first layer that learns is given."""
        config, batch = self._encoder.config, self._batch
        first_position = config.pad_token_id + 1 if config.model_type in LIKE_ROBERTA else 0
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
        block, layout, shared = layer.attention, self._everywhere, _in_compute_precision(hidden)
        if self._is_mpnet:
            attention, project, after = block.attn, block.attn.o, block
        else:
            attention, project, after = block.self, block.output.dense, block.output
        if self._distances is not None:
            by_distance = attend_with_bias if self._is_mpnet else attend_by_distance
            context = by_distance(attention, shared, layout, self._distances)
        else:
            context = attend(
                wanted_layout.spread(attention.query(shared if wanted is hidden else wanted)),
                layout.spread(attention.key(shared)),
                layout.spread(attention.value(shared)),
                layout.filled,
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

"""Attention that also goes by two tokens' distance, on a packed batch: DeBERTa-v3's and MPNet's."""

from typing import Any

import torch
from torch import Tensor

from tcsnb.models.attention import HeadLayout, weigh
from tcsnb.models.dropout import dropout


def is_deberta_v3(config: Any) -> bool:
    """v2 has the same model type, and a convolution that would reach across examples."""
    return (
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and sorted(config.pos_att_type or []) == ["c2p", "p2c"]
        and not getattr(config, "conv_kernel_size", 0)
    )


def distance_embeddings(encoder: Any, longest: int) -> Tensor:
    """(2 * longest + 1, hidden), for a query's place less its key's, from -longest to longest."""
    table = encoder.encoder.get_rel_embedding()
    buckets = encoder.encoder.get_rel_pos(table.new_empty(longest + 1, 0))[0, :, 0]
    rows = torch.cat([-buckets[1:].flip(0), buckets]) + len(table) // 2
    return table.index_select(0, rows.clamp(0, len(table) - 1))


def attend_by_distance(
    attention: Any, hidden: Tensor, layout: HeadLayout, distances: Tensor
) -> Tensor:
    """(examples, heads, longest, head size), from a stock DisentangledSelfAttention's weights."""
    query, key, value = (
        layout.spread(project(hidden))
        for project in (attention.query_proj, attention.key_proj, attention.value_proj)
    )
    distances = dropout(attention.pos_dropout, distances)
    scores = (
        query @ key.mT
        + _with_each_place(query, attention.key_proj(distances.flip(0)[:-1]))
        + _with_each_place(key, attention.query_proj(distances[:-1])).mT
    )
    return weigh(scores, (3 * query.shape[-1]) ** -0.5, value, layout.visible, attention.dropout)


def _with_each_place(tokens: Tensor, by_offset: Tensor) -> Tensor:
    """At [..., i, j], the product of token i with the row `longest + j - i` of `by_offset`."""
    _, heads, longest, size = tokens.shape
    products = torch.einsum("ehid,ohd->ehio", tokens, by_offset.view(-1, heads, size))
    # Read in rows that are one shorter, each row starts one offset earlier: no gather is needed.
    return products.flatten(-2)[..., longest:].unflatten(-1, (longest, -1))[..., :longest]


def distance_bias(encoder: Any, longest: int) -> Tensor:
    """(1, heads, longest, longest), which all layers share."""
    table = encoder.encoder.relative_attention_bias.weight
    return encoder.encoder.compute_position_bias(table.new_empty(1, longest, 0))


def attend_with_bias(attention: Any, hidden: Tensor, layout: HeadLayout, bias: Tensor) -> Tensor:
    """(examples, heads, longest, head size), from a stock MPNetSelfAttention's weights."""
    query, key, value = (
        layout.spread(to(hidden)) for to in (attention.q, attention.k, attention.v)
    )
    scores = bias.add(query @ key.mT, alpha=query.shape[-1] ** -0.5)
    return weigh(scores, 1, value, layout.visible, attention.dropout)

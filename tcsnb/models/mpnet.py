"""MPNet's attention on a packed batch. Each head adds a bias for two tokens' distance."""

from typing import Any

from torch import Tensor

from tcsnb.models.attention import HeadLayout, weigh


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
    return weigh(scores, 1, value, layout.filled, attention.dropout)

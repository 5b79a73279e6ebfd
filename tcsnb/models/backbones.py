"""Where each family of encoders keeps its parts. One that is not listed takes its stock path."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from tcsnb.errors import UserError
from tcsnb.models import relative_attention as relative


class WordHead(NamedTuple):
    transform: Callable[[Tensor], Tensor]
    weight: Tensor  # (vocabulary, hidden)
    bias: Tensor


@dataclass(frozen=True)
class Backbone:
    classify: Callable[[Any, Tensor], Tensor]  # from the first tokens' states, as (examples, 1, _)
    word_head: Callable[[Any], WordHead]
    # Of a layer's attention block: the attention, its output projection, and what holds its norm.
    attention: Callable[[Any], tuple] = lambda block: (block.self, block.output.dense, block.output)
    # For relative positions: what all layers share, given the longest input, and their attention.
    distances: Callable[[Any, int], Tensor] | None = None
    attend: Callable[..., Tensor] | None = None
    positions_follow_padding: bool = False
    fits: Callable[[Any], bool] = lambda config: not getattr(config, "is_decoder", False)


def _bert_word_head(model: Any) -> WordHead:
    head = model.cls.predictions
    return WordHead(head.transform, head.decoder.weight, head.bias)


def _roberta_word_head(model: Any) -> WordHead:
    head = model.lm_head
    return WordHead(
        lambda states: head.layer_norm(functional.gelu(head.dense(states))),
        head.decoder.weight,
        head.bias,
    )


def _deberta_word_head(model: Any) -> WordHead:
    if model.config.legacy:
        return _bert_word_head(model)
    head = model.lm_predictions.lm_head
    return WordHead(
        lambda states: head.LayerNorm(head.transform_act_fn(head.dense(states))),
        model.get_input_embeddings().weight,
        head.bias,
    )


_ROBERTA = Backbone(
    lambda model, states: model.classifier(states),
    _roberta_word_head,
    positions_follow_padding=True,
)
# By `model_type`
BACKBONES = {
    "bert": Backbone(
        lambda model, states: model.classifier(model.dropout(model.base_model.pooler(states))),
        _bert_word_head,
    ),
    **dict.fromkeys(("roberta", "xlm-roberta", "camembert"), _ROBERTA),
    "mpnet": replace(
        _ROBERTA,
        attention=lambda block: (block.attn, block.attn.o, block),
        distances=relative.distance_bias,
        attend=relative.attend_with_bias,
    ),
    "deberta-v2": Backbone(
        lambda model, states: model.classifier(model.dropout(model.pooler(states))),
        _deberta_word_head,
        distances=relative.distance_embeddings,
        attend=relative.attend_by_distance,
        fits=relative.is_deberta_v3,
    ),
}


def backbone_of(config: Any) -> Backbone | None:
    backbone = BACKBONES.get(config.model_type)
    return backbone if backbone and backbone.fits(config) else None


def fit_embeddings(model: Any, tokens: int) -> None:
    """Make room for tokens that were added to its vocabulary, with the same rows every time."""
    model.config.temporal_tokens = tokens
    if tokens > model.get_input_embeddings().num_embeddings:
        with torch.random.fork_rng([]):
            torch.manual_seed(0)
            model.resize_token_embeddings(tokens, mean_resizing=False)


def add_word_head(model: Any) -> None:
    """Start a masked-word head that the model's files lack from the identity, and not at random."""
    model.config.temporal_new_head = True
    for name, weight in model.named_parameters():
        if name.endswith("dense.weight") and not name.startswith(model.base_model_prefix):
            nn.init.eye_(weight)


def encoder_layers(model: Any, frozen: int) -> nn.ModuleList:
    """Of any encoder, if the lowest so many can be frozen."""
    if frozen >= (depth := model.config.num_hidden_layers):
        raise UserError(f"frozen_layers must be below {depth}.")
    lists = (part for part in model.base_model.modules() if isinstance(part, nn.ModuleList))
    if (layers := next((found for found in lists if len(found) == depth), None)) is None:
        raise UserError("This model's layers share their weights. Set frozen_layers to 0.")
    return layers


def freeze(model: Any, count: int, embeddings: bool = True) -> None:
    """Freeze the lowest `count` layers, which saves their backward pass, and what lies below."""
    if count == 0:
        return
    encoder, layers = model.base_model, encoder_layers(model, count)
    frozen = [layers[:count], *[encoder.embeddings] * embeddings]
    if model.config.model_type == "deberta-v2":  # every layer reads its embeddings of distance
        frozen += [part for part in encoder.encoder.children() if part is not layers]
    for part in frozen:
        part.requires_grad_(False)

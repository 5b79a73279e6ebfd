"""Stock output heads, applied only to the states that are read."""

from typing import Any

from torch import Tensor
from torch.nn import functional

from tcsnb.models.batch import PackedBatch
from tcsnb.models.deberta import is_deberta_v3
from tcsnb.models.encoder import LIKE_ROBERTA, is_packable, padded_inputs, read_states


def class_logits(model: Any, batch: PackedBatch) -> Tensor:
    """(examples, classes) from a stock sequence classifier. Each example reads its first token."""
    if not is_packable(model.config):
        return model(**padded_inputs(model.config, batch)).logits
    return logits_of_states(model, read_states(model.base_model, batch))


def logits_of_states(model: Any, first_states: Tensor) -> Tensor:
    """The same, from the final state of each example's first token."""
    if model.config.model_type in LIKE_ROBERTA:
        return model.classifier(first_states[:, None])
    pooler = model.pooler if is_deberta_v3(model.config) else model.base_model.pooler
    return model.classifier(model.dropout(pooler(first_states[:, None])))


def word_logits(model: Any, states: Tensor) -> Tensor:
    """(rows, vocabulary) from BERT's masked-word head."""
    head = model.cls.predictions
    # Not `head.decoder(...)`: where tokens are trainable, peft's stand-in for it drops the bias.
    return functional.linear(head.transform(states), head.decoder.weight, head.bias)

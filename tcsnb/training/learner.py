"""Making a BERT ready for TacoLM's training, whole or through an adapter."""

from collections.abc import Callable
from pathlib import Path

import torch

from tcsnb.errors import UserError
from tcsnb.models.adapters import attach_adapter, save_adapter
from tcsnb.models.tacolm import TemporalModel

# A word for each marker to start from.
_MARKER_WORDS = {
    "duration": "for",
    "frequency": "every",
    "time_of_day": "in",
    "hierarchy": "relative",
    "upper_bound": "within",
}


def add_value_tokens(learner: TemporalModel, from_words: bool) -> None:
    """Switch to TacoLM's layout. Unused tokens know nothing, so they may start from words."""
    vocabulary, embeddings = learner.vocabulary, learner.model.get_input_embeddings().weight.data
    if from_words and learner.layout != "tacolm":
        embeddings[vocabulary.verb] = embeddings[vocabulary.encode("*")[0]]
        for name, word in _MARKER_WORDS.items():
            embeddings[vocabulary.markers[name]] = embeddings[vocabulary.encode(word)[0]]
        for name, values in vocabulary.values.items():
            # Keep what the unused tokens share, so that "days" and its value can be told apart.
            words = embeddings[vocabulary.words[name]]
            embeddings[values] = words + (embeddings[values].mean(0) - words.mean(0)) / 2
    learner.model.config.temporal_layout = "tacolm"


def choose_weights(
    learner: TemporalModel, base: str, adapter_rank: int | None, frozen_layers: int, seed: int
) -> Callable[[Path], None]:
    """Decide which weights learn, and return the function that saves the result."""
    model, vocabulary = learner.model, learner.vocabulary
    if frozen_layers >= model.config.num_hidden_layers:
        raise UserError(f"frozen_layers must be below {model.config.num_hidden_layers}.")
    if adapter_rank is None:
        model.bert.encoder.layer[:frozen_layers].requires_grad_(False)
        return learner.save
    torch.manual_seed(seed)
    values = [token for tokens in vocabulary.values.values() for token in tokens]
    tokens = sorted({vocabulary.verb, *vocabulary.markers.values(), *values})
    adapted = attach_adapter(model, adapter_rank, frozen_layers, tokens)
    return lambda folder: save_adapter(adapted, base, folder)

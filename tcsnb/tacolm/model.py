"""A masked language model, asked how long events take, how often they happen, and when."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM

from tcsnb.data.labelled_events import LabelledEvent
from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError
from tcsnb.models.backbones import add_word_head, backbone_of, fit_embeddings, freeze
from tcsnb.models.batch import PackedBatch, Tokens
from tcsnb.models.encoder import read_states
from tcsnb.models.hardware import Hardware
from tcsnb.models.heads import word_logits
from tcsnb.models.inference import infer
from tcsnb.models.loading import (
    has_uncased_bert_vocabulary,
    hub_revision,
    load_config,
    load_model,
    load_tokenizer,
    save_model,
)
from tcsnb.models.predictor import Predictor, Query
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tacolm.inputs import MARKER_WORDS, Vocabulary
from tcsnb.temporal.distributions import Distribution


@dataclass
class TemporalModel(Predictor):
    model: Any
    vocabulary: Vocabulary

    @classmethod
    def load(cls, name: str | Path, to_train: bool = False) -> "TemporalModel":
        """One that is `to_train` may lack its masked-word head, as DeBERTa-v3's files do."""
        if not backbone_of(load_config(name)):
            raise UserError(f"TacoLM takes BERT, RoBERTa, MPNet or DeBERTa-v3, not {str(name)!r}.")
        model, missing = load_model(AutoModelForMaskedLM, name)
        if missing and not to_train:
            raise UserError(
                f"The model {str(name)!r} has no masked-word head. Give `shipped`, a run of "
                "03_tacolm_pretraining, or a pretrained encoder."
            )
        if missing:
            add_word_head(model)
        return cls(model, Vocabulary(load_tokenizer(name)))

    @property
    def encoder(self) -> Any:
        return self.model.base_model

    @property
    def layout(self) -> str:
        """`tacolm` if it was trained with value tokens; else it is asked with `prompts`."""
        return getattr(self.model.config, "temporal_layout", "prompts")

    @property
    def label_tokens(self) -> dict[str, list[int]]:
        """The ids whose scores are each dimension's distribution."""
        return self.vocabulary.words if self.layout == "prompts" else self.vocabulary.values

    def query(self, event: Event, dimension: str) -> Tokens:
        if self.layout == "prompts":
            return self.vocabulary.prompt(event, dimension)
        sequence = self.vocabulary.sequence(event, dimension)
        return sequence.tokens([sequence.value])

    def precast(self, hardware: Hardware) -> None:
        hardware.precast(self.encoder)

    def distributions(
        self, queries: Sequence[Query], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        return self._answer([(self.query(*each), each[1]) for each in queries], hardware, progress)

    def predict_labelled(
        self, items: Sequence[LabelledEvent], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        """The released sets are in uncased BERT's word pieces, which it reads as they are."""
        is_bert = has_uncased_bert_vocabulary(self.vocabulary.tokenizer)
        queries = [
            self.vocabulary.from_pieces(item.pieces[self.layout])
            if item.pieces and is_bert
            else self.query(item.event, item.dimension)
            for item in items
        ]
        dimensions = [item.dimension for item in items]
        return self._answer(list(zip(queries, dimensions, strict=True)), hardware, progress)

    def save(self, folder: Path) -> None:
        save_model(self.model, self.vocabulary.tokenizer, folder)

    def _answer(
        self, asked: list[tuple[Tokens, str]], hardware: Hardware, progress: Progress
    ) -> list[Distribution]:
        labels = self.label_tokens
        candidates = sorted({token for tokens in labels.values() for token in tokens})
        columns = {name: np.searchsorted(candidates, tokens) for name, tokens in labels.items()}

        def label_logits(model: Any, batch: PackedBatch) -> Tensor:
            return word_logits(model, read_states(model.base_model, batch), candidates)

        # The four typical times share a query, which is run once.
        distinct = {tuple(query.ids): query for query, _ in asked}
        rows = infer(self.model, label_logits, list(distinct.values()), hardware, progress)
        logits = dict(zip(distinct, rows, strict=True))
        rounded = self.layout == "tacolm"
        return [
            Distribution.from_logits(name, logits[tuple(query.ids)][columns[name]], rounded)
            for query, name in asked
        ]


def add_value_tokens(system: TemporalModel, from_words: bool) -> None:
    """Switch to TacoLM's layout. Unused tokens know nothing, so they may start from words."""
    vocabulary = system.vocabulary
    if vocabulary.add_missing_tokens():
        fit_embeddings(system.model, len(vocabulary.tokenizer))
    embeddings = system.model.get_input_embeddings().weight.data
    if from_words and system.layout != "tacolm":
        embeddings[vocabulary.verb] = embeddings[vocabulary.encode(" *")[0]]
        for name, word in MARKER_WORDS.items():
            embeddings[vocabulary.markers[name]] = embeddings[vocabulary.encode(f" {word}")[0]]
        for name, values in vocabulary.values.items():
            # Keep what the unused tokens share, so that "days" and its value can be told apart.
            words = embeddings[vocabulary.words[name]]
            embeddings[values] = words + (embeddings[values].mean(0) - words.mean(0)) / 2
    system.model.config.temporal_layout = "tacolm"


def set_trainable(
    system: TemporalModel, base: str, adapter_rank: int | None, frozen_layers: int, seed: int
) -> Callable[[Path], None]:
    """Decide which weights learn, and return the function that saves the result."""
    model, vocabulary = system.model, system.vocabulary
    if adapter_rank is None:
        freeze(model, frozen_layers, embeddings=False)  # the value tokens must learn
        return system.save
    from tcsnb.models.adapters import attach_adapter, save_adapter  # peft takes seconds to import

    torch.manual_seed(seed)
    tokens = sorted(vocabulary.own_ids) if vocabulary.has_tokens else []
    adapted = attach_adapter(model, adapter_rank, frozen_layers, tokens)
    return lambda folder: save_adapter(
        adapted, vocabulary.tokenizer, base, hub_revision(base), folder
    )

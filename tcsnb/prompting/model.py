"""Any masked, causal or encoder-decoder language model, asked by prompts.

A label's score is the log-probability of all of its word pieces, each given those before it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tcsnb.errors import UserError
from tcsnb.models.hardware import Hardware
from tcsnb.models.inference import by_length, predicting
from tcsnb.models.loading import load_config, load_model, load_tokenizer
from tcsnb.models.predictor import Predictor, Query
from tcsnb.prompting.prompts import DEFAULT_PROMPTS, SLOT, Prompts, check_prompts, fill
from tcsnb.store.progress import Progress, no_progress
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.distributions import Distribution

# In this order, as BERT can be causal too, and BART masked.
_AUTO_MODELS = {
    "encoder-decoder": transformers.AutoModelForSeq2SeqLM,
    "masked": transformers.AutoModelForMaskedLM,
    "causal": transformers.AutoModelForCausalLM,
}
_SENTINEL = "<extra_id_0>"  # T5's mask
_QUERIES_AT_ONCE = 512  # enough to batch them by length


class _Input(NamedTuple):
    ids: tuple[int, ...]
    decoder_ids: tuple[int, ...] = ()


class _Piece(NamedTuple):
    """One term of a label's score: the log-probability of `token` at `position`."""

    input: _Input
    position: int
    token: int


@dataclass
class PromptedModel(Predictor):
    model: Any
    tokenizer: Any
    kind: str  # a key of _AUTO_MODELS
    prompts: Prompts

    @classmethod
    def load(cls, name: str | Path, prompts: Prompts | None = None) -> "PromptedModel":
        """`prompts` replace the default ones of their dimensions."""
        check_prompts(prompts := prompts or {})
        config = load_config(name)
        kinds = [kind for kind, auto in _AUTO_MODELS.items() if type(config) in auto._model_mapping]
        if getattr(config, "is_decoder", False) and "causal" in kinds:
            kinds = ["causal"]
        model, missing = load_model(_AUTO_MODELS[kinds[0]], name) if kinds else (None, set())
        if model is None or missing:
            raise UserError(
                f"The model {str(name)!r} has no head that predicts words, so it cannot score "
                "labels. Give a masked, causal or encoder-decoder language model."
            )
        return cls(model, load_tokenizer(name), kinds[0], DEFAULT_PROMPTS[kinds[0]] | dict(prompts))

    def distributions(
        self, queries: Sequence[Query], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Distribution]:
        if missing := sorted({name for _, name in queries} - {*self.prompts}):
            raise UserError(
                f"There is no prompt for {' or '.join(missing)}. Give one, or ask `shipped`."
            )
        found: list[Distribution] = []
        with predicting(self.model, hardware):
            for start in range(0, len(queries), _QUERIES_AT_ONCE):
                some = queries[start : start + _QUERIES_AT_ONCE]
                asked = [self._labels(*fill(self.prompts[name], e), name) for e, name in some]
                scores = self._score({p for q in asked for label in q for p in label}, hardware)
                for (_, name), labels in zip(some, asked, strict=True):
                    sums = [sum(scores[piece] for piece in label) for label in labels]
                    found.append(Distribution.from_logits(name, np.array(sums)))
                progress("predicting", len(found), len(queries))
        return found

    def _labels(self, left: str, right: str, dimension: str) -> list[list[_Piece]]:
        words = DIMENSIONS[dimension].words
        if self.kind == "encoder-decoder":
            return self._decoded(left, right, words)
        filled = self._encode([left + word + right for word in words], self.kind == "masked")
        if self.kind == "causal":
            # All that differs counts, so text after the slot tells too.
            opening = [self.tokenizer.bos_token_id] if self.tokenizer.bos_token else []
            filled = [(*opening, *ids) for ids in filled]
            first = max(1, len(commonprefix(filled)))
            return [
                [_Piece(_Input(ids[:-1]), at - 1, ids[at]) for at in range(first, len(ids))]
                for ids in filled
            ]
        # The label's pieces are all masked, and then revealed from left to right.
        shortest = min(map(len, filled)) - 1
        first = min(len(commonprefix(filled)), shortest)
        tail = min(len(commonprefix([ids[::-1] for ids in filled])), shortest - first)
        mask = (self.tokenizer.mask_token_id,)
        return [
            [
                _Piece(_Input(ids[:at] + mask * (end - at) + ids[end:]), at, ids[at])
                for at in range(first, end)
            ]
            for ids in filled
            for end in [len(ids) - tail]
        ]

    def _decoded(self, left: str, right: str, words: list[str]) -> list[list[_Piece]]:
        """A slot at the end is the model's answer. Elsewhere it is a gap, as T5 was pretrained."""
        opening = [self.model.config.decoder_start_token_id]
        (ids,) = self._encode([left.rstrip()], True)
        if right.strip():
            if _SENTINEL not in self.tokenizer.all_special_tokens:
                raise UserError(f"This model fills no gaps, so a prompt must end with {SLOT}.")
            opening.append(self.tokenizer.convert_tokens_to_ids(_SENTINEL))
            ids = (*ids[:-1], opening[-1], *self._encode([right], True)[0])
        answers = ((*opening, *target[:-1]) for target in self._encode(words, True))  # less its end
        return [
            [
                _Piece(_Input(ids, said[:-1]), at - 1, said[at])
                for at in range(len(opening), len(said))
            ]
            for said in answers
        ]

    def _encode(self, texts: list[str], special: bool) -> list[tuple[int, ...]]:
        options = {"add_special_tokens": special, "split_special_tokens": True, "verbose": False}
        rows = self.tokenizer(texts, **options)["input_ids"]
        if max(map(len, rows)) >= (limit := self.tokenizer.model_max_length):
            raise UserError(
                f"A prompt with its sentence is longer than this model's {limit} tokens."
            )
        return [*map(tuple, rows)]

    def _score(self, pieces: set[_Piece], hardware: Hardware) -> dict[_Piece, float]:
        """Labels of one piece share an input, which is run once."""
        wanted: dict[_Input, dict[int, list[_Piece]]] = defaultdict(lambda: defaultdict(list))
        for piece in sorted(pieces):
            wanted[piece.input][piece.position].append(piece)
        inputs = [*wanted]
        scores: dict[_Piece, float] = {}
        for indices in by_length([len(each.ids) for each in inputs], hardware):
            batch = [inputs[index] for index in indices]
            places = [(row, at) for row, each in enumerate(batch) for at in wanted[each]]
            rows = self._logits(batch, places, hardware.device).float().log_softmax(-1).cpu()
            for (row, at), values in zip(places, rows.numpy(), strict=True):
                scores |= {piece: float(values[piece.token]) for piece in wanted[batch[row]][at]}
        return scores

    def _logits(self, batch: list[_Input], places: list[tuple[int, int]], device: Any) -> Tensor:
        """(places, vocabulary). The output layer, a third of the work, runs only there."""

        def padded(rows: Iterator[Sequence[int]]) -> Tensor:
            return pad_sequence([torch.tensor(row) for row in rows], True).to(device)

        given = {
            "input_ids": padded(each.ids for each in batch),
            "attention_mask": padded([1] * len(each.ids) for each in batch),
        }
        if batch[0].decoder_ids:
            given["decoder_input_ids"] = padded(each.decoder_ids for each in batch)
        where = tuple(torch.tensor(places, device=device).T)
        output = self.model.get_output_embeddings() or torch.nn.Identity()
        with output.register_forward_pre_hook(lambda _, states: states[0][where]):
            logits = self.model(**given).logits
        return logits[where] if logits.ndim == 3 else logits  # some heads never call that layer

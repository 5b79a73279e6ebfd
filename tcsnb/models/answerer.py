"""A model that judges one candidate answer at a time: plausible or not."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification

from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware
from tcsnb.models.heads import class_logits
from tcsnb.models.inference import infer
from tcsnb.models.loading import load_model, load_tokenizer, longest_input, save_model
from tcsnb.store.progress import Progress, no_progress

LABELS = {0: "no", 1: "yes"}
SHORTEST_INPUT = 8
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Answer:
    sentence: str
    question: str
    answer: str
    label: str  # "yes" or "no"
    probability: float  # of "yes"


@dataclass(frozen=True)
class Answerer:
    model: Any
    tokenizer: Any

    @classmethod
    def start(cls, name: str | Path, max_length: int, seed: int) -> "Answerer":
        """Any encoder, to be fine-tuned. `seed` draws the head's weights where it has none."""
        torch.manual_seed(seed)
        model, _ = load_model(
            AutoModelForSequenceClassification,
            name,
            id2label=LABELS,
            label2id={label: index for index, label in LABELS.items()},
        )
        if not SHORTEST_INPUT <= max_length <= longest_input(model):
            raise UserError(
                f"max_length must be from {SHORTEST_INPUT} to {longest_input(model)} for this "
                f"model, not {max_length}."
            )
        tokenizer = load_tokenizer(name)
        tokenizer.model_max_length = max_length  # saved with it, so that answers are cut alike
        return cls(model, tokenizer)

    @classmethod
    def load(cls, name: str | Path) -> "Answerer":
        """A fine-tuned model, whose second class is "yes"."""
        model, missing = load_model(AutoModelForSequenceClassification, name)
        labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
        if missing or labels not in (["no", "yes"], ["label_0", "label_1"]):
            raise UserError(
                f"The model {str(name)!r} has not been fine-tuned to answer yes or no. "
                "Give a run of 04_finetuning, such as the one from `tcsnb run mctaco_baseline`."
            )
        return cls(model, load_tokenizer(name))

    def tokenize(self, candidates: Sequence[Candidate]) -> list[Tokens]:
        max_length = min(self.tokenizer.model_max_length, longest_input(self.model))
        return tokenize_candidates(self.tokenizer, candidates, max_length)

    def answer(
        self, candidates: Sequence[Candidate], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Answer]:
        logits = infer(self.model, class_logits, self.tokenize(candidates), hardware, progress)
        probabilities = torch.from_numpy(logits).softmax(-1)[:, 1].tolist()
        return [
            Answer(row.sentence, row.question, row.answer, LABELS[probability > 0.5], probability)
            for row, probability in zip(candidates, probabilities, strict=True)
        ]

    def save(self, folder: Path) -> None:
        save_model(self.model, self.tokenizer, folder)


def tokenize_candidates(
    tokenizer: Any, candidates: Sequence[Candidate], max_length: int
) -> list[Tokens]:
    """The sentence with its question, then the answer, as MC-TACO's authors laid them out."""
    tokenizer.truncation_side = "left"  # lose the sentence's start rather than the question
    encoded = tokenizer(
        [f"{candidate.sentence} {candidate.question}" for candidate in candidates],
        [candidate.answer for candidate in candidates],
        truncation=True,
        max_length=max_length,
        split_special_tokens=True,  # "[SEP]" in a user's text is text
    )
    ids = encoded["input_ids"]
    if full := sum(len(row) == max_length for row in ids):
        logger.warning(
            "%d rows fill all %d tokens; longer ones lose their start.", full, max_length
        )
    segments = encoded.get("token_type_ids") or [[0] * len(row) for row in ids]
    return [Tokens(*example) for example in zip(ids, segments, strict=True)]

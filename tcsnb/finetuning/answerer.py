"""A model that judges one candidate answer at a time: plausible or not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
from transformers import AutoModelForSequenceClassification

from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError, suggest
from tcsnb.finetuning.answer_forms import (
    answer_value,
    canonical_amounts,
    normalize_units,
    round_units,
)
from tcsnb.finetuning.model import Classifier, open_for_task, tokenize_pairs
from tcsnb.finetuning.one_range import in_one_range
from tcsnb.models.backbones import backbone_of
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware
from tcsnb.models.loading import has_uncased_bert_vocabulary, load_model, load_tokenizer
from tcsnb.runs.parameter_types import AnswerForm
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tacolm.inputs import Vocabulary
from tcsnb.tasks.definitions import MCTACO, Task
from tcsnb.temporal.dimensions import DIMENSIONS

FORMS = get_args(AnswerForm)
_REWRITES = {"normalized": normalize_units, "rounded": round_units}
_REWRITES |= dict.fromkeys(("canonical", "one_range"), canonical_amounts)
_VALUE_TOKENS = 3  # the verb's marker, the dimension's, and the value


@dataclass(frozen=True)
class Answer:
    sentence: str
    question: str
    answer: str
    label: str  # "yes" or "no"
    probability: float  # of "yes"
    cut: bool = False  # whether the row was too long for the model to read all of it


class Answerer(Classifier):
    @classmethod
    def start(
        cls,
        name: str | Path,
        max_length: int,
        seed: int,
        answer_form: str = "written",
        new_pooler: bool = False,
        entailment_head: bool = False,
        task: Task = MCTACO,
        shared_prefix: bool = False,
    ) -> "Answerer":
        """Any encoder, to be fine-tuned. It remembers `answer_form` and `shared_prefix`."""
        if answer_form not in FORMS:
            raise UserError(
                f"There is no answer_form {answer_form!r}.{suggest(answer_form, FORMS)}"
            )
        model, tokenizer = open_for_task(name, task, max_length, seed, new_pooler, entailment_head)
        if shared_prefix and not backbone_of(model.config):
            raise UserError(
                "shared_prefix needs BERT, RoBERTa or DeBERTa-v3, and this model is a "
                f"{model.config.model_type}. Leave it off."
            )
        model.config.answer_form, model.config.shared_prefix = answer_form, shared_prefix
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

    @property
    def form(self) -> str:
        return getattr(self.model.config, "answer_form", "written")

    @property
    def shares_prefix(self) -> bool:
        """Whether the sentence and the question are read without a look at the candidate."""
        return getattr(self.model.config, "shared_prefix", False)

    def as_read(self, row: Candidate) -> Candidate:
        """The text that the model reads. TacoLM's tokens are no text, so they do not show here."""
        if rewrite := _REWRITES.get(self.form):
            return replace(row, answer=rewrite(row.answer))
        if self.form == "augmented" and not has_uncased_bert_vocabulary(self.tokenizer):
            return _with_value_words(row)
        return row

    def tokenize(self, rows: Sequence[Candidate]) -> list[Tokens]:
        room = self.max_length - self.shares_prefix
        if self.form == "augmented" and has_uncased_bert_vocabulary(self.tokenizer):
            examples = self._with_value_tokens(rows, room)
        else:
            examples = tokenize_candidates(self.tokenizer, [*map(self.as_read, rows)], room)
        return [*map(self._with_prefix, examples)] if self.shares_prefix else examples

    def answer(
        self, candidates: Sequence[Candidate], hardware: Hardware, progress: Progress = no_progress
    ) -> list[Answer]:
        probabilities = self.probabilities(candidates, hardware, progress)[:, 1]
        cut = [each.cut for each in self.tokenize(candidates)]
        return as_answers(candidates, probabilities > 0.5, probabilities, cut)

    def probabilities(
        self, rows: Sequence[Candidate], hardware: Hardware, progress: Progress = no_progress
    ) -> np.ndarray:
        own = super().probabilities
        if self.form != "one_range":
            return own(rows, hardware, progress)
        yes = in_one_range(rows, lambda put: own(put, hardware, progress)[:, 1])
        return np.column_stack([1 - yes, yes])

    def _with_prefix(self, plain: Tokens) -> Tokens:
        """Many heads rest their attention on the opening token, so the prefix gets its own."""
        return replace(
            plain,
            ids=[plain.ids[0], *plain.ids],
            segments=[plain.segments[0], *plain.segments],
            shared=plain.ids.index(self.tokenizer.sep_token_id) + 1,
        )

    def _with_value_tokens(self, rows: Sequence[Candidate], room: int) -> list[Tokens]:
        """TacoLM's query opens the answer. It goes in as ids: a tokenizer would take it apart."""
        vocabulary = Vocabulary(self.tokenizer)
        examples = tokenize_candidates(self.tokenizer, rows, room - _VALUE_TOKENS)
        for index, (row, plain) in enumerate(zip(rows, examples, strict=True)):
            if label := answer_value(row.question, row.answer):
                place = DIMENSIONS[label.dimension].labels.index(label.value)
                value = vocabulary.values[label.dimension][place]
                query = [vocabulary.verb, vocabulary.markers[label.dimension], value]
                start = plain.ids.index(vocabulary.sep) + 1
                examples[index] = Tokens(
                    [*plain.ids[:start], *query, *plain.ids[start:]],
                    [*plain.segments, *[plain.segments[-1]] * len(query)],
                    cut=plain.cut,
                )
        return examples


def as_answers(
    candidates: Sequence[Candidate],
    says_yes: np.ndarray,
    probabilities: np.ndarray,
    cut: Sequence[bool],
) -> list[Answer]:
    found = zip(candidates, says_yes.tolist(), probabilities.tolist(), cut, strict=True)
    return [
        Answer(row.sentence, row.question, row.answer, MCTACO.classes[said], chance, is_cut)
        for row, said, chance, is_cut in found
    ]


def tokenize_candidates(
    tokenizer: Any, candidates: Sequence[Candidate], max_length: int
) -> list[Tokens]:
    """The sentence with its question, then the answer, as MC-TACO's authors laid them out."""
    asked = [f"{candidate.sentence} {candidate.question}" for candidate in candidates]
    return tokenize_pairs(tokenizer, asked, [each.answer for each in candidates], max_length)


def _with_value_words(row: Candidate) -> Candidate:
    """For a vocabulary that lacks TacoLM's tokens."""
    if label := answer_value(row.question, row.answer):
        named = f"{label.dimension.replace('_', ' ')} {label.value}"
        return replace(row, answer=f"{named}: {row.answer}")
    return row

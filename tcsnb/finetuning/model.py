"""An encoder with a head for one task. A subclass says how that task's rows become tokens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import torch
from torch import nn
from transformers import AutoModelForSequenceClassification

from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware
from tcsnb.models.heads import class_logits
from tcsnb.models.inference import infer
from tcsnb.models.loading import hub_revision, load_model, load_tokenizer, longest_input, save_model
from tcsnb.models.low_rank import save_tagger_encoder
from tcsnb.store.model_names import (
    adapter_base,
    adapter_notes,
    find_model,
    is_tagger,
    lacking_weights,
)
from tcsnb.store.progress import Progress, no_progress
from tcsnb.tasks.definitions import MCTACO, ChoiceRow, Examples, Task

SHORTEST_INPUT = 8


@dataclass(frozen=True)
class Classifier:
    model: Any  # a stock sequence classifier
    tokenizer: Any
    save_adapter: Callable[[Path], None] | None = None

    @property
    def max_length(self) -> int:
        return min(self.tokenizer.model_max_length, longest_input(self.model))

    def tokenize(self, rows: Sequence[Any]) -> list[Tokens]:
        raise NotImplementedError

    def probabilities(
        self, rows: Sequence[Any], hardware: Hardware, progress: Progress = no_progress
    ) -> np.ndarray:
        """(rows, classes), in the order of the task's classes."""
        logits = infer(self.model, class_logits, self.tokenize(rows), hardware, progress)
        return torch.from_numpy(logits).reshape(len(rows), -1).softmax(-1).numpy()

    def cut_caveats(self, examples: Examples, role: str) -> list[str]:
        """What a result must say if the model cannot read all of these training or test rows."""
        cut = np.array([tokens.cut for tokens in self.tokenize(examples.rows)])
        count, total = cut.reshape(len(examples.rows), -1).any(1).sum(), len(examples.rows)
        rows = f"{count:,} of the {total:,} {role} rows ({examples.task.name})"
        return [f"Cut to {self.max_length} tokens: {rows}."] if count else []

    def with_adapter(self, start: str | Path, rank: int, frozen_layers: int) -> Self:
        """Only an adapter and the output layer will learn, and only they are saved.

        `start` is the model that this one was opened from. If that is a classifier's adapter, it
        goes on learning, so that any number of stages leave one small file.
        """
        from tcsnb.models import adapters  # peft takes seconds to import

        if is_tagger(start):
            raise UserError("A tagger's encoder takes no adapter. Set adapter_rank to 0.")
        heads = ["classifier", "pooler"]
        adapted = adapters.attach_adapter(self.model, rank, frozen_layers, [], heads)
        for name, weight in self.model.named_parameters():
            if "pooler" in name:  # saved, as it may be new; an adapter's rate is too high for it
                weight.requires_grad_(False)
        source = find_model(start)
        base = str(source.resolve() if isinstance(source, Path) else source)
        if "classifier" in adapter_notes(source):
            adapters.unmerge_adapter(adapted, Path(source))
            base = str(adapter_base(source))
        save = partial(adapters.save_adapter, adapted, self.tokenizer, base, hub_revision(start))
        return replace(self, save_adapter=save)

    def save(self, folder: Path) -> None:
        if self.save_adapter:
            self.save_adapter(folder)
        else:
            save_model(self.model, self.tokenizer, folder)


class MultipleChoiceClassifier(Classifier):
    """Reads each option of a question by itself, and gives it one score."""

    def tokenize(self, rows: Sequence[ChoiceRow]) -> list[Tokens]:
        asked = [f"{row.context} {row.question}".strip() for row in rows for _ in row.options]
        options = [option for row in rows for option in row.options]
        return tokenize_pairs(self.tokenizer, asked, options, self.max_length)


def open_for_task(
    name: str | Path,
    task: Task,
    max_length: int,
    seed: int,
    new_pooler: bool = False,
    entailment_head: bool = False,
) -> tuple[Any, Any]:
    """Any encoder and its tokenizer, to be fine-tuned. `seed` draws the weights that are new.

    The output layer is kept only if it was trained for `task`. Fitting its shape is not enough:
    TimeBank's two classes are not "no" and "yes", and nor are a sentiment model's.
    """
    if is_tagger(name):
        with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            save_tagger_encoder(name, folder := Path(scratch, "tagger"))
            return open_for_task(folder, task, max_length, seed, new_pooler, entailment_head)
    outputs = ("score",) if task.classifier == "options" else task.classes
    torch.manual_seed(seed)
    model, missing = load_model(
        AutoModelForSequenceClassification,
        name,
        id2label=dict(enumerate(outputs)),
        label2id={label: index for index, label in enumerate(outputs)},
    )
    if not SHORTEST_INPUT <= max_length <= longest_input(model):
        raise UserError(
            f"max_length must be from {SHORTEST_INPUT} to {longest_input(model)} for this "
            f"model, not {max_length}."
        )
    learnt = getattr(model.config, "temporal_task", None)
    if learnt == task.name and missing:
        raise lacking_weights(name, missing)
    stages = getattr(model.config, "temporal_stages", int(learnt is not None))
    # With the earlier stage's seed, the "new" layer would be that stage's, which has hardly moved.
    own_seed = int(np.random.default_rng([seed, stages]).integers(2**62)) if stages else seed
    random = torch.Generator().manual_seed(own_seed)
    output = _linear_layers(model)[-1]
    # An encoder's first MC-TACO head is transformers' own draw, as in the usual recipe.
    is_new = any(w is output.weight for key, w in model.named_parameters() if key in missing)
    is_stock = is_new and task == MCTACO and not stages
    if entailment_head:
        output.load_state_dict(_entailment_outputs(name))
    elif learnt != task.name and not is_stock:
        _reinitialize([output], model.config, random)
    if new_pooler:
        _reinitialize(
            _linear_layers(getattr(model.base_model, "pooler", None)), model.config, random
        )
    model.config.temporal_task, model.config.temporal_stages = task.name, stages + 1
    tokenizer = load_tokenizer(name)
    tokenizer.model_max_length = max_length  # saved with it, so that later input is cut alike
    return model, tokenizer


def tokenize_pairs(
    tokenizer: Any, firsts: list[str], seconds: list[str], max_length: int
) -> list[Tokens]:
    """A pair that is too long loses the first text's start, and the second text's end."""
    # With split_special_tokens, "[SEP]" in a user's text is text.
    encoded = tokenizer(firsts, seconds, split_special_tokens=True, verbose=False)
    rows = encoded["input_ids"]
    kinds = encoded.get("token_type_ids") or [[0] * len(ids) for ids in rows]
    examples = [Tokens(*example) for example in zip(rows, kinds, strict=True)]
    for index, ids in enumerate(rows):
        if len(ids) > max_length:
            kept = _kept_places(encoded.sequence_ids(index), max_length)
            examples[index] = Tokens(
                [ids[at] for at in kept], [kinds[index][at] for at in kept], cut=True
            )
    return examples


def _kept_places(texts: list[int | None], max_length: int) -> list[int]:
    """`texts` says which each token is of. The room is shared as in transformers' longest_first."""
    first, second, special = (
        [at for at, text in enumerate(texts) if text == wanted] for wanted in (0, 1, None)
    )
    room = max_length - len(special)
    shorter = min(len(first), len(second), room // 2)
    of_first = shorter if len(first) <= len(second) else room - shorter
    return sorted([*special, *first[len(first) - of_first :], *second[: room - of_first]])


def _entailment_outputs(name: str | Path) -> dict[str, torch.Tensor]:
    """The rows of the model's own output layer that stand for "no" and "yes"."""
    model, missing = load_model(AutoModelForSequenceClassification, name)
    places = {label.lower(): place for place, label in model.config.id2label.items()}
    for pair in (("contradiction", "entailment"), ("not_entailment", "entailment"), MCTACO.classes):
        if {*pair} <= places.keys():
            if missing:
                raise lacking_weights(name, missing)
            whole = _linear_layers(model)[-1].state_dict()
            return {part: rows[[places[label] for label in pair]] for part, rows in whole.items()}
    raise UserError(
        f"The model {str(name)!r} has no entailment head. Set entailment_head to false, or name "
        "one that learnt MNLI, such as FacebookAI/roberta-large-mnli."
    )


def _linear_layers(module: nn.Module | None) -> list[nn.Linear]:
    return [each for each in module.modules() if isinstance(each, nn.Linear)] if module else []


def _reinitialize(layers: list[nn.Linear], config: Any, random: torch.Generator) -> None:
    for layer in layers:
        spread = getattr(config, "initializer_range", 0.02)
        layer.weight.data.normal_(std=spread, generator=random)
        if layer.bias is not None:
            layer.bias.data.zero_()

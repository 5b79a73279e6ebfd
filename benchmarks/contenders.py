"""The tuned path and its stock rivals, each a function that calls `lap` between steps."""

import tempfile
from dataclasses import dataclass

import numpy as np
import torch
import transformers

from benchmarks.turns import Lap
from tcsnb.finetuning.objective import Classification
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware
from tcsnb.models.heads import class_logits
from tcsnb.models.inference import infer
from tcsnb.training.loop import Hyperparameters, OptimizerStep

BATCH_SIZE = 32
PRODUCT_SIZE, PRODUCT_REPEATS = 2048, 20
PRODUCT_FLOP = 2 * PRODUCT_SIZE**3 * PRODUCT_REPEATS


@dataclass(frozen=True)
class Entry:
    config: transformers.BertConfig
    hardware: Hardware
    steps: list[list[Tokens]]  # the examples of each step
    pad_to: int | None = None  # stock contenders only; None pads to the batch's longest

    def model(self) -> transformers.BertForSequenceClassification:
        transformers.logging.set_verbosity_error()
        torch.manual_seed(0)
        return transformers.BertForSequenceClassification(self.config).to(self.hardware.device)

    def padded(self, examples: list[Tokens]) -> dict[str, torch.Tensor]:
        width = self.pad_to or max(len(example.ids) for example in examples)

        def table(rows: list) -> torch.Tensor:
            return torch.tensor([[*row] + [0] * (width - len(row)) for row in rows])

        return {
            "input_ids": table([example.ids for example in examples]),
            "token_type_ids": table([example.segments for example in examples]),
            "attention_mask": table([[1] * len(example.ids) for example in examples]),
        }


def train_tuned(entry: Entry, lap: Lap) -> None:
    examples = [example for step in entry.steps for example in step]
    objective = Classification(entry.model(), examples, [len(e.ids) % 2 for e in examples])
    optimizer_step = OptimizerStep(objective, Hyperparameters(), entry.hardware, len(entry.steps))
    random = np.random.default_rng(0)
    lap()
    for indices in np.arange(len(examples)).reshape(-1, BATCH_SIZE):
        optimizer_step(objective.parts(indices, random))
        lap()


def train_stock(entry: Entry, lap: Lap) -> None:
    class Laps(transformers.TrainerCallback):
        def on_train_begin(self, *args: object, **kwargs: object) -> None:
            lap()

        on_step_end = on_train_begin

    def collate(examples: list[Tokens]) -> dict[str, torch.Tensor]:
        return entry.padded(examples) | {"labels": torch.tensor([len(e.ids) % 2 for e in examples])}

    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            per_device_train_batch_size=BATCH_SIZE,
            num_train_epochs=1,
            learning_rate=Hyperparameters.learning_rate,
            weight_decay=Hyperparameters.weight_decay,
            bf16=entry.hardware.precision == "bf16",
            fp16=entry.hardware.precision == "fp16",
            use_cpu=entry.hardware.device.type == "cpu",
            train_sampling_strategy="sequential",
            remove_unused_columns=False,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        examples = [example for step in entry.steps for example in step]
        trainer = transformers.Trainer(
            entry.model(), arguments, collate, examples, callbacks=[Laps]
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()


def predict_tuned(entry: Entry, lap: Lap) -> None:
    model = entry.model()
    lap()
    for examples in entry.steps:
        infer(model, class_logits, examples, entry.hardware)
        lap()


def predict_stock(entry: Entry, lap: Lap) -> None:
    model = entry.model().eval()
    lap()
    for examples in entry.steps:
        for start in range(0, len(examples), BATCH_SIZE):
            batch = entry.padded(examples[start : start + BATCH_SIZE])
            with torch.no_grad(), entry.hardware.autocast():
                model(
                    **{name: x.to(entry.hardware.device) for name, x in batch.items()}
                ).logits.cpu()
        lap()


def multiply_matrices(entry: Entry, lap: Lap) -> None:
    with entry.hardware.autocast():
        square = torch.randn(PRODUCT_SIZE, PRODUCT_SIZE, device=entry.hardware.device)
        square = square @ square
    product = torch.empty_like(square)
    lap()
    for _ in entry.steps:
        for _ in range(PRODUCT_REPEATS):
            torch.mm(square, square, out=product)
        lap()

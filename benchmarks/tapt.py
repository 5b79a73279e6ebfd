"""Time a TAPT step of BERT-base: the tuned path beside stock BertForPreTraining under Trainer.

Run `python -m benchmarks.tapt` from the checkout, on an idle machine. It needs only torch,
transformers and accelerate, and its weights are random. The masks are drawn beforehand, so that
both get the same ones.
"""

import argparse
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from statistics import mean

import numpy as np
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from benchmarks.contenders import BATCH_SIZE
from benchmarks.training import LENGTH_PERCENTILES, WARM_UP, in_batches
from benchmarks.turns import Lap, race
from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware, choose_hardware
from tcsnb.training.loop import Hyperparameters, OptimizerStep
from tcsnb.training.masked_lm import Masked, MaskedLMObjective, Target

TARGET = 1.5
COMPARED_STEPS = 4
TOLERANCE = 0.002  # of the loss; bf16 rounds the two paths differently
IGNORED = -100  # the label of a token that stock models leave out of the loss
# Trainer's own optimiser and schedule, so that the two losses can be followed step by step.
HYPERPARAMETERS = Hyperparameters(
    learning_rate=3e-5, warmup=0, adam_epsilon=1e-8, bias_correction=True
)


@dataclass(frozen=True)
class Entry:
    hardware: Hardware
    examples: list[Masked]
    layers: int
    dropout: float = 0.1

    def model(self) -> transformers.BertForPreTraining:
        transformers.logging.set_verbosity_error()
        torch.manual_seed(0)
        config = transformers.BertConfig(
            num_hidden_layers=self.layers,
            hidden_dropout_prob=self.dropout,
            attention_probs_dropout_prob=self.dropout,
        )
        return transformers.BertForPreTraining(config).to(self.hardware.device)


def dev_examples(count: int, rate: float) -> tuple[list[Masked], str]:
    random = np.random.default_rng(0)
    try:
        from tcsnb.tapt.inputs import question_pairs
        from tcsnb.tapt.masking import Strategy
        from tcsnb.tapt.model import MaskedLM
        from tcsnb.tapt.objective import TaptObjective

        pairs, _ = question_pairs("mctaco/dev")
        masked_lm = MaskedLM.load("google/bert_uncased_L-2_H-128_A-2")  # BERT-base's vocabulary
    except (ImportError, OSError, UserError) as error:
        examples = [random_example(rate, random) for _ in range(count)]
        return examples, f"random tokens with the lengths of MC-TACO's dev rows ({error})"
    probabilities = Strategy(rate=rate).probabilities([pair.words() for pair in pairs])
    objective = TaptObjective(masked_lm, pairs, probabilities)
    indices = random.integers(len(pairs), size=count)
    return [objective.mask(index, random) for index in indices], "MC-TACO's dev rows"


def random_example(rate: float, random: np.random.Generator) -> Masked:
    length = round(
        np.interp(random.uniform(0, 100), *zip(*LENGTH_PERCENTILES.items(), strict=True))
    )
    ids, targets = random.integers(1000, 30000, (2, length)).tolist()
    read = [position for position in range(1, length) if random.random() < rate]
    tokens = Tokens(ids, [0] * length, [0, *read])
    return Masked(
        tokens, [Target([each]) for each in targets[: len(read)]], int(random.integers(2))
    )


def stock_batch(examples: list[Masked]) -> dict[str, torch.Tensor]:
    """Padded to the batch's longest."""

    def table(rows: list, filler: int = 0) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, filler)

    labels = [[IGNORED] * len(example.tokens.ids) for example in examples]
    for row, (tokens, targets, *_) in zip(labels, examples, strict=True):
        for position, target in zip(tokens.read[1:], targets, strict=True):
            row[position] = target.ids[0]
    return {
        "input_ids": table([example.tokens.ids for example in examples]),
        "token_type_ids": table([example.tokens.segments for example in examples]),
        "attention_mask": table([[1] * len(row) for row in labels]),
        "labels": table(labels, IGNORED),
        "next_sentence_label": torch.tensor([example.relation for example in examples]),
    }


def train_tuned(entry: Entry, lap: Lap) -> list[float]:
    steps, objective = in_batches(entry.examples), MaskedLMObjective(entry.model())
    optimizer_step = OptimizerStep(objective, HYPERPARAMETERS, entry.hardware, len(steps))
    losses = []
    lap()
    for examples in steps:
        losses.append(optimizer_step([objective.collate(examples, examples)]))
        lap()
    return torch.stack(losses).tolist()


def train_stock(entry: Entry, lap: Lap) -> list[float]:
    class Laps(transformers.TrainerCallback):
        def on_train_begin(self, *args: object, **kwargs: object) -> None:
            lap()

        on_step_end = on_train_begin

    model, losses = entry.model(), []
    model.register_forward_hook(lambda _, __, output: losses.append(output.loss.detach()))
    device, precision = entry.hardware.device, entry.hardware.precision
    with tempfile.TemporaryDirectory() as folder:
        arguments = transformers.TrainingArguments(
            folder,
            max_steps=len(entry.examples) // BATCH_SIZE,
            per_device_train_batch_size=BATCH_SIZE,
            train_sampling_strategy="sequential",
            learning_rate=HYPERPARAMETERS.learning_rate,
            weight_decay=HYPERPARAMETERS.weight_decay,
            use_cpu=device.type == "cpu",
            bf16=precision == "bf16",
            fp16=precision == "fp16",
            remove_unused_columns=False,
            disable_tqdm=True,
            save_strategy="no",
            report_to="none",
        )
        trainer = transformers.Trainer(
            model, arguments, stock_batch, entry.examples, callbacks=[Laps]
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
    return torch.stack(losses).tolist()


def compare_speed(entry: Entry) -> None:
    stock = f"stock, {entry.hardware.precision}, dynamic padding"
    timings = race(
        {"tuned": partial(train_tuned, entry), stock: partial(train_stock, entry)},
        entry.hardware.device,
    )
    seconds = {name: mean(timing.seconds[WARM_UP:]) for name, timing in timings.items()}
    print(f"\n{'A TAPT step of 32':34}{'seconds':>9}{'peak GB':>9}")
    for name, timing in timings.items():
        print(f"  {name:32}{seconds[name]:9.3f}{timing.peak_gb:9.1f}")
    ratio = seconds[stock] / seconds["tuned"]
    print(f"  tuned is {ratio:.2f}x as fast; the target is {TARGET}x", flush=True)


def compare_losses(entry: Entry) -> None:
    """Each path draws its own dropout, so here there is none."""
    entry = replace(entry, examples=entry.examples[: COMPARED_STEPS * BATCH_SIZE], dropout=0.0)
    losses = {"stock": train_stock(entry, lambda: None), "tuned": train_tuned(entry, lambda: None)}
    print("\nThe loss at each step, without dropout")
    for name, values in losses.items():
        print(f"  {name:8}", *(f"{value:9.4f}" for value in values))
    if not np.allclose(losses["tuned"], losses["stock"], rtol=TOLERANCE, atol=0):
        raise SystemExit(f"The losses differ by more than {TOLERANCE:.1%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--steps", type=int, default=16, help="timed steps")
    parser.add_argument("--layers", type=int, default=12, help="fewer give a quick check")
    parser.add_argument("--rate", type=float, default=0.15, help="share of the words to mask")
    options = parser.parse_args()
    hardware = choose_hardware(options.device)
    examples, source = dev_examples((WARM_UP + options.steps) * BATCH_SIZE, options.rate)
    print(f"{hardware}; torch {torch.__version__}, transformers {transformers.__version__}")
    print(f"{options.layers} layers of BERT-base with random weights, on {source}", flush=True)
    entry = Entry(hardware, examples, options.layers)
    compare_speed(entry)
    compare_losses(entry)


if __name__ == "__main__":
    main()

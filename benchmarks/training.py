"""Time BERT-base on MC-TACO: the tuned path beside stock transformers.

Run `python -m benchmarks.training` from the checkout, on an idle machine. It needs only torch,
transformers and accelerate, and its weights are random.
"""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import mean

import torch
import transformers
from transformers.trainer_pt_utils import get_length_grouped_indices

from benchmarks import contenders
from benchmarks.contenders import BATCH_SIZE, Entry
from benchmarks.turns import race
from tcsnb.errors import UserError
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import choose_hardware

WARM_UP = 4  # steps that are run and not counted
AUTHORS_STEPS = 3  # their shape never changes, and a step takes long
# The share of MC-TACO's dev rows, in percent, that are at most so many BERT tokens long.
LENGTH_PERCENTILES = {0: 20, 5: 28, 25: 33, 50: 37, 75: 43, 95: 53, 100: 74}


def dev_examples() -> tuple[list[Tokens], str]:
    try:
        from tcsnb.data.mctaco import read_candidates
        from tcsnb.finetuning.answerer import tokenize_candidates

        candidates = read_candidates("mctaco/dev")
        tokenizer = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
        return tokenize_candidates(tokenizer, candidates, 128), "MC-TACO's dev rows"
    except (ImportError, OSError, UserError) as error:
        import numpy as np

        shares = np.random.default_rng(0).uniform(0, 100, 3783)
        lengths = np.interp(shares, [*LENGTH_PERCENTILES], [*LENGTH_PERCENTILES.values()]).round()
        examples = [
            Tokens(random.sample(range(1000, 30000), int(n)), [0] * int(n)) for n in lengths
        ]
        return examples, f"random tokens with the lengths of MC-TACO's dev rows ({error})"


def choose_batches(examples: list[Tokens], count: int) -> tuple[list, list]:
    """The same examples twice: in random batches, and as Trainer groups the whole set by length."""
    lengths = [len(example.ids) for example in examples]
    order = get_length_grouped_indices(lengths, BATCH_SIZE, generator=torch.manual_seed(0))
    batches = in_batches([examples[index] for index in order])[:-1]
    batches.sort(key=lambda batch: sum(len(example.ids) for example in batch))
    grouped = [batches[int((i + 0.5) * len(batches) / count)] for i in range(count)]
    random.shuffle(grouped)
    mixed = [example for batch in grouped for example in batch]
    random.shuffle(mixed)
    return in_batches(mixed), grouped


def in_batches(examples: list[Tokens], size: int = BATCH_SIZE) -> list[list[Tokens]]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]


def forward_flop(config: transformers.BertConfig, steps: list[list[Tokens]]) -> float:
    """A mean step's useful arithmetic: no padding, and the last layer for the first token only."""
    width, layers = config.hidden_size, config.num_hidden_layers
    keys_and_values = 2 * width * width
    the_rest = 2 * width * width + 2 * width * config.intermediate_size
    products = 0
    for length in (len(example.ids) for step in steps for example in step):
        queries = (layers - 1) * length + 1
        products += layers * length * keys_and_values + queries * (the_rest + 2 * length * width)
    return 2 * products / len(steps)


def compare(
    title: str, tuned: Callable, stock: Callable, entry: Entry, grouped: list, passes: int
) -> None:
    """Race on `entry.steps`. `passes` is a step's arithmetic in forward passes."""
    precision = entry.hardware.precision
    timed = replace(entry, steps=entry.steps[:WARM_UP] + entry.steps)
    warm_up = len(timed.steps) - len(entry.steps)
    authors = replace(
        entry,
        hardware=replace(entry.hardware, precision="fp32"),
        steps=entry.steps[:1] + entry.steps[:AUTHORS_STEPS],
        pad_to=128,
    )
    timings = race(
        {
            "matrices": partial(contenders.multiply_matrices, timed),
            "tuned": partial(tuned, timed),
            f"stock, {precision}, length grouping": partial(
                stock, replace(entry, steps=timed.steps[:warm_up] + grouped)
            ),
            f"stock, {precision}, dynamic padding": partial(stock, timed),
            "authors: fp32, padded to 128": partial(stock, authors),
        },
        entry.hardware.device,
    )
    rate = contenders.PRODUCT_FLOP / mean(timings.pop("matrices").seconds[warm_up:])
    seconds = {
        name: mean(timing.seconds[1 if name.startswith("authors") else warm_up :])
        for name, timing in timings.items()
    }
    print(f"\n{title:34}{'seconds':>9}{'tuned is':>10}{'peak GB':>9}")
    for name, timing in timings.items():
        ratio = seconds[name] / seconds["tuned"]
        print(f"  {name:32}{seconds[name]:9.3f}{ratio:9.2f}x{timing.peak_gb:9.1f}")
    useful = passes * forward_flop(entry.config, entry.steps) / seconds["tuned"]
    print(
        f"  useful arithmetic: {useful / 1e9:,.0f} GFLOP/s, {useful / rate:.0%} of the "
        f"matrix-product rate ({rate / 1e9:,.0f} GFLOP/s)",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--steps", type=int, default=16, help="timed training steps")
    parser.add_argument("--layers", type=int, default=12, help="fewer give a quick check")
    options = parser.parse_args()
    random.seed(0)
    hardware = choose_hardware(options.device)
    config = transformers.BertConfig(num_hidden_layers=options.layers)
    examples, source = dev_examples()
    print(f"{hardware}; torch {torch.__version__}, transformers {transformers.__version__}")
    print(f"{options.layers} layers of BERT-base with random weights, on {source}", flush=True)

    mixed, grouped = choose_batches(examples, options.steps)
    entry = Entry(config, hardware, mixed)
    compare(
        "A training step of 32", contenders.train_tuned, contenders.train_stock, entry, grouped, 3
    )

    mixed, grouped = (
        in_batches([example for batch in batches for example in batch], 4 * BATCH_SIZE)
        for batches in choose_batches(examples, 4 * max(1, options.steps // 2))
    )
    entry = Entry(config, hardware, mixed)
    compare(
        "Predicting 128 rows", contenders.predict_tuned, contenders.predict_stock, entry, grouped, 1
    )


if __name__ == "__main__":
    main()

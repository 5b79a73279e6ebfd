"""Running a model over many examples, without gradients."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tcsnb.models.batch import PackedBatch, Tokens, pack, to_device
from tcsnb.models.hardware import Hardware
from tcsnb.models.memory import expect_new_shape, keep_freed_memory
from tcsnb.store.progress import Progress, no_progress

# A CPU is fastest while a batch stays in its cache; a GPU wants few, large launches.
_CPU_BATCH_TOKENS, _GPU_BATCH_TOKENS = 1536, 16384


def infer(
    model: Any,
    head: Callable[[Any, PackedBatch], Tensor],
    examples: Sequence[Tokens],
    hardware: Hardware,
    progress: Progress = no_progress,
) -> np.ndarray:
    """`head`'s row for each example, in float32 and in the examples' order."""
    outputs, order = [], []
    with predicting(model, hardware):
        for indices, batch in batches(examples, hardware):
            outputs.append(head(model, batch).float())
            order += indices
            progress("predicting", len(order), len(examples))
    return torch.cat(outputs).cpu().numpy()[np.argsort(order)]


@contextmanager
def predicting(model: Any, hardware: Hardware) -> Iterator[None]:
    """Put all batches in one such block, so that the weights are cast once."""
    if hardware.device.type == "cpu":
        keep_freed_memory()
    model.to(hardware.device).eval()
    with torch.no_grad(), hardware.autocast():
        yield


def batches(
    examples: Sequence[Tokens], hardware: Hardware
) -> Iterator[tuple[list[int], PackedBatch]]:
    """Examples of a like length together, on the device, each batch with its examples' indices."""
    has_prefixes = any(example.shared for example in examples)
    lengths = [len(example.ids) for example in examples]
    for indices in _by_prefix(examples, hardware) if has_prefixes else by_length(lengths, hardware):
        yield indices, to_device(pack([examples[index] for index in indices]), hardware.device)


def by_length(lengths: Sequence[int], hardware: Hardware) -> Iterator[list[int]]:
    """The indices of each batch."""
    budget = _batch_tokens(hardware)
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        indices = order[start : start + max(1, budget // lengths[order[start]])]
        expect_new_shape(hardware.device)
        yield indices
        start += len(indices)


def _by_prefix(examples: Sequence[Tokens], hardware: Hardware) -> Iterator[list[int]]:
    """Those of one prefix lie together. It takes no arithmetic twice, so more of them fit."""
    order = sorted(range(len(examples)), key=lambda at: (-examples[at].shared, examples[at].prefix))
    budget = 2 * _batch_tokens(hardware)
    indices: list[int] = []
    longest = 0
    for index in order:
        longest = max(longest, length := len(examples[index].ids))
        if indices and longest * (len(indices) + 1) > budget:
            expect_new_shape(hardware.device)
            yield indices
            indices, longest = [], length
        indices.append(index)
    yield indices


def _batch_tokens(hardware: Hardware) -> int:
    return _CPU_BATCH_TOKENS if hardware.device.type == "cpu" else _GPU_BATCH_TOKENS

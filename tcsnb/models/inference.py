"""Running a model over many examples, without gradients."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tcsnb.models.batch import PackedBatch, Tokens, pack, to_device
from tcsnb.models.hardware import Hardware
from tcsnb.models.memory import keep_freed_memory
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
    on_cpu = hardware.device.type == "cpu"
    if on_cpu:
        keep_freed_memory()
    model.to(hardware.device).eval()
    lengths = np.array([len(example.ids) for example in examples])
    order = np.argsort(-lengths, kind="stable")
    outputs = []
    # One autocast block for all batches, so that the weights are cast once.
    with torch.no_grad(), hardware.autocast():
        for part in _split(lengths[order], _CPU_BATCH_TOKENS if on_cpu else _GPU_BATCH_TOKENS):
            batch = pack([examples[index] for index in order[part]])
            outputs.append(head(model, to_device(batch, hardware.device)).float())
            progress("predicting", part.stop, len(examples))
    return torch.cat(outputs).cpu().numpy()[np.argsort(order)]


def _split(falling_lengths: np.ndarray, budget: int) -> Iterator[slice]:
    start = 0
    while start < len(falling_lengths):
        stop = min(start + max(1, budget // int(falling_lengths[start])), len(falling_lengths))
        yield slice(start, stop)
        start = stop

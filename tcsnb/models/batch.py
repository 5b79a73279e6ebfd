"""Examples laid end to end, with the indices that keep them apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Tokens:
    """One tokenized example."""

    ids: Sequence[int]
    segments: Sequence[int]
    read: Sequence[int] = (0,)  # the positions whose final states the head reads
    cut: bool = False  # whether some of its text did not fit
    # So many tokens after the first attend only to each other. Their states are then the same in
    # every example that has them, and a batch computes them once.
    shared: int = 0

    @property
    def prefix(self) -> tuple[int, ...]:
        return tuple(self.ids[1 : 1 + self.shared])


class Grid(NamedTuple):
    """A two-way map between packed rows and a padded (examples, longest) grid."""

    rows: Tensor  # (examples, longest): the packed row in each cell; padding repeats row 0
    filled: Tensor  # (examples, longest): False in the padding
    cells: Tensor  # (rows,): each packed row's first cell in the flattened grid


class PackedBatch(NamedTuple):
    ids: Tensor  # (tokens,)
    segments: Tensor  # (tokens,)
    positions: Tensor  # (tokens,): from 0 in each example
    grid: Grid
    read: Tensor  # (read,): the rows that the head reads, example by example
    read_grid: Grid
    shared: Tensor  # (examples, longest): True in a prefix; (examples, 0) if there is none


def pack(examples: Sequence[Tokens]) -> PackedBatch:
    """Work out every index on the host, so that no shape depends on values on the device."""
    lengths = np.array([len(example.ids) for example in examples])
    read_counts = np.array([len(example.read) for example in examples])
    starts = lengths.cumsum() - lengths
    batch = PackedBatch(
        ids=_joined([example.ids for example in examples]),
        segments=_joined([example.segments for example in examples]),
        positions=torch.from_numpy(np.arange(lengths.sum()) - starts.repeat(lengths)),
        grid=_grid(lengths),
        read=_joined([example.read for example in examples])
        + torch.from_numpy(starts.repeat(read_counts)),
        read_grid=_grid(read_counts),
        shared=torch.zeros(len(examples), 0, dtype=torch.bool),
    )
    return _share_prefixes(batch, examples) if any(each.shared for each in examples) else batch


def _share_prefixes(batch: PackedBatch, examples: Sequence[Tokens]) -> PackedBatch:
    """Keep the first copy of each prefix, and point the cells of the others at it."""
    original = torch.arange(len(batch.ids))  # each row's first copy
    shared = torch.zeros_like(batch.grid.filled)
    firsts: dict[tuple[int, ...], Tensor] = {}
    for place, example in enumerate(examples):
        rows = batch.grid.rows[place, 1 : 1 + example.shared]
        original[rows] = firsts.setdefault(example.prefix, rows)
        shared[place, 1 : 1 + example.shared] = True
    kept, new_rows = original.unique(return_inverse=True)
    return PackedBatch(
        ids=batch.ids[kept],
        segments=batch.segments[kept],
        positions=batch.positions[kept],
        grid=Grid(new_rows[batch.grid.rows], batch.grid.filled, batch.grid.cells[kept]),
        read=new_rows[batch.read],
        read_grid=batch.read_grid,
        shared=shared,
    )


def window(before: list[int], after: list[int], room: int) -> tuple[list[int], list[int]]:
    """The `room` tokens nearest to where the two lists meet."""
    left = min(len(before), max(room // 2, room - len(after)))
    return before[len(before) - left :], after[: room - left]


def to_device(batch: Any, device: torch.device) -> Any:
    """Copy a nested named tuple of tensors. From pinned memory, CUDA copies without waiting."""
    if not isinstance(batch, Tensor):
        return type(batch)(*(to_device(part, device) for part in batch))
    if device.type == "cuda":
        return batch.pin_memory().to(device, non_blocking=True)
    return batch.to(device)


def _joined(sequences: Sequence[Sequence[int]]) -> Tensor:
    return torch.from_numpy(np.fromiter(chain.from_iterable(sequences), dtype=np.int64))


def _grid(counts: np.ndarray) -> Grid:
    filled = np.arange(counts.max()) < counts[:, None]
    rows = np.zeros(filled.shape, dtype=np.int64)
    rows[filled] = np.arange(counts.sum())
    return Grid(*map(torch.from_numpy, (rows, filled, np.flatnonzero(filled))))

"""Attention within each example of a packed batch: the only place where padding exists."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import PreTrainedModel

from tcsnb.models.batch import Grid
from tcsnb.models.dropout import dropout


class HeadLayout:
    """Moves (rows, hidden) to (examples, heads, longest, head size) and back, in one copy each."""

    def __init__(self, grid: Grid, heads: int, shared: Tensor | None = None) -> None:
        examples, longest = grid.rows.shape
        head = torch.arange(heads, device=grid.rows.device)
        first_head_cell = grid.cells // longest * heads * longest + grid.cells % longest
        self.shape = (examples, heads, longest)
        self.filled = self.visible = grid.filled
        if shared is not None and shared.numel():
            self.visible = torch.where(shared[:, :, None], shared[:, None], grid.filled[:, None])
        self._to_grid = (grid.rows[:, None, :] * heads + head[:, None]).flatten()
        self._to_rows = (first_head_cell[:, None] + head * longest).flatten()

    def spread(self, rows: Tensor) -> Tensor:
        by_head = rows.reshape(len(self._to_rows), -1)
        if self.visible is not self.filled:
            # A shared prefix's gradient is the sum over its examples.
            return by_head.index_select(0, self._to_grid).view(*self.shape, -1)
        return _Reorder.apply(by_head, self._to_grid, self._to_rows).view(*self.shape, -1)

    def collect(self, grid: Tensor) -> Tensor:
        size = grid.shape[-1]
        return grid.reshape(-1, size).index_select(0, self._to_rows).view(-1, self.shape[1] * size)


class _Reorder(torch.autograd.Function):
    """A gather whose gradient is a gather too: padding gets none, so nothing needs adding up."""

    @staticmethod
    def forward(context: Any, values: Tensor, there: Tensor, back: Tensor) -> Tensor:
        context.save_for_backward(back)
        return values.index_select(0, there)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[override]
        return gradient.index_select(0, *context.saved_tensors), None, None


def attend(query: Tensor, key: Tensor, value: Tensor, visible: Tensor, drop: nn.Dropout) -> Tensor:
    """Take (examples, heads, longest, head size) tensors.

    `visible` says which keys count, as (examples, keys) or (examples, queries, keys).
    """
    rate = drop.p if drop.training else 0.0
    if query.device.type == "cuda" or rate == 0:
        return functional.scaled_dot_product_attention(query, key, value, _for_heads(visible), rate)
    # With dropout, the CPU has no fused kernel, and its fallback multiplies in fp32.
    # Apple's kernel, which is taken where no gradient is needed, refuses dropout or ignores it.
    return weigh(query @ key.mT, query.shape[-1] ** -0.5, value, visible, drop)


def allow_dropout(model: nn.Module, device: torch.device) -> None:
    """Keep the encoders that take their stock path away from Apple's kernel too."""
    for part in model.modules() if device.type == "mps" else ():
        if isinstance(part, PreTrainedModel):
            part.set_attn_implementation("eager")


def weigh(scores: Tensor, scale: float, value: Tensor, visible: Tensor, drop: nn.Dropout) -> Tensor:
    """The values' mean by the softmax of (examples, heads, queries, keys) scores."""
    hide = torch.where(_for_heads(visible), 0.0, -torch.inf)
    weights = torch.add(hide, scores, alpha=scale).softmax(-1)
    return dropout(drop, weights.to(value.dtype)) @ value


def _for_heads(visible: Tensor) -> Tensor:
    return visible.view(len(visible), 1, -1, visible.shape[-1])

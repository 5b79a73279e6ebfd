"""The one training loop."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import nn
from transformers import get_linear_schedule_with_warmup

from tcsnb.errors import UserError
from tcsnb.models.batch import to_device
from tcsnb.models.hardware import Hardware, keep_freed_memory
from tcsnb.store.progress import Progress, no_progress
from tcsnb.training.checkpoint import Checkpoint, TrainingLog


@dataclass(frozen=True)
class Recipe:
    """BERT's usual optimisation: AdamW, with a rate that rises and then falls in straight lines."""

    epochs: int = 3
    batch_size: int = 32
    learning_rate: float = 2e-5
    warmup: float = 0.1  # share of all steps
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    adam_epsilon: float = 1e-6
    bias_correction: bool = False  # BERT's own Adam has none, nor has either release
    seed: int = 42

    def __post_init__(self) -> None:
        for name in ("epochs", "batch_size", "learning_rate"):
            if not getattr(self, name) > 0:
                raise UserError(f"{name} must be above 0, not {getattr(self, name)}.")


class Objective(nn.Module):
    """A model with its examples. `forward` takes what `batch` made, and returns the mean loss."""

    size: int  # examples in an epoch

    def batch(self, indices: np.ndarray, random: np.random.Generator) -> tuple | list[tuple]:
        """A named tuple of tensors on the host. Whatever is random comes from `random`.

        A batch too large for memory is a list of such parts, whose losses add up to its own.
        """
        raise NotImplementedError


def train(
    objective: Objective,
    recipe: Recipe,
    hardware: Hardware,
    *,
    checkpoint: Path | None = None,
    checkpoint_minutes: float = 10,
    progress: Progress = no_progress,
    after_epoch: Callable[[int], None] | None = None,
) -> TrainingLog:
    """Train in place. If `checkpoint` exists, go on from it to the uninterrupted result."""
    steps_per_epoch = math.ceil(objective.size / recipe.batch_size)
    total = steps_per_epoch * recipe.epochs
    torch.manual_seed(recipe.seed)
    stepper = Stepper(objective, recipe, hardware, total)
    saved = Checkpoint(checkpoint, checkpoint_minutes, asdict(recipe) | {"size": objective.size})
    log = saved.restore(objective, stepper.stateful, hardware.device)

    unread = []  # losses wait on the device, so that the host can run ahead of it
    started = time.perf_counter() - log.seconds
    order = None
    for step in range(len(log.losses), total):
        epoch, place = divmod(step, steps_per_epoch)
        if order is None or place == 0:
            order = np.random.default_rng([recipe.seed, 0, epoch]).permutation(objective.size)
        indices = order[place * recipe.batch_size : (place + 1) * recipe.batch_size]
        unread.append(
            stepper(objective.batch(indices, np.random.default_rng([recipe.seed, 1, step])))
        )
        log.examples += len(indices)
        progress("training", step + 1, total)

        epoch_over, save_now = place == steps_per_epoch - 1, saved.is_due()
        if epoch_over or save_now:
            log.losses += torch.stack(unread).tolist()
            log.seconds = time.perf_counter() - started
            unread.clear()
            if not math.isfinite(log.losses[-1]):
                raise UserError(f"The loss is not finite at step {step + 1}. Lower learning_rate.")
            if epoch_over and after_epoch:
                after_epoch(epoch + 1)
                objective.train()
            if save_now:
                saved.save(objective, stepper.stateful, hardware.device, log)
            started = time.perf_counter() - log.seconds
    objective.eval()
    return log


class Stepper:
    """Takes one optimiser step a call, and never reads a value back from the device."""

    def __init__(
        self, objective: Objective, recipe: Recipe, hardware: Hardware, steps: int
    ) -> None:
        device = hardware.device
        if device.type == "cpu":
            keep_freed_memory()
        # Accelerate keeps its first settings for the whole process; a notebook may change them.
        AcceleratorState._reset_state(reset_partial_state=True)
        self._accelerator = Accelerator(
            cpu=device.type == "cpu",
            mixed_precision="no" if hardware.precision == "fp32" else hardware.precision,
            device_placement=False,
        )
        self._hardware, self._recipe = hardware, recipe
        self._objective = objective.to(device).train()
        self._trained = [weight for weight in objective.parameters() if weight.requires_grad]
        optimizer = _make_optimizer(self._trained, recipe)
        self._schedule = get_linear_schedule_with_warmup(
            optimizer, int(recipe.warmup * steps), steps
        )
        self._optimizer = self._accelerator.prepare(optimizer)
        self.stateful: dict[str, Any] = {"optimizer": optimizer, "schedule": self._schedule}
        if self._accelerator.scaler is not None:
            self.stateful["scaler"] = self._accelerator.scaler

    def __call__(self, batch: tuple | list[tuple]) -> torch.Tensor:
        losses = [self._backward(part) for part in (batch if isinstance(batch, list) else [batch])]
        self._accelerator.clip_grad_norm_(self._trained, self._recipe.max_gradient_norm)
        self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()
        return sum(losses[1:], losses[0])

    def _backward(self, part: tuple) -> torch.Tensor:
        with self._hardware.autocast():
            loss = self._objective(to_device(part, self._hardware.device))
        self._accelerator.backward(loss)
        return loss.detach()


def _make_optimizer(weights: list[nn.Parameter], recipe: Recipe) -> torch.optim.AdamW:
    groups: list[dict[str, Any]] = [
        {"params": [w for w in weights if w.ndim > 1], "weight_decay": recipe.weight_decay},
        {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},  # biases and norms
    ]
    optimizer = torch.optim.AdamW(groups, recipe.learning_rate, eps=recipe.adam_epsilon, fused=True)
    if not recipe.bias_correction:
        # With its count this high, Adam's corrections are 1, and the fused kernel still serves.
        for weight in weights:
            optimizer.state[weight] = {
                "step": torch.tensor(1e5, device=weight.device),
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
            }
    return optimizer

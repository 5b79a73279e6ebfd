"""The one training loop."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import nn
from transformers import get_linear_schedule_with_warmup

from tcsnb.errors import UserError
from tcsnb.models.attention import allow_dropout
from tcsnb.models.batch import to_device
from tcsnb.models.hardware import Hardware
from tcsnb.models.memory import expect_new_shape, keep_freed_memory
from tcsnb.store.progress import Progress, no_progress
from tcsnb.training.checkpoint import Checkpoint, TrainingLog
from tcsnb.training.distributed import process_group
from tcsnb.training.objective import Objective


@dataclass(frozen=True)
class Hyperparameters:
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


def train(
    objective: Objective,
    settings: Hyperparameters,
    hardware: Hardware,
    *,
    gradient_accumulation: int = 1,
    processes: int = 1,
    checkpoint: Path | None = None,
    checkpoint_minutes: float = 10,
    progress: Progress = no_progress,
    after_epoch: Callable[[int], None] | None = None,
) -> TrainingLog:
    """Train in place. If `checkpoint` exists, go on from it to the uninterrupted result.

    Each batch is shared among `processes`, which do it in `gradient_accumulation` parts each.
    """
    saved = Checkpoint(checkpoint, checkpoint_minutes, asdict(settings) | {"size": objective.size})
    parts = processes * gradient_accumulation
    # The main process's capacity holds for all, as all must cut a batch alike.
    loop = partial(_loop, objective, settings, saved, parts=parts, capacity=hardware.capacity)
    with process_group(processes, hardware, loop):
        return loop(hardware=hardware, progress=progress, after_epoch=after_epoch)


def _loop(
    objective: Objective,
    settings: Hyperparameters,
    saved: Checkpoint,
    *,
    parts: int,
    capacity: int,
    hardware: Hardware,
    progress: Progress = no_progress,
    after_epoch: Callable[[int], None] | None = None,
) -> TrainingLog:
    steps_per_epoch = math.ceil(objective.size / settings.batch_size)
    total = steps_per_epoch * settings.epochs
    torch.manual_seed(settings.seed)
    optimizer_step = OptimizerStep(objective, settings, hardware, total)
    log = saved.restore(objective, optimizer_step.stateful, hardware.device)

    unread = []  # losses wait on the device, so that the host can run ahead of it
    started = time.perf_counter() - log.seconds
    order = None
    for step in range(len(log.losses), total):
        epoch, place = divmod(step, steps_per_epoch)
        if order is None or place == 0:
            order = np.random.default_rng([settings.seed, 0, epoch]).permutation(objective.size)
        indices = order[place * settings.batch_size : (place + 1) * settings.batch_size]
        batch = objective.parts(
            indices, np.random.default_rng([settings.seed, 1, step]), parts, capacity
        )
        unread.append(optimizer_step(batch, [settings.seed, 2, step] if parts > 1 else ()))
        log.examples += len(indices)
        progress("training", step + 1, total)

        epoch_over, save_now = (
            place == steps_per_epoch - 1,
            optimizer_step.is_main and saved.is_due(),
        )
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
                saved.save(objective, optimizer_step.stateful, hardware.device, log)
            started = time.perf_counter() - log.seconds
    objective.eval()
    return log


class OptimizerStep:
    """Takes one optimiser step a call, and never reads a value back from the device."""

    def __init__(
        self, objective: Objective, settings: Hyperparameters, hardware: Hardware, steps: int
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
        self._hardware, self._settings = hardware, settings
        allow_dropout(objective, device)
        self._objective = objective.to(device).train()
        self._trained = [weight for weight in objective.parameters() if weight.requires_grad]
        optimizer = _make_optimizer(self._trained, settings)
        self._schedule = get_linear_schedule_with_warmup(
            optimizer, int(settings.warmup * steps), steps
        )
        self._optimizer = self._accelerator.prepare(optimizer)
        self.stateful: dict[str, Any] = {"optimizer": optimizer, "schedule": self._schedule}
        if self._accelerator.scaler is not None:
            self.stateful["scaler"] = self._accelerator.scaler
        self.is_main = self._accelerator.is_main_process

    def __call__(self, parts: Sequence[tuple], dropout_seed: Sequence[int] = ()) -> torch.Tensor:
        """The loss of a batch, of whose parts each process takes its share.

        With a `dropout_seed`, a part's dropout does not depend on which process takes it.
        """
        rank, processes = self._accelerator.process_index, self._accelerator.num_processes
        loss = torch.zeros((), device=self._hardware.device)
        with _explaining_lack_of_memory():
            for number in range(rank, len(parts), processes):
                if dropout_seed:
                    torch.manual_seed(
                        np.random.default_rng([*dropout_seed, number]).integers(2**62)
                    )
                loss += self._backward(parts[number])
            if rank >= len(parts):  # a short last batch: still bring gradients to the sum
                self._backward(parts[0], weight=0)
            if processes > 1:
                self._add_up([loss, *(w.grad for w in self._trained if w.grad is not None)])
            self._accelerator.clip_grad_norm_(self._trained, self._settings.max_gradient_norm)
            self._optimizer.step()
        self._schedule.step()
        self._optimizer.zero_grad()
        return loss

    def _backward(self, part: tuple, weight: float = 1) -> torch.Tensor:
        expect_new_shape(self._hardware.device)
        with self._hardware.autocast():
            loss = weight * self._objective(to_device(part, self._hardware.device))
        self._accelerator.backward(loss)
        return loss.detach()

    def _add_up(self, tensors: list[torch.Tensor]) -> None:
        """Replace each tensor by its sum over the processes, in one exchange."""
        sums = self._accelerator.reduce(torch.cat([each.flatten() for each in tensors]), "sum")
        for each, total in zip(tensors, sums.split([t.numel() for t in tensors]), strict=True):
            each.copy_(total.view_as(each))


@contextmanager
def _explaining_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:  # only CUDA's has a class of its own
        if not any(words in str(error) for words in ("out of memory", "can't allocate memory")):
            raise
        raise UserError(
            "The device ran out of memory. Double gradient_accumulation: the batch "
            "stays the same, and less of it is held at a time."
        ) from None


def _make_optimizer(weights: list[nn.Parameter], settings: Hyperparameters) -> torch.optim.AdamW:
    groups: list[dict[str, Any]] = [
        {"params": [w for w in weights if w.ndim > 1], "weight_decay": settings.weight_decay},
        {"params": [w for w in weights if w.ndim <= 1], "weight_decay": 0.0},  # biases and norms
    ]
    optimizer = torch.optim.AdamW(
        groups, settings.learning_rate, eps=settings.adam_epsilon, fused=True
    )
    if not settings.bias_correction:
        # With its count this high, Adam's corrections are 1, and the fused kernel still serves.
        for weight in weights:
            optimizer.state[weight] = {
                "step": torch.tensor(1e5, device=weight.device),
                "exp_avg": torch.zeros_like(weight),
                "exp_avg_sq": torch.zeros_like(weight),
            }
    return optimizer

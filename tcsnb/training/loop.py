"""The one training loop."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import torch

from tcsnb.errors import UserError
from tcsnb.models.hardware import Hardware
from tcsnb.store.progress import Progress, no_progress
from tcsnb.training.checkpoint import Checkpoint, TrainingLog
from tcsnb.training.objective import Objective
from tcsnb.training.step import Recipe, Stepper
from tcsnb.training.team import team

__all__ = ["Recipe", "train"]


def train(
    objective: Objective,
    recipe: Recipe,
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
    saved = Checkpoint(checkpoint, checkpoint_minutes, asdict(recipe) | {"size": objective.size})
    parts = processes * gradient_accumulation
    # The leader's room holds for all, as all must cut a batch alike.
    loop = partial(_loop, objective, recipe, saved, parts=parts, room=hardware.room)
    with team(processes, hardware, loop):
        return loop(hardware=hardware, progress=progress, after_epoch=after_epoch)


def _loop(
    objective: Objective,
    recipe: Recipe,
    saved: Checkpoint,
    *,
    parts: int,
    room: int,
    hardware: Hardware,
    progress: Progress = no_progress,
    after_epoch: Callable[[int], None] | None = None,
) -> TrainingLog:
    steps_per_epoch = math.ceil(objective.size / recipe.batch_size)
    total = steps_per_epoch * recipe.epochs
    torch.manual_seed(recipe.seed)
    stepper = Stepper(objective, recipe, hardware, total)
    log = saved.restore(objective, stepper.stateful, hardware.device)

    unread = []  # losses wait on the device, so that the host can run ahead of it
    started = time.perf_counter() - log.seconds
    order = None
    for step in range(len(log.losses), total):
        epoch, place = divmod(step, steps_per_epoch)
        if order is None or place == 0:
            order = np.random.default_rng([recipe.seed, 0, epoch]).permutation(objective.size)
        indices = order[place * recipe.batch_size : (place + 1) * recipe.batch_size]
        batch = objective.parts(indices, np.random.default_rng([recipe.seed, 1, step]), parts, room)
        unread.append(stepper(batch, [recipe.seed, 2, step] if parts > 1 else ()))
        log.examples += len(indices)
        progress("training", step + 1, total)

        epoch_over, save_now = place == steps_per_epoch - 1, stepper.leads and saved.is_due()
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

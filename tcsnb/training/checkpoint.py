"""All that an interrupted training needs to go on, in one file."""

import logging
import pickle
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from tcsnb.errors import UserError
from tcsnb.store.atomic import atomic
from tcsnb.store.run import SAVE_NOW

FORMAT_VERSION = 1
logger = logging.getLogger(__name__)


@dataclass
class TrainingLog:
    losses: list[float] = field(default_factory=list)  # one a step
    examples: int = 0  # over all epochs
    seconds: float = 0.0  # in steps alone: no loading, saving or evaluation

    def metrics(self) -> dict[str, Any]:
        """With the mean loss in each tenth of the steps, where a stalled training shows."""
        tenths = (part for part in np.array_split(self.losses, 10) if len(part))
        return {
            "train_seconds": round(self.seconds, 2),
            "train_examples": self.examples,
            "train_losses": [round(float(part.mean()), 4) for part in tenths],
        }


class Checkpoint:
    """Saves to `path` every so many minutes. With no path, it does nothing."""

    def __init__(self, path: Path | None, minutes: float, settings: dict[str, Any]) -> None:
        self._path, self._seconds = path, minutes * 60
        self._settings = settings | {"format_version": FORMAT_VERSION}
        self._last_saved = time.monotonic()

    def is_due(self) -> bool:
        if self._path is None:
            return False
        asked = self._path.with_name(SAVE_NOW).exists()  # by a job that is about to be stopped
        return asked or time.monotonic() - self._last_saved >= self._seconds

    def save(
        self, model: nn.Module, stateful: dict[str, Any], device: torch.device, log: TrainingLog
    ) -> None:
        assert self._path is not None
        state = {
            "settings": self._settings,
            "log": asdict(log),
            # Frozen weights come back with the model that training started from.
            "weights": {
                name: w.detach() for name, w in model.named_parameters() if w.requires_grad
            },
            "stateful": {name: part.state_dict() for name, part in stateful.items()},
            "random": {"cpu": torch.get_rng_state()},
        }
        if device.type != "cpu":
            state["random"][device.type] = torch.get_device_module(device).get_rng_state(device)  # type: ignore[index]
        with atomic(self._path) as scratch:
            try:
                torch.save(state, scratch)
            except RuntimeError:  # torch's own words name neither the file nor the cause
                raise UserError(f"{self._path} could not be written. Is the disk full?") from None
        self._path.with_name(SAVE_NOW).unlink(missing_ok=True)
        self._last_saved = time.monotonic()

    def restore(
        self, model: nn.Module, stateful: dict[str, Any], device: torch.device
    ) -> TrainingLog:
        """Load what was saved, if anything, and return the log so far."""
        if self._path is None or not self._path.exists():
            return TrainingLog()
        try:
            state = torch.load(self._path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            logger.warning("%s is damaged, so training starts again.", self._path)
            return TrainingLog()
        if state["settings"] != self._settings:
            logger.warning("%s has other settings, so training starts again.", self._path)
            return TrainingLog()
        model.load_state_dict(state["weights"], strict=False)
        for name in stateful.keys() & state["stateful"].keys():
            stateful[name].load_state_dict(state["stateful"][name])
        torch.set_rng_state(state["random"]["cpu"])
        if device.type != "cpu" and device.type in state["random"]:
            torch.get_device_module(device).set_rng_state(state["random"][device.type], device)
        log = TrainingLog(**state["log"])
        logger.warning("Resuming from the checkpoint at step %d.", len(log.losses))
        return log

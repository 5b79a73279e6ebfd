"""Which device a model runs on, and in what precision."""

import platform
from dataclasses import dataclass

import torch

from tcsnb.errors import UserError

_DTYPES = {"fp32": torch.float32, "bf16": torch.bfloat16, "fp16": torch.float16}


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    precision: str

    def autocast(self) -> torch.autocast:
        if self.precision == "fp32":
            return torch.autocast(self.device.type, enabled=False)
        return torch.autocast(self.device.type, _DTYPES[self.precision])

    def precast(self, module: torch.nn.Module) -> None:
        """Cast for good what autocast casts at every call. The module then needs autocast."""
        for part in module.modules():
            if isinstance(part, torch.nn.Linear):
                part.to(_DTYPES[self.precision])

    @property
    def capacity(self) -> int:
        """How many times as many tokens it takes in one pass as a laptop or a 16 GB card."""
        if self.device.type != "cuda":
            return 1
        return max(1, round(torch.cuda.get_device_properties(self.device).total_memory / 2**34))

    def __str__(self) -> str:
        if self.device.type == "cuda":
            return f"{torch.cuda.get_device_name(self.device)}, {self.precision}"
        if self.device.type == "cpu":
            return (
                f"CPU ({platform.machine()}, {torch.get_num_threads()} threads), {self.precision}"
            )
        return f"{self.device}, {self.precision}"


def choose_hardware(device: str = "auto", precision: str = "auto") -> Hardware:
    """Resolve `auto`. A named device that is missing is an error, never the CPU instead."""
    chosen = _find_device(device)
    if precision == "auto":
        precision = _native_precision(chosen)
    if precision not in _DTYPES:
        raise UserError(f"Unknown precision {precision!r}. Use auto, {', '.join(_DTYPES)}.")
    if precision == "fp16" and chosen.type != "cuda":
        raise UserError("fp16 needs a CUDA device. Use auto, bf16 or fp32.")
    return Hardware(chosen, precision)


def _find_device(name: str) -> torch.device:
    # The count alone includes cards whose driver is too old for this torch.
    cards = torch.cuda.device_count() if torch.cuda.is_available() else 0
    present = [f"cuda:{index}" for index in range(cards)]
    present += ["mps", "cpu"] if torch.backends.mps.is_available() else ["cpu"]
    wanted = {"auto": present[0], "cuda": "cuda:0"}.get(name, name)
    if wanted not in present:
        unusable = torch.cuda.device_count() > cards
        raise UserError(
            f"Device {name!r} is not available. This machine has: {', '.join(present)}."
            + " Its NVIDIA card does not start; the driver may be too old for this torch."
            * unusable
        )
    return torch.device(wanted)


def _native_precision(device: torch.device) -> str:
    if device.type == "cuda":
        # Cards before Ampere only emulate bf16.
        return "bf16" if torch.cuda.get_device_capability(device)[0] >= 8 else "fp16"
    if device.type == "mps":
        return "bf16" if torch.backends.mps.is_macos_or_newer(14, 0) else "fp32"
    return "bf16" if torch.cpu._is_avx512_bf16_supported() else "fp32"

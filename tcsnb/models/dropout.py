"""Dropout whose mask is cheap to draw on a CPU."""

import numpy as np
import torch
from torch import Tensor, nn


def dropout(module: nn.Dropout, values: Tensor) -> Tensor:
    """Apply `module`, with 16 random bits an element on a CPU.

    There torch's own Bernoulli draws take a sixth of a whole BERT training step.
    """
    if values.device.type != "cpu" or not module.training or not 0 < module.p < 1:
        return module(values)
    # Seeded from torch, so that its seed and its saved state still decide every mask.
    source = np.random.SFC64(int(torch.randint(2**62, ())))
    count = values.numel()
    draws = source.random_raw(-(-count // 4)).view(np.uint16)[:count]
    kept = torch.from_numpy((draws >= round(module.p * 2**16)).view(np.uint8))
    return values * kept.view(values.shape).to(values.dtype).div_(1 - module.p)

"""Where the position that gives a prediction looks."""

import numpy as np
import torch

from tcsnb.inspection.probes import Probe
from tcsnb.models.hardware import Hardware


def attention(probe: Probe, hardware: Hardware) -> np.ndarray:
    """(layers, words), averaged over the heads. What a row lacks of 1 went to special tokens."""
    model, ids = probe.model, torch.tensor([probe.tokens.ids], device=hardware.device)
    usual = model.config._attn_implementation
    model.set_attn_implementation("eager")  # the fused kernels never form the weights
    try:
        with torch.no_grad(), hardware.autocast():
            layers = model.base_model(**probe.inputs(ids), output_attentions=True).attentions
    finally:
        model.set_attn_implementation(usual)
    return probe.by_word(torch.stack(layers)[:, 0, :, probe.tokens.read[0]].mean(1))

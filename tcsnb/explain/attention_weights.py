"""Where the position that gives a prediction looks."""

import numpy as np
import torch

from tcsnb.explain.attribution_targets import AttributionTarget
from tcsnb.models.hardware import Hardware


def attention(target: AttributionTarget, hardware: Hardware) -> np.ndarray:
    """(layers, words), averaged over the heads. What a row lacks of 1 went to special tokens."""
    model, ids = target.model, torch.tensor([target.tokens.ids], device=hardware.device)
    usual = model.config._attn_implementation
    model.set_attn_implementation("eager")  # the fused kernels never form the weights
    try:
        with torch.no_grad(), hardware.autocast():
            layers = model.base_model(**target.inputs(ids), output_attentions=True).attentions
    finally:
        model.set_attn_implementation(usual)
    return target.by_word(torch.stack(layers)[:, 0, :, target.tokens.read[0]].mean(1))

"""The one training loop, its checkpoints, and the masked-word loss."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "loop": ["Hyperparameters", "train"],
        "masked_lm": ["NOT_NEXT", "Masked", "MaskedLMObjective", "Target"],
        "objective": ["Objective"],
    },
)

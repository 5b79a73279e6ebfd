"""The packed encoder, each family's parts, loading and devices."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "batch": ["pack"],
        "hardware": ["choose_hardware"],
        "loading": ["hub_revision", "model_at_epoch"],
    },
)

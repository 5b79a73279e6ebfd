"""Run folders, manifests and atomic writes."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "model_names": ["model_title"],
        "run": ["HELD_OUT", "HELD_OUT_PREFIX", "Run", "TUPLES", "read_records"],
    },
)

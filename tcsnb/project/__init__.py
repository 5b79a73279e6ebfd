"""What `runs/` is told of tcsnb: its notebooks, their inputs and costs, and a user's copy."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "bundle": ["PROJECT", "STAGE_VERSIONS"],
        "measured": ["measured_table", "restore_parameters", "restore_runs", "results_table"],
    },
)

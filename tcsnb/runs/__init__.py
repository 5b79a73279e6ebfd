"""Plans, their execution through papermill, and reports. Nothing here knows about language."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "driver": ["report_plan", "run_plan"],
        "project": ["Project"],
    },
)

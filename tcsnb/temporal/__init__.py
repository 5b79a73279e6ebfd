"""What is particular to time: dimensions, labels, distances, soft targets and amounts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "amounts": ["filled_unit", "find_amounts"],
        "dimensions": ["DIMENSIONS", "MAIN_DIMENSIONS"],
        "distances": ["distance_matrix"],
        "distributions": ["Distribution"],
    },
)

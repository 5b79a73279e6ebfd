"""The tasks that a model can be fine-tuned on, and their examples. Nothing here needs torch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "definitions": ["Task"],
        "labelled_sets": ["LABELLED_SETS", "read_labelled_events", "set_caveats"],
        "own_events": ["own_caveats", "read_own_events", "split_events", "without_sentences"],
        "sets": ["read_test", "read_training", "unseen"],
    },
)

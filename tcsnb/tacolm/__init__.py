"""TacoLM (Zhou et al. 2020): a masked language model that learns values from mined tuples."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "dataset": ["TupleDataset", "index_tuples", "take_tuples"],
        "model": ["TemporalModel", "add_value_tokens", "set_trainable"],
        "objective": ["Masking", "NaiveObjective", "TacoObjective"],
        "smoothing": ["soft_targets"],
        "splits": ["down_sample", "hold_out", "label_weights", "with_labels"],
        "tuple_sources": ["find_tuples", "held_out_tuples", "tuple_caveats"],
    },
)

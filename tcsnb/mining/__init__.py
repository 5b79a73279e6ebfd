"""From a corpus to temporal arguments, and from those to (event, dimension, value) tuples."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "events": ["make_tuples"],
        "merge": ["merge_tuples"],
        "inspection": ["mine_sentences"],
        "parsing": ["find_arguments", "has_parser"],
        "pipeline": ["choose_shard", "mine"],
        "rules": ["label_argument", "possible_labels"],
        "sentences": ["split_sentences"],
        "stated": ["find_stated_times"],
    },
)

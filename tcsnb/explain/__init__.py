"""Saliency, attention and embeddings."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "attention_weights": ["attention"],
        "attribution": ["deletion_test", "saliency"],
        "attribution_targets": ["event_target"],
        "embeddings": ["verb_vectors"],
    },
)

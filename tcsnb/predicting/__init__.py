"""What `predict` and `annotate` return, and the spaCy component."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "annotation": ["Annotation"],
        "annotator": ["Annotator"],
        "model_comparison": ["compare_predictions"],
        "prediction": ["Prediction"],
    },
)

"""Fine-tuning an encoder on a task, and asking the result."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "answer_forms": ["answer_value", "normalize_units"],
        "answerer": ["Answerer"],
        "classifiers": ["start_classifier"],
        "consistency": ["amount_checks"],
        "ensemble": ["Ensemble", "load_answerer"],
        "folds": ["CrossValidation"],
        "model": ["Classifier"],
        "objective": ["make_objective"],
    },
)

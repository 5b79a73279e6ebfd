"""Other people's models as predictors: a language model asked by prompts, or a function."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "model": ["PromptedModel"],
        "predictors": ["load_predictor"],
        "prompts": ["DEFAULT_PROMPTS", "fill"],
    },
)

"""Task-adaptive pretraining (TAPT), with the masking strategies of Kimura et al. (2021)."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "inputs": ["TEST_TEXT_CAVEAT", "corpus_pairs", "question_pairs"],
        "masking": ["Strategy", "draw", "masked_share", "tfidf_scores"],
        "model": ["MaskedLM"],
        "objective": ["TaptObjective"],
        "words": ["find_words", "read_stop_words", "read_time_words"],
    },
)

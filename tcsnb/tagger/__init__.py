"""The default model: one encoder pass that finds a text's events and says when and how long."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "behaviour": ["read_cases", "run_cases"],
        "distillation": ["add_teacher"],
        "examples": [
            "held_out_sentences",
            "labelled_sentences",
            "parse_gold",
            "timeml_documents",
            "timeml_sentences",
            "udstime_sentences",
        ],
        "model": ["Tagger", "mark_events"],
        "network": ["Network"],
        "objective": ["LossWeights", "TaggerObjective"],
        "own_examples": ["own_sentences", "replay_sentences"],
        "scores": [
            "Score",
            "as_metrics",
            "score_detection",
            "score_labelled",
            "score_udstime",
            "share",
        ],
        "targets": ["label_target"],
        "whole_text": ["tag_text"],
    },
)

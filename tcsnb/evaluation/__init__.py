"""Metrics and their intervals. Nothing here imports torch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "bootstrap": ["mean_interval"],
        "clusters": ["project", "separation"],
        "comparison": ["compare_with_first", "line_up"],
        "em_f1": ["log_losses", "score_predictions"],
        "intrinsic": ["READINGS", "as_metrics", "best_constant", "measure"],
        "layout": ["as_numbers", "as_text", "legend"],
        "matching": ["without_shared"],
        "members": ["Member", "as_records", "read_held_out", "read_members"],
        "paired": ["paired_interval", "tally"],
        "papers": ["PATTERNS", "TABLES"],
        "recipes": ["LEGEND", "changes_as_text", "caveats_of", "compare", "read_trials"],
        "task_predictions": ["TaskPredictions"],
        "voting": ["agreement", "majority_vote", "margin", "mean_probability"],
    },
)

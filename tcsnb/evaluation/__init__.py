"""Metrics and their intervals. Nothing here imports torch."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "bootstrap": ["mean_interval"],
        "changes": ["change_metrics"],
        "clusters": ["project", "separation"],
        "comparison": ["compare_with_paper"],
        "em_f1": ["log_losses", "score_predictions"],
        "event_scores": ["with_others"],
        "intrinsic": ["READINGS", "as_metrics", "best_constant", "measure"],
        "matching": ["without_shared"],
        "members": ["Member", "read_held_out", "read_members"],
        "paired": ["group_scores", "paired_interval"],
        "papers": ["TABLES"],
        "recipes": ["compare_recipes"],
        "task_predictions": ["TaskPredictions"],
        "voting": ["agreement", "majority_vote", "margin", "mean_probability"],
    },
)

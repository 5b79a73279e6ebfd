"""Figures from result objects, and widgets that wire controls to them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__,
    submod_attrs={
        "comparison_plots": [
            "agreement_map",
            "differences",
            "em_by_category",
            "frame_as_html",
            "recipe_changes",
        ],
        "distribution_plots": ["distribution_panels", "probabilities"],
        "embedding_plots": ["dots", "embedding_panels"],
        "masking_plots": ["marked_text"],
        "temporal_plots": ["counted", "distance_bars", "distribution_lines", "tuple_counts"],
        "training_plots": ["loss_curve", "score_bars"],
        "widgets.browser": ["RunBrowser"],
        "widgets.embedding_view": ["EmbeddingView"],
        "widgets.masking_view": ["MaskingView"],
        "widgets.mining_view": ["MiningView"],
        "word_plots": ["explanation_figure", "mined_examples", "one_of_each"],
    },
)

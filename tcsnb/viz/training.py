"""Figures of a training and of its scores."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tcsnb.evaluation.mctaco import Score
from tcsnb.viz.style import COLOURS, COLUMN, PAGE, new_figure


def loss_curve(losses: Sequence[float], epochs: int) -> Figure:
    progress = np.arange(1, len(losses) + 1) / len(losses) * epochs
    window = max(1, len(losses) // 15)
    smooth = pd.Series(losses).rolling(window, center=True, min_periods=1).mean()
    with new_figure(COLUMN, 2.1) as figure:
        axes = figure.subplots()
        axes.plot(progress, losses, color=COLOURS[0], alpha=0.25, linewidth=0.6, label="each step")
        axes.plot(progress, smooth, color=COLOURS[0], label=f"mean of {window}")
        axes.set(xlabel="Epochs", ylabel="Training loss (nats)", xlim=(0, epochs), ylim=(0, None))
        figure.legend(loc="outside upper right", ncols=2)
    return figure


def scores_by_category(score: Score) -> Figure:
    rows = {
        **score.by_category,
        "All": {"em": score.em, "f1": score.f1, "questions": score.questions},
    }
    places = np.arange(len(rows))
    with new_figure(PAGE, 2.4) as figure:
        axes = figure.subplots()
        for shift, measure in ((-0.19, "em"), (0.19, "f1")):
            heights = [100 * row[measure] for row in rows.values()]
            bars = axes.bar(places + shift, heights, 0.36, label=measure.upper())
            axes.bar_label(bars, fmt="%.1f", padding=1, fontsize=7)
        axes.set_xticks(
            places, [f"{name}\n{row['questions']:,} questions" for name, row in rows.items()]
        )
        axes.set(ylabel="Score (%)", ylim=(0, 118), yticks=range(0, 101, 20))
        axes.tick_params(axis="x", labelsize=7.5)
        axes.margins(x=0.02)
        axes.legend(loc="upper right", ncols=2, borderaxespad=0)
        axes.set_title(" ".join(score.caveats), loc="left", fontsize=7, wrap=True)
    return figure

"""Figures of a training and of its scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from tcsnb.viz.style import COLOURS, COLUMN, PAGE, drawable, new_figure, wrapped


def loss_curve(losses: Sequence[float], epochs: int) -> Figure:
    progress = np.arange(1, len(losses) + 1) / len(losses) * epochs
    window = max(1, len(losses) // 15)
    smooth = pd.Series(losses).rolling(window, center=True, min_periods=1).mean()
    with new_figure(COLUMN, 2.1) as figure:
        axes = figure.subplots()
        axes.plot(progress, losses, color=COLOURS[0], alpha=0.25, linewidth=0.6, label="each step")
        axes.plot(progress, smooth, color=COLOURS[0], label=f"mean of {window}")
        axes.set(xlabel="Epochs", ylabel="Training loss", xlim=(0, epochs), ylim=(0, None))
        figure.legend(loc="outside upper right", ncols=2)
    return figure


def score_bars(metrics: Mapping[str, Any], caveats: Sequence[str] = ()) -> Figure:
    """EM and F1 by MC-TACO's category, or precision, recall and F1 by another task's class."""
    if "by_category" in metrics:
        groups, unit = {**metrics["by_category"], "All": metrics}, "questions"
        measures = {"em": "EM", "f1": "F1"}
    else:
        groups, unit = metrics["by_class"], "rows"
        measures = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    places, width = np.arange(len(groups)), 0.76 / len(measures)
    notes = wrapped(" ".join(caveats), PAGE - 0.7, 7)
    with new_figure(PAGE, 2.3 + 0.12 * len(notes)) as figure:
        axes = figure.subplots()
        for index, (measure, label) in enumerate(measures.items()):
            heights = [100 * group[measure] for group in groups.values()]
            shift = (index - (len(measures) - 1) / 2) * width
            bars = axes.bar(places + shift, heights, 0.95 * width, label=label)
            axes.bar_label(bars, fmt="%.1f", padding=1, fontsize=6.5)
        names = [f"{drawable(name)}\n{group[unit]:,} {unit}" for name, group in groups.items()]
        axes.set_xticks(places, names)
        axes.set(ylabel="Score (%)", ylim=(0, 122), yticks=range(0, 101, 20))
        axes.tick_params(axis="x", labelsize=7.5)
        axes.margins(x=0.02)
        axes.legend(loc="upper right", ncols=len(measures), borderaxespad=0)
        axes.set_title("\n".join(notes), loc="left", fontsize=7)
    return figure

"""Figures of tuples, targets, distributions and distances."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from pydantic import NonNegativeInt

from tcsnb.evaluation.intrinsic import Distances
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.numbers import redrawable
from tcsnb.viz.style import COLUMN, MARKERS, PAGE, StyledFigure, drawable, new_figure


class Count(NamedTuple):
    dimension: str
    value: str
    tuples: NonNegativeInt


def counted(counts: Mapping[str, Mapping[str, int]]) -> list[Count]:
    return [Count(name, *entry) for name, values in counts.items() for entry in values.items()]


@redrawable("tuple_counts", Count)
def tuple_counts(rows: Sequence[Count], note: str = "") -> StyledFigure:
    """The paper's Figure 4, beside the durations by unit."""
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.dimension.replace("_", " ").capitalize()] += row.tuples
    units = {row.value: row.tuples for row in rows if row.dimension.lower() == "duration"}
    panels = {"By dimension": totals, "Durations by unit": units}
    with new_figure(PAGE, 2.4) as figure:
        for axes, (title, values) in zip(figure.subplots(1, 2), panels.items(), strict=True):
            axes.bar_label(axes.barh([*values], [*values.values()]), fmt="{:,.0f}", padding=2)
            axes.invert_yaxis()
            axes.margins(x=0.2)
            axes.locator_params(axis="x", nbins=4, integer=True)
            axes.set(title=title, xlabel="Tuples")
        figure.supxlabel(drawable(note), fontsize=6.5, color="0.3", wrap=True)
    return figure


def distribution_lines(series: Mapping[str, Distribution], ylabel: str = "Probability") -> Figure:
    """Distributions of one dimension, a line each."""
    first = next(iter(series.values()))
    with new_figure(1.5 * COLUMN, 2.4) as figure:
        axes = figure.subplots()
        lines = [
            axes.plot(each.probabilities, marker=MARKERS[index % len(MARKERS)], markersize=3)[0]
            for index, each in enumerate(series.values())
        ]
        axes.set_xticks(range(len(first.labels)), first.labels, rotation=35, ha="right")
        axes.set(xlabel=DIMENSIONS[first.dimension].title, ylabel=ylabel, ylim=(0, None))
        axes.legend(lines, [*series])
    return figure


def distance_bars(
    systems: Mapping[str, Distances], title: str, caveats: Sequence[str] = ()
) -> Figure:
    """Each system's mean distance by dimension, with its interval."""
    names = [name for name in MAIN_DIMENSIONS if name in next(iter(systems.values())).means]
    width = 0.8 / len(systems)
    with new_figure(PAGE, 2.6) as figure:
        axes = figure.subplots()
        bars: list[Any] = []
        for index, distances in enumerate(systems.values()):
            means = np.array([distances.means[name] for name in names])
            errors = abs(np.array([distances.intervals[name] for name in names]).T - means)
            places = np.arange(len(names)) + (index + 0.5) * width - 0.4
            style = {"linewidth": 0.8, "ecolor": "0.55"}
            bars.append(axes.bar(places, means, width * 0.92, yerr=errors, error_kw=style))
        ticks = [
            f"{DIMENSIONS[name].title}\n{len(DIMENSIONS[name].labels)} labels" for name in names
        ]
        axes.set_xticks(range(len(names)), ticks)
        spare = 0.6 + max(0, 3 - len(names)) / 2  # so that one or two groups are not stretched
        axes.set(ylabel="Mean distance (labels)", xlim=(-spare, len(names) - 1 + spare))
        axes.set_title(" ".join([f"{title}.", *caveats]), loc="left", fontsize=8, wrap=True)
        figure.legend(bars, [*systems], loc="outside lower center", ncols=min(4, len(systems)))
    return figure

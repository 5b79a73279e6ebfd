"""Figures that set systems side by side: an ensemble's members, and the rows of a table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn
from matplotlib.figure import Figure

from tcsnb.evaluation.comparison import Line
from tcsnb.evaluation.em_f1 import Score
from tcsnb.evaluation.layout import NOT_RUN, marked_labels, marked_notes
from tcsnb.evaluation.papers import PaperTable
from tcsnb.evaluation.recipes import MEASURES
from tcsnb.viz import markup
from tcsnb.viz.style import COLOURS, COLUMN, PAGE, drawable, new_figure, wrapped

_GREY, _SMALL = "#8a8f98", 6.5


def agreement_map(shares: pd.DataFrame, caveats: Sequence[str]) -> Figure:
    """Each two members once."""
    pairs = 100 * shares.rename(index=_short, columns=_short).iloc[1:, :-1]
    width = min(PAGE, max(COLUMN, 1.4 + 0.45 * len(pairs)))
    notes = _note_lines(caveats, width)
    with new_figure(width, 1.3 + 0.3 * len(pairs) + 0.12 * len(notes)) as figure:
        axes = figure.subplots()
        above = np.triu(np.ones(pairs.shape, dtype=bool), 1)
        colours = {"cmap": "Blues", "vmin": 50, "vmax": 100, "cbar": False, "linewidths": 1}
        seaborn.heatmap(pairs, mask=above, annot=True, fmt=".1f", ax=axes, **colours)
        axes.set_title("Rows answered alike (%)")
        axes.tick_params(length=0)
        axes.tick_params(axis="y", rotation=0)
        axes.set_xticklabels(pairs.columns, rotation=30, ha="right", rotation_mode="anchor")
        _footnote(figure, notes)
    return figure


def em_by_category(members: Sequence[Score], ensemble: Score) -> Figure:
    names = [*map(_short, ensemble.by_category), "All"]
    notes = _note_lines(ensemble.caveats, PAGE)

    def percentages(score: Score) -> list[float]:
        return [100 * part["em"] for part in score.by_category.values()] + [100 * score.em]

    with new_figure(PAGE, 0.9 + 0.24 * len(names) + 0.12 * len(notes)) as figure:
        axes, places = figure.subplots(), range(len(names))
        for member in members:
            (each,) = axes.plot(percentages(member), places, "|", color=_GREY, ms=12, mew=1.5)
        (together,) = axes.plot(percentages(ensemble), places, "o", color=COLOURS[0], ms=5)
        axes.set_yticks(places, names)
        axes.set(xlabel="Exact match (%)", ylim=(len(names) - 0.5, -0.5))
        axes.grid(axis="y", color="#e6e8eb")
        figure.legend([each, together], ["Member", "Ensemble"], loc="outside upper right", ncols=2)
        _footnote(figure, notes)
    return figure


def differences(table: PaperTable, lines: Sequence[Line]) -> Figure:
    """Each row's lead over the first, with its interval, beside its lead in the paper."""
    measures = table.scores
    first, *others = lines
    labels = [
        "\n".join(wrapped(label + ("" if line.folders else f" ({NOT_RUN})"), 2.7, 7))
        for line, label in zip(lines, marked_labels(lines), strict=True)
        if line is not first and line.step
    ]
    others = [line for line in others if line.step]
    notes = _note_lines(marked_notes(lines), PAGE)
    with new_figure(PAGE, 1.4 + 0.24 * len(others) + 0.12 * len(notes)) as figure:
        panels = figure.subplots(1, len(measures), sharex=True, sharey=True, squeeze=False)[0]
        keys = {}
        for axes, measure in zip(panels, measures, strict=True):
            start = first.figures[measure.metric].paper
            axes.axvline(0, color=_GREY, linewidth=0.8)
            for place, line in enumerate(others):
                each = line.figures[measure.metric]
                if each.low is not None:
                    axes.plot([each.low, each.high], [place, place], color=COLOURS[0])
                if each.difference is not None:
                    (keys["Ours, with 95% interval"],) = axes.plot(
                        each.difference, place, "o", color=COLOURS[0], ms=4
                    )
                if each.paper is not None and start is not None:
                    (keys["Paper's"],) = axes.plot(each.paper - start, place, "x", color=COLOURS[4])
            axes.set_title("\n".join(wrapped(measure.heading, 4.4 / len(measures), 8)), size=8)
        panels[0].set_yticks(range(len(others)), labels, size=7)
        panels[0].set_ylim(len(others) - 0.5, -0.5)
        figure.suptitle(f"Points ahead of {drawable(marked_labels(lines)[0])}", x=0.01, ha="left")
        figure.legend(keys.values(), keys, loc="upper right", ncols=2, borderaxespad=0.1)
        _footnote(figure, notes)
    return figure


def recipe_changes(changes: pd.DataFrame, caveats: Sequence[str]) -> Figure:
    """What each recipe gains or loses, with its interval."""
    changes = changes[changes.against != ""]
    pairs = changes[["recipe", "against"]].drop_duplicates().to_numpy()
    labels = [f"{_short(recipe, 40)}\nagainst {_short(other, 32)}" for recipe, other in pairs]
    lines = _note_lines(["Bars are 95% paired intervals; right is better.", *caveats], PAGE)
    with new_figure(PAGE, 0.7 + 0.32 * len(labels) + 0.12 * len(lines)) as figure:
        panels = figure.subplots(1, len(MEASURES), sharey=True)
        for axes, (metric, (heading, factor, _)) in zip(panels, MEASURES.items(), strict=True):
            own, places = changes[changes.metric == metric], range(len(labels))
            axes.axvline(0, color=_GREY, linewidth=0.8)
            axes.hlines(places, factor * own.low, factor * own.high, color=COLOURS[0])
            axes.plot(factor * own.change, places, "o", color=COLOURS[0], ms=4)
            axes.set_title(f"{heading} change", size=8)
            axes.locator_params(axis="x", nbins=4)
        panels[0].invert_xaxis()
        panels[0].set_yticks(places, labels, size=7)
        panels[0].set_ylim(len(labels) - 0.5, -0.5)
        _footnote(figure, lines)
    return figure


def frame_as_html(frame: pd.DataFrame, notes: Sequence[str]) -> str:
    header, *rows = (
        [markup.as_text(str(c)) for c in row] for row in [frame.columns, *frame.values]
    )
    return markup.table(header, rows) + "".join(markup.paragraph(markup.as_text(n)) for n in notes)


def _short(name: str, most: int = 24) -> str:
    half = most // 2
    return drawable(name if len(name) <= most else f"{name[: half - 1]}…{name[-half:]}")


def _note_lines(notes: Sequence[str], width: float) -> list[str]:
    return [line for note in notes for line in wrapped(note, width, _SMALL)]


def _footnote(figure: Figure, lines: list[str]) -> None:
    if lines:
        figure.supxlabel("\n".join(lines), x=0.01, ha="left", size=_SMALL)

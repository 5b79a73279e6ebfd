"""Figures that set systems side by side: an ensemble's members, and the rows of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import seaborn
from matplotlib.figure import Figure

from tcsnb.evaluation.em_f1 import Score
from tcsnb.store.results import ResultTable
from tcsnb.store.tables import Table, footnotes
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


def differences(table: ResultTable) -> Figure:
    """Each row's difference from its baseline, with its interval, beside that in the paper."""
    table = table.finished()
    measures = [measure for measure in table.measures if not measure.step]
    marks, notes = footnotes([row.notes for row in table.rows])
    by_label = {row.label: row for row in table.rows}
    names = {row.label: row.label + mark for row, mark in zip(table.rows, marks, strict=True)}
    rows = [row for row in table.rows if row.baseline]
    one_baseline = len({row.baseline for row in rows}) == 1
    labels = [
        wrapped(names[row.label], 2.5, 7)
        + ([] if one_baseline else [f"against {_short(row.baseline, 32)}"])
        for row in rows
    ]
    lines = _note_lines(notes + table.notes, PAGE)
    height = (0.12 + 0.12 * max(map(len, labels), default=1)) * len(rows)
    with new_figure(PAGE, 1.2 + height + 0.12 * len(lines)) as figure:
        panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
        keys = {}
        for axes, measure in zip(panels, measures, strict=True):
            scale = 100 if measure.percent else 1
            axes.axvline(0, color=_GREY, linewidth=0.8)
            for place, row in enumerate(rows):
                each, base = (r.results[measure.metric] for r in (row, by_label[row.baseline]))
                if each.difference_low is not None:
                    ends = scale * np.array([each.difference_low, each.difference_high])
                    axes.plot(ends, [place, place], color=COLOURS[0])
                if each.difference is not None:
                    (keys["Ours, with 95% interval"],) = axes.plot(
                        scale * each.difference, place, "o", color=COLOURS[0], ms=4
                    )
                if each.published is not None and base.published is not None:
                    lead = scale * (each.published - base.published)
                    (keys["Paper's"],) = axes.plot(lead, place, "x", color=COLOURS[4])
            axes.set_title("\n".join(wrapped(measure.heading, 4.4 / len(measures), 8)), size=8)
            axes.locator_params(axis="x", nbins=4)
        panels[0].set_yticks(range(len(rows)), ["\n".join(label) for label in labels], size=7)
        panels[0].set_ylim(max(len(rows), 1) - 0.5, -0.5)
        baseline = _short(names[rows[0].baseline], 26) if one_baseline else "each row's baseline"
        figure.suptitle(f"Difference from {baseline}", x=0.01, ha="left")
        figure.legend(keys.values(), keys, loc="upper right", ncols=2, borderaxespad=0.1)
        _footnote(figure, lines)
    return figure


def recipe_changes(table: ResultTable) -> Figure:
    """The differences between recipes. The log-loss's axis is reversed, so that right is better."""
    figure = differences(replace(table, notes=["Right is better.", *table.notes[:1]]))
    figure.axes[0].invert_xaxis()
    return figure


def frame_as_html(frame: pd.DataFrame | Table, notes: Sequence[str] = ()) -> str:
    if isinstance(frame, Table):
        frame, notes = pd.DataFrame(frame.rows, columns=frame.header), frame.notes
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

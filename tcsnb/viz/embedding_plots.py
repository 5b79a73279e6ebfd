"""Events as dots, a panel for each model: the paper's Figures 5 and 6."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import FiniteFloat

from tcsnb.errors import UserError
from tcsnb.evaluation.clusters import Projection, Separation
from tcsnb.viz.numbers import redrawable
from tcsnb.viz.style import COLOURS, COLUMN, MARKERS, PAGE, StyledFigure, drawable, new_figure


class Dot(NamedTuple):
    model: str
    event: str
    label: str
    x: FiniteFloat
    y: FiniteFloat
    projection: str
    silhouette: FiniteFloat
    neighbour_accuracy: FiniteFloat


def dots(
    model: str,
    events: Sequence[tuple[str, str]],
    points: np.ndarray,
    projection: Projection,
    separation: Separation,
) -> list[Dot]:
    """`events` holds each one's marked sentence and label."""
    scores = [round(score, 4) for score in separation]
    return [
        Dot(model, event, label, round(x, 4), round(y, 4), projection, *scores)
        for (event, label), (x, y) in zip(events, points.tolist(), strict=True)
    ]


@redrawable("embeddings", Dot)
def embedding_panels(rows: Sequence[Dot], note: str = "") -> StyledFigure:
    models = list(dict.fromkeys(row.model for row in rows))
    labels = list(dict.fromkeys(row.label for row in rows))
    if len(labels) > len(COLOURS):
        raise UserError(f"A figure holds at most {len(COLOURS)} labels.")
    counts = [sum((r.model, r.label) == (models[0], label) for r in rows) for label in labels]
    with new_figure(PAGE if models[1:] else COLUMN, 3.5) as figure:
        for axes, model in zip(
            figure.subplots(1, len(models), squeeze=False)[0], models, strict=True
        ):
            own = [row for row in rows if row.model == model]
            marks = [
                axes.scatter(
                    [row.x for row in own if row.label == label],
                    [row.y for row in own if row.label == label],
                    s=13,
                    marker=marker,
                    linewidths=0,
                    alpha=0.85,
                )
                for label, marker in zip(labels, MARKERS, strict=False)
            ]
            across, up = (f"{drawable(own[0].projection)} {n} (no unit)" for n in (1, 2))
            scores = (
                f"Silhouette {own[0].silhouette:.3f}, "
                f"neighbour accuracy {own[0].neighbour_accuracy:.0%}"
            )
            axes.set(title=drawable(model)[:40], xticks=[], yticks=[])
            axes.set(xlabel=f"{across}\n{scores}", ylabel=up)
        names = [f"{drawable(label)} ({n})" for label, n in zip(labels, counts, strict=True)]
        spacing = {"columnspacing": 0.6, "handletextpad": 0, "fontsize": 7.5}
        figure.legend(marks, names, loc="outside upper center", ncols=3 * len(models), **spacing)
        figure.supxlabel(drawable(note), fontsize=6.5, color="0.3", wrap=True)
    return figure

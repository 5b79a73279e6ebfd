"""Predicted distributions: amounts on a log time axis, and typical times on rings."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from pydantic import Field

from tcsnb.errors import UserError
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.numbers import redrawable
from tcsnb.viz.raster import FIXED
from tcsnb.viz.style import (
    COLOURS,
    COLUMN,
    MARKERS,
    PAGE,
    StyledFigure,
    drawable,
    new_figure,
    wrapped,
)

MAX_EVENTS = len(COLOURS)
_LINES = ("-", "--", ":")
MAX_MODELS = len(_LINES)
AXIS_LABELS = {
    "duration": "How long it takes (log scale)",
    "frequency": "Time between occurrences (log scale)",
}
# Each ring's width in inches, and its first label's angle, clockwise from the top.
_RINGS = {
    "time_of_day": (1.8, -90),
    "day_of_week": (1.5, 0),
    "month": (1.38, 0),
    "season": (1.58, 45),
}
_LEGEND_ROW, _AXIS_ROW, _RING_ROW, _NOTE_ROW = 0.155, 1.85, 1.64, 0.13  # inches
_RADIUS, _HOLE, _TICK, _AXIS_SIZE = 0.47, 0.11, 0.035, (2.52, 1.02)
SLANTED: Any = {"rotation": 45, "rotation_mode": "anchor", "ha": "right", "va": "center"}
_CENTRED: Any = {"size": 7.5, "ha": "center", "va": "center", "label": FIXED}
_TITLE: Any = {"size": 9, "ha": "center", "label": FIXED}


class Probability(NamedTuple):
    event: str  # the sentence, with asterisks around the event's word
    model: str
    dimension: str
    label: str
    probability: Annotated[float, Field(ge=0, le=1)]


Curves = dict[tuple[str, str], dict[str, Distribution]]  # by event and model, then by dimension


def probabilities(
    event: str, model: str, distributions: Iterable[Distribution]
) -> list[Probability]:
    return [
        Probability(event, model, distribution.dimension, label, round(probability, 6))
        for distribution in distributions
        for label, probability in distribution.as_dict().items()
    ]


@redrawable("distributions", Probability)
def distribution_panels(rows: Sequence[Probability], note: str = "") -> StyledFigure:
    """A panel for each dimension in `rows`, a colour for each event, a kind of line for each model.

    All is drawn at fixed places on one page: matplotlib's own ticks and layout take several times
    as long, and the explorer draws this at every edit.
    """
    curves = _curves(rows)
    styles, legend = _styles(curves)
    drawn = {name for distributions in curves.values() for name in distributions}
    amounts, rings = ([name for name in group if name in drawn] for group in (AXIS_LABELS, _RINGS))
    width = PAGE if rings or len(amounts) > 1 else COLUMN
    notes = wrapped(note, width, 6.5)
    floor = _NOTE_ROW * len(notes)
    ring_top = floor + _RING_ROW * bool(rings)
    height = ring_top + _AXIS_ROW * bool(amounts) + _LEGEND_ROW * len(legend) + 0.1

    def of(name: str) -> list[tuple[np.ndarray, dict[str, Any]]]:
        """A curve that gives no answer is faint."""
        own = [(c[name], styles[key]) for key, c in curves.items() if name in c]
        return [(d.probabilities, style | {"alpha": 0.3 if d.is_flat else 1}) for d, style in own]

    with new_figure(width, height, layout=None) as figure:
        page = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))  # in inches
        page.set_axis_off()
        for place, name in enumerate(amounts):
            corner = np.array([place * (PAGE - COLUMN) + 0.46, ring_top + 0.64])
            _draw_amounts(page, corner, name, of(name))
        edges = np.cumsum([0, *(_RINGS[name][0] for name in rings)])
        for name, middle in zip(rings, (edges[:-1] + edges[1:]) / 2, strict=True):
            _draw_ring(page, np.array([middle, floor + 0.83]), name, of(name))
        for place, (text, style) in enumerate(legend):
            y = height - _LEGEND_ROW * (place + 0.75)
            page.add_line(Line2D([0.08, 0.22, 0.36], [y] * 3, markevery=[1], **style))
            page.text(
                0.44, y, shortened(drawable(text), int(width * 14) - 6), va="center", size=7.5
            )
        page.text(0.08, 0.04, "\n".join(notes), va="bottom", size=6.5, color="0.3")
    return figure


def shortened(marked: str, room: int) -> str:
    """At most about `room` characters, around the event's mark."""
    start = max(0, min(marked.find("*") - room // 3, len(marked) - room))
    return "…" * (start > 0) + marked[start : start + room] + "…" * (start + room < len(marked))


def _curves(rows: Sequence[Probability]) -> Curves:
    found: dict[tuple[str, str, str], dict[str, float]] = {}
    for row in rows:
        key = row.event, row.model, row.dimension.lower()
        found.setdefault(key, {})[row.label.lower()] = row.probability
    curves: Curves = {}
    for (event, model, name), values in found.items():
        if name not in MAIN_DIMENSIONS or {*values} != {*DIMENSIONS[name].labels}:
            raise UserError(
                f"{name!r} of {shortened(event, 60)!r} lacks a label, or has a wrong one."
            )
        ordered = np.array([values[label] for label in DIMENSIONS[name].labels])
        curves.setdefault((event, model), {})[name] = Distribution(name, ordered)
    return curves


def _styles(curves: Curves) -> tuple[Mapping[tuple[str, str], dict], list[tuple[str, dict]]]:
    """How each curve is drawn, and the legend's entries."""
    events, models = (list(dict.fromkeys(names)) for names in zip(*curves, strict=True))
    if len(events) > MAX_EVENTS or len(models) > MAX_MODELS:
        raise UserError(f"A figure holds at most {MAX_EVENTS} events and {MAX_MODELS} models.")

    def style(colour: int, line: int) -> dict[str, Any]:
        marks = {"marker": MARKERS[colour], "markersize": 2.6, "linewidth": 1.1}
        return {"color": COLOURS[colour], "linestyle": _LINES[line], **marks}

    if len(events) == 1 < len(models):  # the colours are free to tell the models apart too
        styles = {key: style(place, place) for place, key in enumerate(curves)}
        legend = [(model, styles[event, model]) for event, model in curves]
        return styles, [(events[0], {"linestyle": ""}), *legend]
    styles = {(e, m): style(events.index(e), models.index(m)) for e, m in curves}
    legend = [(event, style(place, 0)) for place, event in enumerate(events)]
    plain = {"color": "0.45", "marker": ""}
    return styles, legend + [(m, style(0, n) | plain) for n, m in enumerate(models) if models[1:]]


def _draw_amounts(page: Axes, corner: np.ndarray, name: str, curves: list[tuple]) -> None:
    (left, bottom), (width, height), top = corner, _AXIS_SIZE, _scale(curves)
    decades = np.log10([*UNIT_SECONDS.values()])
    places = left + 0.07 + (width - 0.14) * decades / decades[-1]
    levels = {percent: bottom + height * percent / top for percent in (0, top // 2, top)}
    frame = [[(left, bottom + height), (left, bottom), (left + width, bottom)]]
    frame += [[(x, bottom), (x, bottom - _TICK)] for x in places]
    frame += [[(left, y), (left - _TICK, y)] for y in levels.values()]
    page.add_collection(LineCollection(frame, colors="0.15", linewidths=0.8), False)
    for values, style in curves:
        heights = bottom + height * 100 / top * values
        page.add_line(Line2D(places, heights, **style))
        ends = [(places[-1], bottom), (places[0], bottom)]
        _shade(page, [*zip(places, heights, strict=True), *ends], style)
    for x, unit in zip(places, UNIT_SECONDS, strict=True):
        page.text(x, bottom - 2 * _TICK, unit, size=7, label=FIXED, **SLANTED)
    for percent, y in levels.items():
        page.text(left - 1.5 * _TICK, y, str(percent), size=7, ha="right", va="center")
    page.text(left - 0.35, bottom + height / 2, "Probability (%)", rotation=90, **_CENTRED)
    page.text(left + width / 2, bottom - 0.5, AXIS_LABELS[name], **_CENTRED)
    page.text(left + width / 2, bottom + height + 0.06, DIMENSIONS[name].title, **_TITLE)


def _draw_ring(page: Axes, centre: np.ndarray, name: str, curves: list[tuple]) -> None:
    labels, top = DIMENSIONS[name].labels, _scale(curves)
    spokes = _directions(len(labels), _RINGS[name][1])
    circles = [centre + r * _directions(72) for r in (_HOLE, (_HOLE + _RADIUS) / 2, _RADIUS)]
    rays = [centre + np.outer([_HOLE, _RADIUS], direction) for direction in spokes[1:]]
    page.add_collection(LineCollection(circles + rays, colors="0.82", linewidths=0.5), False)
    for values, style in curves:
        radii = _HOLE + (_RADIUS - _HOLE) * 100 / top * np.append(values, values[0])
        outline = centre + radii[:, None] * spokes
        page.add_line(Line2D(*outline.T, **style))
        _shade(page, outline, style)
    for label, direction in zip(labels, spokes, strict=False):
        side, level = np.sign(direction.round(1)).astype(int)
        x, y = centre + (_RADIUS + _TICK) * direction
        page.text(
            x,
            y,
            label[:3].title() if name in ("day_of_week", "month") else label,
            ha=("center", "left", "right")[side],
            va=("center", "bottom", "top")[level if abs(direction[1]) > 0.6 else 0],
            size=6.5,
            label=FIXED,
        )
    x, y = centre
    page.text(x, y + _RADIUS + 0.21, DIMENSIONS[name].title, **_TITLE)
    page.text(x, y - _RADIUS - 0.27, f"0% inside to {top}% outside", ha="center", size=6, c="0.3")


def _shade(page: Axes, outline: Any, style: dict) -> None:
    page.add_artist(Polygon(outline, color=style["color"], alpha=0.08, linewidth=0))


def _scale(curves: list[tuple]) -> int:
    """The top of an axis in percent. It has few steps, so that it seldom moves between edits."""
    highest = 100 * max(values.max() for values, _ in curves)
    return next(top for top in (20, 30, 40, 60, 80, 100) if top >= highest)


def _directions(count: int, first_degrees: float = 0) -> np.ndarray:
    """Unit vectors clockwise round a circle, as (count + 1, 2): the last repeats the first."""
    angles = np.radians(first_degrees + np.linspace(0, 360, count + 1))
    return np.column_stack([np.sin(angles), np.cos(angles)])

"""Predicted distributions on real axes: amounts on a log scale, and typical times in order."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from pydantic import Field

from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.event_labels import short_labels
from tcsnb.viz.numbers import check_total, redrawable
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

_LINES = ("-", "--", ":")
MAX_EVENTS, MAX_MODELS = len(COLOURS), len(_LINES)
AXIS_LABELS = {
    "duration": "How long it takes (log scale)",
    "frequency": "Time between occurrences (log scale)",
}
SLANTED: Any = {"rotation": 45, "rotation_mode": "anchor", "ha": "right", "va": "center"}
_MARKED = re.compile(r"(?<!\\)\*(.+?)(?<!\\)\*")
_PANEL_HEIGHT, _LEGEND_ROW, _NOTE_ROW = 1.75, 0.16, 0.12  # inches


class Probability(NamedTuple):
    event: str  # the sentence, with asterisks around the event's word
    model: str
    dimension: str
    label: str
    probability: Annotated[float, Field(ge=0, le=1)]


Key = tuple[str, str]  # an event and a model
Curves = dict[Key, dict[str, Distribution]]  # then by dimension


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
    """A panel for each dimension in `rows`."""
    with new_figure(COLUMN, 1) as figure:
        draw_panels(figure, _curves(rows), note)
    return figure


def draw_panels(figure: Figure, curves: Curves, note: str = "") -> None:
    """Size an empty figure for a paper, and fill it: two panels abreast, under one legend."""
    names = [name for name in MAIN_DIMENSIONS if any(name in each for each in curves.values())]
    columns, rows = min(2, len(names)), (len(names) + 1) // 2
    width = PAGE if columns > 1 else COLUMN
    for place, name in enumerate(names, 1):
        draw_dimension(figure.add_subplot(rows, columns, place), curves, name)
    legend = add_legend(figure, curves, width, loc="outside upper left")
    if notes := wrapped(note, width, 6.5):
        figure.supxlabel("\n".join(notes), x=0.01, ha="left", size=6.5, color="0.3")
    around = _LEGEND_ROW * (len(legend.texts) + 1) + _NOTE_ROW * len(notes)
    figure.set_size_inches(width, _PANEL_HEIGHT * rows + around)


def draw_dimension(axes: Axes, curves: Curves, name: str) -> None:
    """A line for each curve, faint if it gives no answer. On polar axes, a cycle is a ring."""
    dimension, is_ring = DIMENSIONS[name], axes.name == "polar"
    labels = [
        label[:3].title() if label.endswith("day") or name == "month" else label
        for label in dimension.labels
    ]
    places: Any = np.arange(len(labels))
    if is_ring:
        if dimension.shape != "circular":
            raise UserError(f"{dimension.title} is no cycle, so it needs axes that are not polar.")
        places = 2 * np.pi * places / len(labels)
        axes.set(theta_zero_location="N", theta_direction=-1)
    elif dimension.labels == (*UNIT_SECONDS,):
        places = np.array([*UNIT_SECONDS.values()])
        axes.set(xscale="log", xlabel=AXIS_LABELS.get(name, ""))
        axes.minorticks_off()
    order = np.arange(len(labels) + is_ring) % len(labels)  # a ring ends where it starts
    for key, style in curve_styles(curves).items():
        if found := curves[key].get(name):
            look: Any = _look(*style) | {"alpha": 0.3 if found.is_flat else 1}
            label = _literal(", ".join(filter(None, [_plain(key[0], 60), drawable(key[1])])))
            axes.plot(places[order], 100 * found.probabilities[order], label=label, **look)
    slanted = not is_ring and sum(map(len, labels)) > 30
    axes.set_xticks(places, labels, **(SLANTED if slanted else {}))
    if axes.bbox.width < COLUMN * axes.figure.dpi:  # larger type would overlap
        axes.tick_params(axis="x", labelsize=7.5)
    axes.set(title=dimension.title, ylabel="" if is_ring else "Probability (%)")
    axes.autoscale(axis="y")
    axes.set_ylim(0, max(30, axes.get_ylim()[1]))  # or a flat curve's ripples would look large


def add_legend(target: Figure | Axes, curves: Curves, inches: float, **options: Any) -> Any:
    """Events by colour and models by line. What all curves share goes in the title."""
    styles, room = curve_styles(curves), int(14 * inches) - 6
    events, models = _events_and_models(curves)
    words = {found[1] if (found := _MARKED.search(event)) else "" for event in events}
    if len(events) == 1 < len(models):
        title = _plain(events[0], room + 6)
        entries = [(drawable(key[1])[:room], _look(*style)) for key, style in styles.items()]
    else:
        shared = words.pop() if len(words) == 1 else ""
        title = shared and f"Event: {drawable(shared)[:room]}"
        labels = _told_apart(events, room - (0 if shared else 12))
        entries = [(_plain(e, room + 12, not shared), _look(n, 0)) for n, e in enumerate(labels)]
        grey = {"color": "0.45", "marker": ""}
        by_line = [(drawable(model)[:room], _look(0, n) | grey) for n, model in enumerate(models)]
        entries += by_line if models[1:] else []
    return target.legend(
        [Line2D([], [], **look) for _, look in entries],
        [_literal(text) for text, _ in entries],
        title=_literal(title),
        alignment="left",
        handlelength=1.6,
        **options,
    )


def curve_styles(keys: Collection[Key]) -> dict[Key, tuple[int, int]]:
    """Each curve's colour and kind of line. With one event, both tell the models apart."""
    events, models = _events_and_models(keys)
    if len(events) > MAX_EVENTS or len(models) > MAX_MODELS:
        raise UserError(f"A figure holds at most {MAX_EVENTS} events and {MAX_MODELS} models.")
    return {
        (event, model): (
            events.index(event) if events[1:] else models.index(model),
            models.index(model),
        )
        for event, model in keys
    }


def shortened(marked: str, room: int) -> str:
    """At most about `room` characters, around the event's mark."""
    start = max(0, min(marked.find("*") - room // 3, len(marked) - room))
    return "…" * (start > 0) + marked[start : start + room] + "…" * (start + room < len(marked))


def _events_and_models(keys: Collection[Key]) -> list[list[str]]:
    return [list(dict.fromkeys(names)) for names in zip(*keys, strict=True)]


def _look(colour: int, line: int) -> dict[str, Any]:
    marks = {"marker": MARKERS[colour], "markersize": 3, "linewidth": 1.2}
    return {"color": COLOURS[colour], "linestyle": _LINES[line], **marks}


def _told_apart(events: list[str], room: int) -> list[str]:
    try:
        parsed = [parse_event(each) for each in events]
    except UserError:  # a title, and no marked sentence
        return [shortened(each, room) for each in events]
    short = short_labels(parsed, room)
    return [short[each].marked for each in parsed]


def _plain(marked: str, room: int, name_event: bool = True) -> str:
    """Without the marks. The event's word follows in brackets."""
    found = _MARKED.search(marked)
    word = f" ({found[1][:20]})" if found and name_event else ""
    text = re.sub(r"(?<!\\)\*", "", shortened(marked, room - len(word)))
    return drawable((text + word).replace("\\*", "*"))


def _literal(text: str) -> str:
    """On a user's own axes, "$5 or $6" would be a formula, and "_x" would have no legend."""
    text = f" {text}" if text.startswith("_") else text
    return text.replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else text


def _curves(rows: Sequence[Probability]) -> Curves:
    found: dict[tuple[str, str, str], list[tuple[str, float]]] = {}
    for row in rows:
        key = row.event, row.model, row.dimension.lower()
        found.setdefault(key, []).append((row.label.lower(), row.probability))
    curves: Curves = {}
    for (event, model, name), pairs in found.items():
        values, about = dict(pairs), f"{name!r} of {shortened(event, 60)!r}"
        if name not in MAIN_DIMENSIONS or {*values} != {*DIMENSIONS[name].labels}:
            raise UserError(f"{about} lacks a label, or has a wrong one.")
        if len({*pairs}) > len(values):
            raise UserError(f"{about} has two probabilities for one label.")
        check_total(values.values(), about)
        ordered = np.array([values[label] for label in DIMENSIONS[name].labels])
        curves.setdefault((event, model), {})[name] = Distribution(name, ordered)
    return curves

"""Distributions as HTML: a panel for each dimension, with bars and a reading for each prediction.

The layout is in inline styles, and there is no SVG: JupyterLab strips both style sheets and SVG
from a notebook that it does not trust, such as one from another machine.
"""

import html
from collections.abc import Collection, Mapping

from tcsnb.data.marked_events import Event
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.temporal.plain_english import percent, phrase
from tcsnb.viz.distribution_plots import curve_styles
from tcsnb.viz.event_labels import short_labels
from tcsnb.viz.markup import as_text, paragraph
from tcsnb.viz.style import COLOURS

Predicted = Mapping[tuple[Event, str], Mapping[str, Distribution]]  # by event and model's title

POINTING = """<style>
.tcsnb-bar {position: relative}
.tcsnb-bar:hover {background: #8883}
.tcsnb-bar:hover::after {content: attr(title); position: absolute; bottom: 100%; z-index: 1;
  left: 0; padding: 2px 6px; border-radius: 4px; white-space: nowrap; color: #fff;
  background: #222; pointer-events: none}
.tcsnb-bar:nth-last-child(-n+4):not(:nth-child(-n+2)):hover::after {left: auto; right: 0}
</style>"""
_SYMBOLS = "●■◆▲▼✚"  # MARKERS, as text
_UNITS = "sec min hour day week mo. year 10y 100y"
_TICKS = {
    "duration": _UNITS,
    "frequency": _UNITS,
    "time_of_day": "dawn morn. noon aftn. eve. dusk night midn.",
    "season": "spring summer autumn winter",
}
_ROOMY = 4  # with more predictions, the bars are lower and the readings shorter


def readings(predicted: Predicted, pinned: Collection[Event] = (), note: str = "") -> str:
    """The colours and markers are those of the same predictions in `distribution_panels`."""
    drawn = curve_styles([(event.marked, model) for event, model in predicted])
    places = {(event, model): drawn[event.marked, model][0] for event, model in predicted}
    events = list(dict.fromkeys(event for event, _ in predicted))
    legend = [
        _legend_entry(event, label, {m: n for (e, m), n in places.items() if e == event}, pinned)
        for event, label in short_labels(events, 200).items()
    ]
    labels = short_labels(events, 37)
    panels = "".join(_panel(name, predicted, places, labels) for name in MAIN_DIMENSIONS)
    return (
        '<div class="tcsnb-readings" style="max-width:1060px;font-size:13px;line-height:1.35">'
        f'{"".join(legend)}<div style="display:flex;flex-wrap:wrap">{panels}</div>'
        f"{paragraph(f'<small>{as_text(note)}</small>') if note else ''}</div>"
    )


def _legend_entry(
    event: Event, label: Event, places: Mapping[str, int], pinned: Collection[Event]
) -> str:
    models = " ".join(f"{_key(place)}&nbsp;{as_text(model)}" for model, place in places.items())
    before = ""
    if len({*places.values()}) == 1:  # the colour is the event's, and panels name several models
        before, models = _key(max(places.values())), as_text(max(places)) * (len(places) == 1)
    pin = '<small style="border:1px solid;border-radius:8px;padding:0 6px">pinned</small>'
    parts = before, _emphasized(label), pin * (event in pinned), f"<small>&ensp;{models}</small>"
    return f'<div class="tcsnb-event" style="overflow-wrap:anywhere">{" ".join(parts)}</div>'


def _panel(
    name: str,
    predicted: Predicted,
    places: Mapping[tuple[Event, str], int],
    labels: Mapping[Event, Event],
) -> str:
    roomy, several_models = len(predicted) <= _ROOMY, len(predicted) > len(labels)
    # One scale for a panel, and one on which a mere guess stays low.
    top = max(0.5, *(each[name].probabilities.max() for each in predicted.values()))
    parts = [f'<div style="font-size:14px"><b>{DIMENSIONS[name].title}</b></div>']
    for number, (event, label) in enumerate(labels.items(), 1):
        if len(labels) > 1:
            parts.append(f'<div style="margin-top:9px"><small>{_emphasized(label)}</small></div>')
        for model in (model for each, model in predicted if each == event):
            found, place = predicted[event, model][name], places[event, model]
            parts.append(_reading(found, place, model if several_models else "", roomy))
            parts.append(_bars(found, place, top, 40 if roomy else 22))
        if roomy or several_models or number == len(labels):
            parts.append(_axis(name))
    style = "flex:1 1 255px;min-width:0;margin:8px 16px 4px 0;overflow-wrap:anywhere"
    rule = "border-top:1px solid #bbbbbb;padding-top:4px"
    return f'<div class="tcsnb-panel" style="{style};{rule}">{"".join(parts)}</div>'


def _reading(found: Distribution, place: int, model: str, roomy: bool) -> str:
    said, more = as_text(found.headline()), as_text(found.wording()[1])
    said = f'<span style="opacity:0.7">{said}</span>' if found.is_flat else f"<b>{said}</b>"
    if more and (roomy or found.stated):
        said += f"<small>; {more}</small>"
    by = f'<div style="margin-top:5px;opacity:0.8"><small>{as_text(model)}</small></div>'
    return (
        f'<div class="tcsnb-reading" title="{html.escape(found.reading())}">'
        f"{by * bool(model)}{_key(place)} {said}</div>"
    )


def _bars(found: Distribution, place: int, top: float, height: int) -> str:
    """A bar is the lower border of a cell of full height, so that a low one can be pointed at."""
    cells = []
    for label, probability in found.as_dict().items():
        bar = max(1, round(height * probability / top))
        size = f"flex:1 1 0px;margin:0 1px;height:{height}px;box-sizing:border-box"
        about = f"{phrase(found.dimension, label)}: {percent(probability)}"
        cells.append(
            f'<div class="tcsnb-bar" title="{about}" style="{size};border-bottom:{bar}px solid">'
            "</div>"
        )
    colour = "color:#999999" if found.is_flat else _colour(place)
    return f'<div style="display:flex;margin-top:2px;{colour}">{"".join(cells)}</div>'


def _axis(name: str) -> str:
    ticks = _TICKS.get(name, "").split() or [each[:3].title() for each in DIMENSIONS[name].labels]
    cells = "".join(f'<div style="flex:1 1 0px;min-width:0">{tick}</div>' for tick in ticks)
    style = "display:flex;text-align:center;white-space:nowrap;font-size:10px;opacity:0.8"
    return f'<div style="{style}">{cells}</div>'


def _key(place: int) -> str:
    return f'<span class="tcsnb-key" style="{_colour(place)}">{_SYMBOLS[place]}</span>'


def _colour(place: int) -> str:
    """Black is left to the theme's own text colour, which is white in a dark one."""
    return "" if COLOURS[place] == "#000000" else f"color:{COLOURS[place]}"


def _emphasized(label: Event) -> str:
    before, after = label.text[: label.start], label.text[label.end :]
    return f"{as_text(before)}<u><b>{as_text(label.word)}</b></u>{as_text(after)}"

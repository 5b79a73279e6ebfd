"""Distributions in words, as an HTML table."""

from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz import markup
from tcsnb.viz.distribution_plots import Curves, shortened
from tcsnb.viz.style import COLOURS

_SYMBOLS = "●■◆▲▼✚"  # MARKERS, as text


def readings(curves: Curves) -> str:
    """An HTML table that says each distribution in words."""
    events = list(dict.fromkeys(event for event, _ in curves))
    names = [name for name in MAIN_DIMENSIONS if any(name in each for each in curves.values())]

    def heading(event: str, model: str) -> str:
        place = events.index(event) if events[1:] else [*curves].index((event, model))  # as drawn
        key = f"color:{COLOURS[place]};background:#fff;padding:0 3px;border-radius:3px"
        label = markup.as_text(shortened(event, 60))
        return (
            f'<div style="width:150px;overflow-wrap:anywhere"><span style="{key}">'
            f"{_SYMBOLS[place]}</span> {label}<br><small>{markup.as_text(model)}</small></div>"
        )

    def reading(distribution: Distribution | None) -> str:
        if distribution is None:
            return ""
        answer, more = map(markup.as_text, distribution.wording())
        if distribution.is_flat:
            return f'<span style="opacity:0.6">{answer}</span>'
        label, bracket, span = answer.partition(" (")
        return f"<b>{label}</b><small>{bracket}{span}{more and '; '}{more}</small>"

    lines = ([heading(*key), *(reading(c.get(n)) for n in names)] for key, c in curves.items())
    return markup.table(["", *(DIMENSIONS[name].title for name in names)], lines)

"""Predictions for the terminal."""

from collections.abc import Mapping, Sequence

from rich.table import Table
from rich.text import Text

from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution, Rule

Distributions = Mapping[str, Distribution]

_BARS = " ▁▂▃▄▅▆▇█"
_SHORT = {"seconds": "1 s", "centuries": "100 y", "dawn": "dawn", "midnight": "24:00"}


def event_table(text: str, event: str, distributions: Distributions, rule: Rule) -> Table:
    title = Text.assemble((text, "bold"), f"  (event: {event})")
    table = Table(title=title, title_justify="left", title_style="", box=None, show_header=False)
    for justify in ("left", "right", "left", "left"):
        table.add_column(justify=justify, no_wrap=True)  # type: ignore[arg-type]
    table.add_column()
    for name, distribution in distributions.items():
        first, last = (Text(label, "dim") for label in _ends(distribution))
        reading = Text(distribution.reading(rule), "dim" if distribution.is_flat else "")
        table.add_row(name.replace("_", " "), first, _bars(distribution), last, reading)
    return table


def sentence_table(events: Sequence[tuple[str, Distributions]]) -> Table:
    """A line for each event: how long it lasts, how often it comes, and when."""
    table = Table.grid(padding=(0, 1))
    for width in (1, 14, 20, 21, None):
        table.add_column(min_width=width)
    for word, found in events:
        amounts = (Text(_brief(found[n]) or found[n].headline()) for n in MAIN_DIMENSIONS[:2])
        table.add_row("", Text(word, "cyan"), *amounts, Text(_when(found)))
    return table


def _brief(distribution: Distribution) -> str:
    """The sentence's own words where it has them. Empty where there is no answer."""
    if distribution.stated:
        return f"“{distribution.stated}”"
    return "" if distribution.is_flat else distribution.headline()


def _when(found: Distributions) -> str:
    time, day, month, season = (found[name] for name in MAIN_DIMENSIONS[2:])
    in_the_year = month if month.probabilities.max() > 0.5 else season
    return ", ".join(filter(None, map(_brief, (time, day, in_the_year))))


def _bars(distribution: Distribution) -> Text:
    """Scaled to their own peak, the bars of a mere guess would look sure."""
    if distribution.is_flat:
        return Text("·" * len(distribution.labels), "dim")
    heights = distribution.probabilities / distribution.probabilities.max() * (len(_BARS) - 1)
    return Text("".join(_BARS[max(1, round(height))] for height in heights), "cyan")


def _ends(distribution: Distribution) -> list[str]:
    """The first and last labels, short enough for a line of 80 characters."""
    labels = distribution.labels[0], distribution.labels[-1]
    return [_SHORT.get(label, label[:3]) for label in labels]

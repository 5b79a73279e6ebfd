"""From a user's sentences to their distributions, and a view of those for the terminal."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rich.table import Table
from rich.text import Text

from tcsnb.data.events import Event, parse_event
from tcsnb.errors import UserError, located
from tcsnb.temporal.distributions import Distribution, Rule

_BARS = " ▁▂▃▄▅▆▇█"
_SHORT = {"seconds": "1 s", "centuries": "100 y", "dawn": "dawn", "midnight": "24:00"}


@dataclass(frozen=True)
class Prediction:
    text: str  # as it was given
    event: str  # the word that was marked or found
    distributions: dict[str, Distribution]

    def __getitem__(self, dimension: str) -> dict[str, float]:
        """Each label's probability."""
        return self.distributions[dimension].as_dict()

    def best(self, dimension: str, rule: Rule = "top") -> str:
        return self.distributions[dimension].best(rule)

    def as_dict(self) -> dict[str, Any]:
        return {"text": self.text, "event": self.event} | {n: self[n] for n in self.distributions}


def find_events(texts: Mapping[str, str]) -> list[Event]:
    """The event of each text. The keys say where the texts are from, for messages."""
    events = []
    for place, text in texts.items():
        with located(place):
            events.append(parse_event(text, _main_verb))
    return events


def terminal_view(prediction: Prediction, rule: Rule) -> Table:
    title = Text.assemble((prediction.text, "bold"), f"  (event: {prediction.event})")
    table = Table(title=title, title_justify="left", title_style="", box=None, show_header=False)
    for justify in ("left", "right", "left", "left", "left"):
        table.add_column(justify=justify)  # type: ignore[arg-type]
    for name, distribution in prediction.distributions.items():
        heights = distribution.probabilities / distribution.probabilities.max() * (len(_BARS) - 1)
        bars = Text("".join(_BARS[max(1, round(height))] for height in heights), "cyan")
        first, last = (Text(label, "dim") for label in _ends(distribution))
        table.add_row(name.replace("_", " "), first, bars, last, distribution.reading(rule))
    return table


def _ends(distribution: Distribution) -> list[str]:
    """The first and last labels, short enough for a line of 80 characters."""
    labels = distribution.labels[0], distribution.labels[-1]
    return [_SHORT.get(label, label[:3]) for label in labels]


def _main_verb(text: str) -> tuple[int, int] | None:
    from tcsnb.mining.parsing import main_verb  # only unmarked text needs spaCy

    try:
        return main_verb(text)
    except UserError as error:
        hint = (
            "No verb is marked. Put asterisks around it, as in 'I *took* a walk', or have it found"
        )
        raise UserError(f"{hint}: {error}") from None

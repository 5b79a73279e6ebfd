"""From a user's sentences to their distributions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tcsnb.data.marked_events import Event, VerbFinder, parse_event
from tcsnb.errors import UserError, located
from tcsnb.mining.sentences import split_sentences
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution, Rule

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Prediction:
    text: str  # as it was given
    event: str  # the word that was marked or found
    distributions: dict[str, Distribution]

    def __getitem__(self, dimension: str) -> dict[str, float]:
        """Each label's probability."""
        return self.distributions[dimension].as_dict()

    def __repr__(self) -> str:
        answers = ", ".join(f"{name}={label}" for name, label in self.answer.items() if label)
        return f"<{type(self).__name__} {self.marked!r}: {answers or 'no answer'}>"

    def _repr_png_(self) -> Any:
        return Predictions([self])._repr_png_()

    @property
    def marked(self) -> str:
        """The sentence with asterisks around its event."""
        return parse_event(self.text, self._find_event).marked

    def _find_event(self, text: str) -> tuple[int, int]:
        found = re.search(rf"(?<!\w){re.escape(self.event)}(?!\w)", text)
        return found.span() if found else (0, len(text))

    def best(self, dimension: str, rule: Rule = "top") -> str:
        return self.distributions[dimension].best(rule)

    @property
    def answer(self) -> dict[str, str | None]:
        """The label to show for each dimension, or None where there is none."""
        return {name: self.distributions[name].answer() for name in MAIN_DIMENSIONS}

    @property
    def stated(self) -> dict[str, str]:
        """The sentence's own words, for the dimensions that they decided."""
        return {name: each.stated for name, each in self.distributions.items() if each.stated}

    def as_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "event": self.event,
            **{name: self[name] for name in self.distributions},
            "answer": self.answer,
            "stated": self.stated,
        }


class Predictions(list[Prediction]):
    """What `predict` returns: a list that shows as a picture, and converts to a DataFrame."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Predictions(found) if isinstance(index, slice) else found

    def to_frame(self) -> "pd.DataFrame":
        """A row for each prediction, dimension and label. `answer` marks the label to show."""
        import pandas as pd

        rows = [
            (number, each.text, each.event, name, label, probability, label == answer)
            for number, each in enumerate(self)
            for name, distribution in each.distributions.items()
            for answer in [distribution.answer()]
            for label, probability in distribution.as_dict().items()
        ]
        columns = ["prediction", "text", "event", "dimension", "label", "probability", "answer"]
        return pd.DataFrame(rows, columns=columns)

    def _repr_png_(self) -> Any:
        from tcsnb.viz import distribution_plots as plots  # matplotlib is slow to import

        if not 0 < len(self) <= plots.MAX_EVENTS:
            return None  # the list then shows as text
        curves = as_curves(self).items()
        rows = [row for key, found in curves for row in plots.probabilities(*key, found.values())]
        main = [row for row in rows if row.dimension in MAIN_DIMENSIONS]
        return plots.distribution_panels(main)._repr_png_()


def as_curves(
    predictions: Iterable[Prediction], model: str = ""
) -> dict[tuple[str, str], dict[str, Distribution]]:
    """By marked sentence and model, as plots take them. A repeated sentence gets a number."""
    curves: dict[tuple[str, str], dict[str, Distribution]] = {}
    for number, each in enumerate(predictions, 1):
        label = f"{each.marked} [{number}]" if (each.marked, model) in curves else each.marked
        curves[label, model] = each.distributions
    return curves


def find_events(texts: Mapping[str, str], find_verb: VerbFinder) -> list[Event]:
    """The event of each text. The keys say where the texts are from, for messages."""

    def in_one_sentence(text: str) -> tuple[int, int] | None:
        if (count := len(split_sentences(text))) > 1:
            raise UserError(
                f"The text has {count} sentences, and no marked event. `tcsnb annotate` gives "
                "every event of a text; for one of them, put asterisks around it."
            )
        return find_verb(text)

    events = []
    for place, text in texts.items():
        with located(place):
            events.append(parse_event(text, in_one_sentence))
    return events

"""From a user's sentences to their distributions."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tcsnb.data.marked_events import Event, VerbFinder, parse_event
from tcsnb.errors import UserError, located
from tcsnb.mining.sentences import split_sentences
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution, Rule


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
    """What `predict` returns."""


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


def parsed_main_verb(text: str) -> tuple[int, int] | None:
    """For the models that do not find events themselves."""
    from tcsnb.mining.parsing import main_verb  # only unmarked text needs spaCy

    try:
        return main_verb(text)
    except UserError as error:
        hint = (
            "No verb is marked. Put asterisks around it, as in 'I *took* a walk', or have it found"
        )
        raise UserError(f"{hint}: {error}") from None

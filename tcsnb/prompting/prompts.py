"""Prompts: text with a slot for the label. Nothing here needs torch."""

import re
from collections.abc import Mapping

from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError, suggest
from tcsnb.temporal.dimensions import DIMENSIONS

Prompts = Mapping[str, str]  # by dimension

SLOT = "{label}"
_FIELDS = ("sentence", "event", "before", "after", "label")
_FIELD = re.compile(r"\{(\w*)\}")
_AROUND_EVENT = 300  # characters on each side, which about fills TacoLM's window

_CLAIMS = {
    "duration": "took a few",
    "frequency": "happens every few",
    "time_of_day": "happened at this time of day:",
    "day_of_week": "happened on a",
    "month": "happened in the month of",
    "season": "happened in the season of",
}
_QUESTIONS = {
    "duration": "How long does it take",
    "frequency": "How often does it happen, once every few",
    "time_of_day": "At what time of day does it happen",
    "day_of_week": "On what day of the week does it happen",
    "month": "In what month does it happen",
    "season": "In what season does it happen",
}
_NAMED = '{sentence} The event "{event}"'
# By the kind of model. `benchmarks/prompts.py` compares them with others on dev data.
DEFAULT_PROMPTS = {
    "masked": {name: f"{_NAMED} {claim} {SLOT}." for name, claim in _CLAIMS.items()},
    "causal": {name: f"{_NAMED} {claim} {SLOT}" for name, claim in _CLAIMS.items()},
    "encoder-decoder": {
        name: f'{{sentence}} Think of "{{event}}". {question}? {SLOT}'
        for name, question in _QUESTIONS.items()
    },
}


def check_prompts(prompts: Prompts) -> None:
    if not isinstance(prompts, Mapping):
        raise UserError(
            'Give prompts by dimension, as in {"duration": "{sentence} It took {label}"}.'
        )
    for name, prompt in prompts.items():
        if name not in DIMENSIONS:
            raise UserError(
                f"A prompt is for the dimension {name!r}.{suggest(str(name), DIMENSIONS)}"
            )
        fields = _FIELD.findall(str(prompt))
        for field in {*fields} - {*_FIELDS}:
            raise UserError(f"The prompt for {name} has {{{field}}}.{suggest(field, _FIELDS)}")
        if (count := fields.count("label")) != 1:
            raise UserError(f"The prompt for {name} needs one slot {SLOT}, and has {count}.")
        if len(fields) == 1:
            raise UserError(f"The prompt for {name} leaves out the event. Add {{sentence}} to it.")


def fill(prompt: str, event: Event) -> tuple[str, str]:
    """The text before the label's slot, and after it. Braces in the sentence stay text."""
    before = event.text[max(0, event.start - _AROUND_EVENT) : event.start]
    after = event.text[event.end : event.end + _AROUND_EVENT]
    values = {"before": before, "event": event.word, "after": after}
    values["sentence"] = before + event.word + after
    left, right = (_FIELD.sub(lambda field: values[field[1]], part) for part in prompt.split(SLOT))
    return left, right

"""A cell that says how long, how often or when: labels, `none`, or an amount."""

import re

from tcsnb.errors import UserError, suggest
from tcsnb.mining.frequencies import find_rates
from tcsnb.mining.phrases import TYPICAL_WORDS
from tcsnb.temporal.amounts import filled_unit, find_amounts
from tcsnb.temporal.dimensions import DIMENSIONS, WORKING_DAYS

_GROUPS = {"weekday": WORKING_DAYS, "weekend": ("saturday", "sunday")}
_HEDGE = re.compile(r"^(?:about|around|roughly|approximately|for|~) ?")
_BETWEEN = re.compile(r"[|;/,]| or |\s")


def parse_value(cell: str, dimension: str) -> tuple[tuple[str, ...], float | None]:
    """The acceptable labels, the likeliest first and none for `none`; and an amount's seconds."""
    text, labels = " ".join(cell.lower().split()), DIMENSIONS[dimension].labels
    if text == "none":
        if dimension == "duration":
            raise UserError("every event has a duration. For an instant, write `seconds`.")
        return (), None
    first, _, last = text.partition(" to ")
    if first in labels and last in labels:
        start, length = (
            labels.index(first),
            (labels.index(last) - labels.index(first)) % len(labels),
        )
        if DIMENSIONS[dimension].shape == "circular" or start + length < len(labels):
            return (labels * 2)[start : start + length + 1], None
    named = [_labels_of(word, dimension) for word in _BETWEEN.split(text) if word]
    if named and all(named):
        return tuple(dict.fromkeys(label for group in named for label in group)), None
    if DIMENSIONS[dimension].shape == "ordered" and (seconds := _seconds(text, dimension)):
        return (filled_unit(seconds),), seconds
    example = " or an amount such as '2 seconds'" * (DIMENSIONS[dimension].shape == "ordered")
    raise UserError(
        f"{cell[:60]!r} is no {dimension}. Give labels{example}.{suggest(text, labels)}"
    )


def _labels_of(word: str, dimension: str) -> tuple[str, ...]:
    if word in DIMENSIONS[dimension].labels:
        return (word,)
    if dimension == "day_of_week" and word.removesuffix("s") in _GROUPS:
        return _GROUPS[word.removesuffix("s")]
    own, label = TYPICAL_WORDS.get(word.rstrip("."), ("", ""))
    return (label,) if own == dimension else ()


def _seconds(text: str, dimension: str) -> float | None:
    """Only if the amount, or for a frequency the rate, is all that the cell says."""
    text = _HEDGE.sub("", text)
    found = [*(find_rates(text) if dimension == "frequency" else ()), *find_amounts(text)]
    return next((each.seconds for each in found if (each.start, each.end) == (0, len(text))), None)

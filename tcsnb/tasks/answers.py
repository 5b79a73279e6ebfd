"""Two ways to help a model with a candidate answer: a better unit, or the value that it names."""

import re

from tcsnb.mining.phrases import PERIOD_ADVERBS, PERIOD_WORDS, TYPICAL_WORDS
from tcsnb.mining.rules import Label
from tcsnb.temporal.amounts import (
    QUANTITY,
    UNIT,
    UNIT_WORDS,
    any_of,
    find_amounts,
    nearest_unit,
    parse_quantity,
)
from tcsnb.temporal.dimensions import UNIT_SECONDS

_NO_NUMBER = re.compile(rf"(?:an?|another|couple|of|few|some|several|many|multiple| |{UNIT})+")

# What a question asks for, by the first pattern that it matches.
_ASKS = {
    "frequency": re.compile(r"\bhow (?:often|frequent|regularly|many times)"),
    "typical_time": re.compile(
        r"^when\b|\bhow long ago\b"
        r"|\b(?:what|which) (?:\w+ )?(?:time|hour|day|month|season|year|date)s?\b"
    ),
    "duration": re.compile(rf"\bhow (?:long|much (?:time|longer)|many {UNIT})\b|\bduration\b"),
    "after": re.compile(r"\bafter(?:wards?)?\b|\bnext\W*$"),
    "before": re.compile(r"\bbefore(?:hand)?\b|\bprior to\b"),
    "during": re.compile(r"\b(?:during|while)\b"),
}
_RELATIONS = ("after", "before", "during")
_UNIT_ALONE = re.compile(rf"\b{UNIT}\b")
_ADVERBS = PERIOD_ADVERBS | {"everyday": UNIT_SECONDS["days"]}
_PERIOD = re.compile(
    rf"\b(?:every|each|per|an?)[ -]?(?:other )?(?P<word>{any_of(PERIOD_WORDS)})\b"
    rf"|\b(?P<adverb>{any_of(_ADVERBS)})\b"
)
_TIMES = re.compile(rf"\b(?:(?P<count>{QUANTITY}) times|twice|thrice)\b")
_TYPICAL = re.compile(rf"\b{any_of(TYPICAL_WORDS)}\b")


def normalize_units(answer: str) -> str:
    """Each numbered amount in the largest unit that it fills: "1,440 minutes" is "1 day"."""
    answer = " ".join(answer.split())
    for amount in reversed(find_amounts(answer)):
        # "A few months" has no number to convert, and "twice a week" must stay as it is.
        if not _NO_NUMBER.fullmatch(answer[amount.start : amount.end].lower()):
            answer = answer[: amount.start] + _spell(amount.seconds) + answer[amount.end :]
    return answer


def _spell(seconds: float) -> str:
    """Two significant figures at the least: the unit alone would lose too much."""
    counts = {unit: _rounded(seconds / size) for unit, size in UNIT_SECONDS.items()}
    unit = next((unit for unit in reversed(counts) if counts[unit] >= 1), "seconds")
    singular = "century" if unit == "centuries" else unit.removesuffix("s")
    return f"{counts[unit]:.15g} {singular if counts[unit] == 1 else unit}"


def _rounded(count: float) -> float:
    # Twelve months of 30 days are a year.
    return round(count) if count >= 10 or 0.98 <= count <= 1 else float(f"{count:.2g}")


def asked_for(question: str) -> str | None:
    """duration, frequency, typical_time, or the relation of an ordering question."""
    return next((name for name, cue in _ASKS.items() if cue.search(question.lower())), None)


def answer_value(question: str, answer: str) -> Label | None:
    """The dimension that the question asks for, with the answer's value in it if it names one."""
    asked, answer = asked_for(question), " ".join(answer.lower().split())
    if asked in _RELATIONS:
        return Label("hierarchy", asked)
    if asked == "typical_time":
        named = (Label(*TYPICAL_WORDS[word]) for word in _TYPICAL.findall(answer))
        # "Tuesday evening" names two; as in extraction, the shorter cycle comes first.
        return min(named, key=lambda label: PERIOD_WORDS[label.value], default=None)
    if asked == "duration" and (seconds := _length(answer)) is not None:
        return Label(asked, nearest_unit(seconds))
    if asked == "frequency" and (seconds := _interval(answer)) is not None:
        return Label(asked, nearest_unit(seconds))
    return None


def _length(answer: str) -> float | None:
    if amounts := find_amounts(answer):
        return amounts[0].seconds
    return UNIT_WORDS[unit[0]] if (unit := _UNIT_ALONE.search(answer)) else None  # "all day"


def _interval(answer: str) -> float | None:
    """The seconds from one time to the next."""
    times = 1.0
    if counted := _TIMES.search(answer):
        said = counted["count"]
        times = parse_quantity(said) if said else {"twice": 2, "thrice": 3}[counted[0]]
        answer = answer.replace(counted[0], "")
    period = _length(answer)
    if period is None and (named := _PERIOD.search(answer)):
        period = PERIOD_WORDS[named["word"]] if named["word"] else _ADVERBS[named["adverb"]]
    if period is None or times == 0:
        return None
    return period * (2 if re.search(r"\b(?:every|each) other\b", answer) else 1) / times

"""Ways to help a model with a candidate answer: a better unit, or the value that it names."""

import math
import re

from tcsnb.mining.frequencies import Rate, find_rates, times_of
from tcsnb.mining.phrases import PERIOD_WORDS, STRETCH, STRETCHES, TIMES, TYPICAL_WORDS
from tcsnb.mining.rules import Label
from tcsnb.temporal.amounts import (
    NUMBER,
    PER_UNIT,
    UNIT,
    UNIT_WORDS,
    WORKING,
    Amount,
    any_of,
    find_amounts,
    nearest_unit,
    parse_quantity,
)
from tcsnb.temporal.dimensions import UNIT_SECONDS

# "A few months" has no number to convert, and "twice a week" must stay as it is.
_NO_NUMBER = re.compile(rf"(?:an?|another|couple|of|few|some|several|many|multiple| |{UNIT})+")
# Another unit would change the sense of "10 working days", or of "14:30 hours" if it is a time.
_OWN_RECKONING = re.compile(rf"\b{WORKING}\b|\d:\d")
_BEFORE_AN_AGE = re.compile(r"\bage(?:d|s| of)?:? (?:\w+ )?$")
_AGE_OR_RATE = re.compile(rf" ?-? ?(?:olds?|of age)\b|{PER_UNIT}| (?:in|of) (?:the|a) {UNIT}\b")
_PLAIN_UNITS = [*UNIT_SECONDS][:7]  # up to years: nobody says "1.5 decades"
_ONE_UNIT = re.compile(rf"an? {UNIT}")
_BEFORE_ONE_UNIT = re.compile(
    r"^$|\b(?:for|in|within|after|about|around|almost|nearly|over|under|than|only|just|took|takes"
    r"|lasted|lasts) $"
)
_HEDGE = re.compile(r"^(?:for )?(?:about |around |almost |nearly )?")
_MODIFIER = re.compile(rf"-{UNIT}$")  # "a two-hour meeting"
_SAYS_MORE = re.compile(
    rf"\b(?:couple|few|some|several|many|multiple|tens|dozens|hundreds|thousands|[mb]illions|or|to"
    rf"|between|nights?|nightly|week(?:day|end)s?|{any_of(TYPICAL_WORDS)})\b|\d ?[-–] ?\d"
)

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
_STRETCH = re.compile(rf"\b{STRETCH}")
_PERIOD = re.compile(rf"\b(?:every|each|per|an?)[ -]?(?P<word>{any_of(PERIOD_WORDS)})\b")
_TIMES = re.compile(rf"\b(?:{TIMES})(?![a-z])")
# Asked how often, "20 per day" and "three games a week" count the times.
_THINGS = re.compile(rf"(?<![\w/.,])(?P<count>{NUMBER})(?: (?!{UNIT}\b)[a-z]+)??(?={PER_UNIT})")
_TYPICAL = re.compile(rf"\b{any_of(TYPICAL_WORDS)}\b")


def normalize_units(answer: str) -> str:
    """Each numbered amount in the largest unit that it fills: "1,440 minutes" is "1 day"."""
    answer = " ".join(answer.split())
    for amount in reversed(find_amounts(answer)):
        if not _stays(answer, amount):
            answer = answer[: amount.start] + _spell(amount.seconds) + answer[amount.end :]
    return answer


def round_units(answer: str) -> str:
    """The rule of MC-TACO's authors: every amount as a whole number of its nearest unit."""
    answer = " ".join(answer.split())
    for amount in reversed(find_amounts(answer)):
        unit = nearest_unit(amount.seconds)
        count = math.floor(amount.seconds / UNIT_SECONDS[unit] + 0.5)
        answer = answer[: amount.start] + _counted(count, unit) + answer[amount.end :]
    return answer


def canonical_amounts(answer: str) -> str:
    """One wording for each amount and each rate, so that equal ones are the same text.

    "120 minutes" is "2 hours", and both "daily" and "every 24 hours" are "once a day".
    """
    answer = " ".join(answer.split())
    rates = find_rates(answer)
    worded = [(r.start, r.end, _as_rate(r.seconds)) for r in rates if _is_plain(answer, r)]
    worded += [
        (amount.start, amount.end, _as_length(amount.seconds))
        for amount in find_amounts(answer)
        if not any(rate.start < amount.end and amount.start < rate.end for rate in rates)
        and _is_plain(answer, amount)
    ]
    for start, end, words in sorted(worded, reverse=True):
        answer = answer[:start] + words + answer[end:]
    return answer


def bare_seconds(question: str, answer: str) -> float | None:
    """Of an answer that is one exact length for "how long", or one exact rate for "how often"."""
    if (asked := asked_for(question)) not in ("duration", "frequency"):
        return None
    answer = _HEDGE.sub("", canonical_amounts(answer.lower().rstrip(". ")))
    found = find_rates(answer) if asked == "frequency" else find_amounts(answer)
    whole = (each for each in found if each.end - each.start == len(answer))
    return next((each.seconds for each in whole if _is_plain(answer, each)), None)


def _is_plain(answer: str, found: Rate | Amount) -> bool:
    """Whether it says no more than its seconds do, as "a few weeks" and "every Monday" would."""
    words = answer[found.start : found.end].lower()
    if not found.seconds or _SAYS_MORE.search(words):
        return False
    if isinstance(found, Rate):
        return not _OWN_RECKONING.search(words)
    if _ONE_UNIT.fullmatch(words):  # but not in "20 miles an hour"
        return bool(_BEFORE_ONE_UNIT.search(answer[: found.start].lower()))
    return not _stays(answer, found) and not _MODIFIER.search(words)


def _as_length(seconds: float) -> str:
    fits = (unit for unit in reversed(_PLAIN_UNITS) if seconds >= 0.98 * UNIT_SECONDS[unit])
    count = seconds / UNIT_SECONDS[unit := next(fits, "seconds")]
    return _counted(round(count) if _is_whole(count) or count >= 5 else float(f"{count:.2g}"), unit)


def _as_rate(seconds: float) -> str:
    length = _as_length(seconds)
    for unit in () if re.match("[2-4] ", length) else _PLAIN_UNITS:
        if _is_whole(times := UNIT_SECONDS[unit] / seconds) and round(times) <= 6:
            said = {1: "once", 2: "twice"}.get(round(times), f"{round(times)} times")
            return f"{said} {'an' if unit == 'hours' else 'a'} {unit.removesuffix('s')}"
    return f"every {length}"


def _is_whole(count: float) -> bool:
    """To within 2%, as twelve months of 30 days have to be a year."""
    return abs(count - round(count)) <= 0.02 * round(count)


def _stays(answer: str, amount: Amount) -> bool:
    words = answer[amount.start : amount.end].lower()
    return bool(
        _NO_NUMBER.fullmatch(words)
        or _OWN_RECKONING.search(words)
        or _BEFORE_AN_AGE.search(answer[: amount.start].lower())
        or _AGE_OR_RATE.match(answer[amount.end :].lower())
    )


def _spell(seconds: float) -> str:
    """Two significant figures at the least: the unit alone would lose too much."""
    counts = {unit: _rounded(seconds / size) for unit, size in UNIT_SECONDS.items()}
    unit = next((unit for unit in reversed(counts) if counts[unit] >= 1), "seconds")
    return _counted(counts[unit], unit)


def _counted(count: float, unit: str) -> str:
    singular = "century" if unit == "centuries" else unit.removesuffix("s")
    return f"{count:.15g} {singular if count == 1 else unit}"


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
    if stretch := _STRETCH.search(answer):
        return STRETCHES[stretch["stretch"]]
    return UNIT_WORDS[unit[0]] if (unit := _UNIT_ALONE.search(answer)) else None


def _interval(answer: str) -> float | None:
    """The seconds from one time to the next. An answer may put its count apart from its period."""
    times = 1.0
    counted = _TIMES.search(answer) or _THINGS.search(answer)
    whole: list[Rate | Amount] = [*find_rates(answer), *find_amounts(answer)]
    if counted and not any(found.start <= counted.start() < found.end for found in whole):
        times = times_of(counted) if counted.re is _TIMES else parse_quantity(counted["count"])
        answer = answer.replace(counted[0], "", 1)
    period = rates[0].seconds if (rates := find_rates(answer)) else _length(answer)
    if period is None and (named := _PERIOD.search(answer)):
        period = PERIOD_WORDS[named["word"]]
    return period / times if period is not None and times else None

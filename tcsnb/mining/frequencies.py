"""How often a phrase says that something happens, for mining, answers and stated times."""

import re
from functools import cache
from typing import NamedTuple

from tcsnb.mining import phrases
from tcsnb.temporal.amounts import UNIT, UNIT_WORDS, find_amounts, parse_ordinal, parse_quantity
from tcsnb.temporal.dimensions import UNIT_SECONDS

_PERIODS = {*UNIT_WORDS, *phrases.PERIOD_WORDS}
# After these verbs "every day" is the object, and after the others "every minute" is.
_SAVOURS = r"(?:enjoy|count|treasur|savou?r|cherish|relish|lov|hat|dread|appreciat)(?:e?[sd]?|ing)"
_SPENDS = r"(?:regrett?|remember|wast|fill|reliv|spend)(?:e?[sd]?|ing)|spent|use[sd]?|using|worth"
_EVERY = r"(?:every|each) (?:single )?"
_SHORT = r"(?:second|minute|hour)"
_OBJECT = re.compile(
    rf"(?<!\bis )(?<!\bare )(?<!\bwas )(?<!\bwere )\b{_SAVOURS} (?={_EVERY}{UNIT}\b(?<!s))"
    rf"|\b(?:{_SPENDS}) (?={_EVERY}{_SHORT}\b(?! (?:day|week|month|year)))"
    rf"|(?={_EVERY}{_SHORT} of (?!(?:the|every|each) (?:day|night)))",
    re.IGNORECASE,
)


class Rate(NamedTuple):
    """`text[start:end]` says `times` in every `period` seconds."""

    start: int
    end: int
    period: float
    times: float

    @property
    def seconds(self) -> float:
        """From one time to the next."""
        return self.period / self.times


def find_rates(text: str) -> list[Rate]:
    """The frequencies of `text` in order, less those inside another: "daily" in "twice daily"."""
    matches = [match for pattern in _patterns_for(text) for match in pattern.finditer(text)]
    rates: list[Rate] = []
    end = 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if match.start() >= end:
            end, rate = match.end(), _read(match)
            if rate.period and rate.times and not _is_object(match):
                rates.append(rate)
    return rates


def times_of(match: re.Match[str]) -> float:
    """The count of a match that holds `phrases.TIMES`."""
    if match["count"]:
        return parse_quantity(match["count"])
    return phrases.MULTIPLES[(match["multiple"] or "once").lower()]


def _patterns_for(text: str) -> list[re.Pattern[str]]:
    """Looking for a word is much faster than trying a pattern."""
    lower = text.lower()
    words = set(re.findall("[a-z]+|×", lower))
    patterns = [phrases.ADVERB] if any(map(lower.__contains__, phrases.PERIOD_ADVERBS)) else []
    if words & {"every", "each", "alternate"}:
        patterns += [phrases.DATE_OF_PERIOD, phrases.RECURRENCE]
    counts = {*phrases.MULTIPLES, "time", "times", "x", "×", "week", "fortnight", "month", "year"}
    if words & counts and words & _PERIODS:
        patterns.append(phrases.RATE)
    return [*map(_compiled, patterns)]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(phrases.WORD_START + pattern, re.IGNORECASE | re.ASCII)


def _read(match: re.Match[str]) -> Rate:
    said = {name: text.lower() for name, text in match.groupdict().items() if text}
    if "adverb" in said:
        period = phrases.PERIOD_ADVERBS[said["adverb"]]
    elif "period" in said:
        period = phrases.PERIOD_WORDS[said["period"]]
    elif said["amount"] in UNIT_WORDS and not (said["amount"].endswith("s") and "nth" not in said):
        period = UNIT_WORDS[said["amount"]]
    else:
        period = next((amount.seconds for amount in find_amounts(said["amount"])), 0.0)
    skip, times = 1.0, times_of(match) if "count" in match.re.groupindex else 1.0
    if "ordinal" in said:
        times = parse_ordinal(said["ordinal"])
    if "again" in said:
        times = 2
    if "nth" in said:
        skip = 2 if said["nth"] in ("other", "alternate") else parse_ordinal(said["nth"])
    if "skip" in said:
        skip = parse_quantity(said["skip"])
    if "prefix" in said:
        is_biannual = (said["prefix"], said["adverb"]) == ("bi", "annually")
        skip, parts = phrases.PREFIXES["semi" if is_biannual else said["prefix"]]
        times *= parts
    if skip > 1 and period == UNIT_SECONDS["months"]:
        # These count the calendar's months: every twelfth month is once a year.
        return Rate(*match.span(), skip * UNIT_SECONDS["years"] / 12, times)
    return Rate(*match.span(), skip * period, times)


def _is_object(match: re.Match[str]) -> bool:
    """As in "enjoyed every minute" and "every hour of the flight"."""
    return any(found.end() == match.start() for found in _OBJECT.finditer(match.string))

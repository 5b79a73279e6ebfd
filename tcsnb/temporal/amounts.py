"""Amounts of time in English text: "an hour and a half" is 5,400 seconds, nearest to hours.

QUANTITY, UNIT and AMOUNT are patterns without groups, for use inside larger ones.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from tcsnb.temporal.dimensions import UNIT_SECONDS


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of `words`, the longest first."""
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_PLURAL_UNITS = UNIT_SECONDS | {
    "milliseconds": 0.001,
    "secs": 1.0,
    "mins": UNIT_SECONDS["minutes"],
    "hrs": UNIT_SECONDS["hours"],
    "nights": UNIT_SECONDS["days"],
    "fortnights": 2 * UNIT_SECONDS["weeks"],
    "yrs": UNIT_SECONDS["years"],
    "millennia": 10 * UNIT_SECONDS["centuries"],
}
_IRREGULAR = {"centuries": "century", "millennia": "millennium"}
UNIT_WORDS: dict[str, float] = _PLURAL_UNITS | {
    _IRREGULAR.get(plural, plural[:-1]): seconds for plural, seconds in _PLURAL_UNITS.items()
}

_ONES = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (
    *("ten", "eleven", "twelve", "thirteen", "fourteen"),
    *("fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_CARDINALS = {word: value for value, word in enumerate(("zero", *_ONES, *_TEENS))} | {
    word: 10 * value for value, word in enumerate(_TENS, 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_PARTS = {"half": 1 / 2, "third": 1 / 3, "thirds": 1 / 3, "quarter": 1 / 4, "quarters": 1 / 4}
# The release's values, so that our labels agree with its evaluation sets.
_VAGUE = {"couple": 2, "few": 3, "some": 3, "several": 4, "many": 10, "multiple": 4}
_BARE_PLURAL = 4
_PLURAL_SCALES = {"tens": 10} | {f"{word}s": value for word, value in _SCALES.items()}

_DASH = r" ?[-–] ?"  # tokenized text has spaces around it
_GAP = rf"(?:{_DASH}| )"
_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,9})?|\.\d{1,9}"
_FRACTION = r"(?:\d{1,3}/[1-9]\d{0,2}|[¼½¾⅓⅔])"
_BELOW_100 = rf"(?:{any_of(_TENS)}{_GAP}{any_of(_ONES)}|{any_of(_CARDINALS)})"
_COUNT = rf"(?:(?:\d{{1,9}}{_GAP}?)?{_FRACTION}|{_DIGITS}|{_BELOW_100})"
_ROUGHLY = rf"(?:(?:a )?couple(?: of)?|(?:a )?{any_of(_VAGUE)})"
_SCALE = any_of(_SCALES)
_SCALED = rf"(?:(?:{_COUNT}|{_ROUGHLY}|(?:half )?a){_GAP})?(?:hundred )?{_SCALE}"
_AND_A_PART = rf"{_GAP}and{_GAP}a{_GAP}(?:half|quarter)"
_NUMBER = rf"(?:(?:{_SCALED},? (?:and )?){{0,3}}(?:{_SCALED}|{_COUNT})(?:{_AND_A_PART})?)"
_PART = (
    rf"(?:(?:an?|one){_GAP})?(?:half|quarter)(?:(?: of)?{_GAP}an?)?"
    rf"|(?:a|one|two|three){_GAP}{any_of(_PARTS)} of an?"
)
_MANY = rf"(?:{_ROUGHLY} )?(?:{any_of(_PLURAL_SCALES)} of ?){{1,3}}(?<! )"

QUANTITY = (
    rf"(?:{_PART}|between {_NUMBER} and {_NUMBER}|{_NUMBER}(?:(?: to | or |{_DASH}){_NUMBER})?"
    rf"|{_MANY}|{_ROUGHLY}|an?|another)"
)
UNIT = any_of(UNIT_WORDS)
_FILLER = r"(?:(?:more|full|whole|long|short|straight|consecutive|extra|brief|single|entire) )?"
_TERM = rf"{QUANTITY}(?:{_GAP}|(?<=\d)){_FILLER}{UNIT}\b(?:{_AND_A_PART}\b(?! {UNIT}))?"
AMOUNT = rf"(?:{_TERM}(?:,? (?:and )?{_TERM}){{0,3}}|{any_of(_PLURAL_UNITS)}\b)"

_FLAGS = re.IGNORECASE | re.ASCII
_ONE_TERM = re.compile(rf"(?<![\w.])(?:{_TERM}|{any_of(_PLURAL_UNITS)}\b)", _FLAGS)
_UNIT_WORD = re.compile(rf"(?<![a-z])({UNIT})\b")
_TOKEN = re.compile(rf"{_FRACTION}|{_DIGITS}|[a-z]+")
_WHOLE_NUMBER = re.compile(rf"{_PART}|{_NUMBER}", _FLAGS)
_RANGE = re.compile(rf"(?:between )?({_NUMBER})(?: to | or | and |{_DASH})({_NUMBER})", _FLAGS)


@dataclass(frozen=True)
class Amount:
    """An amount of time, written at `text[start:end]`."""

    seconds: float
    start: int
    end: int

    @property
    def unit(self) -> str:
        return nearest_unit(self.seconds)


def nearest_unit(seconds: float) -> str:
    """The largest unit of which `seconds` is at least half: 30 minutes are "hours"."""
    fitting = (unit for unit, size in reversed(UNIT_SECONDS.items()) if seconds >= size / 2)
    return next(fitting, "seconds")


def filled_unit(seconds: float) -> str:
    """The largest unit that `seconds` fills, as people count: 50 minutes are "minutes"."""
    return nearest_unit(seconds / 2)


def find_amounts(text: str) -> list[Amount]:
    """Every amount of time in `text`, in order. "2 hours and 5 minutes" is one amount."""
    amounts: list[Amount] = []
    last_unit = 0.0
    for term in _ONE_TERM.finditer(text):
        before, unit_word, after = _UNIT_WORD.split(term[0].lower())
        unit = UNIT_WORDS[unit_word]
        count = parse_quantity(before) + _add_up(after) if before else _BARE_PLURAL
        start, seconds = term.start(), count * unit
        joined = amounts and text[amounts[-1].end : start].lower() in (" ", ", ", " and ", ", and ")
        if joined and before and unit < last_unit:
            larger = amounts.pop()
            start, seconds = larger.start, larger.seconds + seconds
        amounts.append(Amount(seconds, start, term.end()))
        last_unit = unit if before else 0.0
    return amounts


def parse_quantity(text: str) -> float:
    """The value of a QUANTITY. A range counts as its middle."""
    text = re.sub(rf"{_GAP}{_FILLER}$", "", text.lower())
    if not _WHOLE_NUMBER.fullmatch(text) and (ends := _RANGE.fullmatch(text)):
        low, high = _add_up(ends[1]), _add_up(ends[2])
        # In "two or three hundred" the scale belongs to both ends.
        scale = _SCALES.get(ends[2].split()[-1], 1)
        return ((low * scale if low * scale < high else low) + high) / 2
    return _add_up(text) if text not in ("a", "an", "another") else 1.0


def _add_up(number: str) -> float:
    """The value of one number in digits or words; words that have no value are passed over."""
    whole, _, part = re.sub(_DASH, " ", number).partition(" and a ")
    total = group = 0.0  # `group` is what the next scale word would multiply
    for token in _TOKEN.findall(whole):
        if factor := _SCALES.get(token) or _PLURAL_SCALES.get(token) or _PARTS.get(token):
            group = (group or 1) * factor
            if token in _SCALES and factor >= 1000:
                total, group = total + group, 0.0
        elif token.isascii() and token.isalpha():
            group += _CARDINALS.get(token, _VAGUE.get(token, 0))
        else:
            group += _digits(token)
    return total + group + (_add_up(part) if part else 0)


def _digits(token: str) -> float:
    if len(token) == 1:
        return unicodedata.numeric(token)
    numerator, _, denominator = token.replace(",", "").partition("/")
    return float(numerator) / float(denominator or 1)

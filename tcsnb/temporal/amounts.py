"""Amounts of time in English text: "an hour and a half" is 5,400 seconds, nearest to hours.

The patterns with public names have no groups, for use inside larger ones.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS


def any_of(words: Iterable[str]) -> str:
    """A pattern for one of `words`, the longest first."""
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_PLURAL_UNITS = UNIT_SECONDS | {
    "milliseconds": 0.001,
    "msecs": 0.001,
    "secs": 1.0,
    "mins": UNIT_SECONDS["minutes"],
    "hrs": UNIT_SECONDS["hours"],
    "nights": UNIT_SECONDS["days"],
    "wks": UNIT_SECONDS["weeks"],
    "fortnights": 2 * UNIT_SECONDS["weeks"],
    "mths": UNIT_SECONDS["months"],
    "yrs": UNIT_SECONDS["years"],
    "millennia": 10 * UNIT_SECONDS["centuries"],
}
_IRREGULAR = {"centuries": "century", "millennia": "millennium"}
UNIT_WORDS: dict[str, float] = _PLURAL_UNITS | {
    _IRREGULAR.get(plural, plural[:-1]): seconds for plural, seconds in _PLURAL_UNITS.items()
}
# Units only after digits, and in lower case. "m" is mostly metres or millions.
_SYMBOLS = {
    symbol: UNIT_WORDS[word]
    for symbol, word in {"ms": "msec", "s": "sec", "h": "hr", "d": "day", "y": "yr"}.items()
} | dict.fromkeys(("mo", "mos"), UNIT_SECONDS["months"])
UNIT_LENGTHS = UNIT_WORDS | _SYMBOLS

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
_IRREGULAR_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}
_ORDINALS = {
    _IRREGULAR_ORDINALS.get(word, re.sub("y$", "ie", word) + "th"): value
    for word, value in (_CARDINALS | _SCALES).items()
    if word not in ("zero", "dozen")
}
_PARTS = {"half": 1 / 2} | {
    word + plural: 1 / value
    for word, value in (_ORDINALS | {"quarter": 4}).items()
    for plural in ("", "s")
    if value > 2
}
# The release's values, so that our labels agree with its evaluation sets.
_VAGUE = {"couple": 2, "few": 3, "some": 3, "several": 4, "many": 10, "multiple": 4}
_BARE_PLURAL = 4
_PLURAL_SCALES = {"tens": 10} | {f"{word}s": value for word, value in _SCALES.items()}

_DASH = r" ?[-–] ?"  # tokenized text has spaces around it
_GAP = rf"(?:{_DASH}| )"
_GROUPED = r"[1-9]\d{0,2}(?:(?:,\d{3}){1,4}|(?:[ \xa0\u2009\u202f'’]\d{3}){1,4})(?!\d)"
_DIGITS = rf"(?:{_GROUPED}|\d{{1,15}})(?:\.\d{{1,9}}|,\d\d?(?!\d))?|(?:0,|\.)\d{{1,9}}"
_FRACTION = r"(?:\d{1,3}/[1-9]\d{0,2}|[¼½¾⅓⅔])"
_BASE_60 = r"\d{1,3}(?::[0-5]\d){1,2}"
BELOW_100 = rf"(?:{any_of(_TENS)}(?:{_GAP}| and ){any_of(_ONES)}|{any_of(_CARDINALS)})"
ORDINAL = rf"(?:[1-9]\d{{0,2}}(?:st|nd|rd|th)|(?:{any_of(_TENS)}{_GAP})?{any_of(_ORDINALS)})"
_COUNT = rf"(?:(?:\d{{1,9}}{_GAP}?)?{_FRACTION}|{_DIGITS}|{BELOW_100})"
_ROUGHLY = rf"(?:(?:a )?couple(?: of)?|(?:a )?{any_of(_VAGUE)})"
_AND = rf"{_GAP}(?:and|&){_GAP}"
_HALF_OR_QUARTERS = rf"(?:(?:a|one|three){_GAP})?(?:half|quarters?)"
_AND_A_PART = rf"{_AND}(?:{_HALF_OR_QUARTERS}|(?:a|one|two){_GAP}thirds?|{_FRACTION})"
_MULTIPLIER = rf"{_COUNT}(?: and a half)?|{_ROUGHLY}|(?:half |a quarter of )?a"
_SCALED = rf"(?:(?:{_MULTIPLIER}){_GAP})?(?:hundred )?{any_of(_SCALES)}"
NUMBER = rf"(?:(?:{_SCALED},? (?:and )?){{0,3}}(?:{_SCALED}|{_COUNT})(?:{_AND_A_PART})?)"
_PART = (
    rf"(?:(?:an?|{any_of(_ONES)}){_GAP}{any_of(_PARTS)} of|{_FRACTION}(?:th|rd)?(?: of)?) an?"
    rf"|(?:(?:an?|one|three(?=.quarter)){_GAP})?(?:half|quarter)(?:(?: of)?{_GAP}an?)?"
)
_MANY = rf"(?:{_ROUGHLY} )?(?:{any_of(_PLURAL_SCALES)} of ?){{1,3}}(?<! )"

QUANTITY = (
    rf"(?:{_PART}|between {NUMBER} and {NUMBER}|{NUMBER}(?:(?: to | or |{_DASH}){NUMBER})?"
    rf"|{_MANY}|{_ROUGHLY}|an?|another)"
)
UNIT = any_of(UNIT_WORDS)
_PLURAL = rf"{any_of(_PLURAL_UNITS)}\b"
_OR_MORE = rf"(?:\+|{_GAP}(?:odd|plus|some|ish)| or (?:so|more))?"
# Days that are not counted as the calendar counts them.
WORKING = r"(?:business|working|work|school|trading)"
# "Three happy years" is an amount, and "a happy day" is not.
_FILLER = (
    r"(?:(?:more|full|whole|long|short|straight|consecutive|successive|extra|additional|further"
    rf"|brief|single|entire|solid|calendar|{WORKING}"
    r"|(?:happy|hard|good|bad|busy|lonely|tense|quiet|hot|cold|dark|tough|difficult|miserable"
    rf"|[a-z]{{3,12}}(?:ful|less|ous|ing))(?= {_PLURAL})) ){{0,2}}"
)
# What follows is no noun, so the word before is not its modifier as in "a second chance".
NO_NOUN_NEXT = (
    r"(?!-\w| - (?:old|long|hand)\b| (?!(?:a|an|the|this|that|each|every|per|last|next"
    r"|in|at|on|to|of|for|from|by|with|without|over|under|into|as|than|about|through|during"
    r"|before|after|until|till|since|while|when|if|because|and|or|but|so|then|i|you|he|she|it|we"
    r"|they|there|here|is|was|are|were|has|had|will|would|now|ago|later|earlier|today|yesterday"
    r"|straight|more|less|longer|too|together|alone|please|\w{4,}ly)\b)[a-z])"
)
_NAMED_TERM = (
    rf"(?P<quantity>{_BASE_60}|{QUANTITY}){_OR_MORE}"
    r"(?:(?<=\d)(?-i:hr?)(?P<minutes>[0-5]\d(?:m|mins?)?| [0-5]?\dm)\b"
    rf"|(?:{_GAP}|(?<=[\d+])){_FILLER}(?P<unit>{UNIT})\b"
    rf"|(?<=[\d½]) ?(?P<symbol>(?-i:{any_of(_SYMBOLS)}))\b(?![.'’-]\w))"
    rf"(?P<part>{_AND}{_HALF_OR_QUARTERS}\b"
    rf"(?!(?: an?)?{_GAP}{UNIT}\b|(?<!a half) (?:of|the|an?|his|her|their|my|our)\b))?"
)
_TERM = re.sub(r"\(\?P<\w+>", "(?:", _NAMED_TERM)
AMOUNT = rf"(?:{_TERM}(?:,? (?:and )?{_TERM}){{0,3}}|{_PLURAL})"
# What makes a rate of the amount before it: "eight hours a day".
PER_UNIT = rf"(?:(?: (?:an?|per|each|every) | ?/ ?){UNIT}| (?:dai|(?:night|week|month|year))ly)\b"

_FLAGS = re.IGNORECASE | re.ASCII
# A number that cannot be read whole, such as 1.000.000, gives nothing.
_ONE_TERM = re.compile(
    rf"(?<![\w.])(?<!\d[,:/])(?:{_NAMED_TERM}|(?<!\d )(?<!light[ -]){_PLURAL})", _FLAGS
)
_ANY_UNIT = re.compile(rf"{UNIT}\b|[\d½] ?{any_of(_SYMBOLS)}r?(?![a-z])", _FLAGS)
_TOKEN = re.compile(rf"{_BASE_60}|{_FRACTION}|0,\d+|{_DIGITS}|[a-z]+|&", re.ASCII)
_WHOLE_NUMBER = re.compile(rf"{_PART}|{NUMBER}", _FLAGS)
_RANGE = re.compile(rf"(?:between )?({NUMBER})(?: to | or | and |{_DASH})({NUMBER})", _FLAGS)
_NO_NOUN_NEXT = re.compile(NO_NOUN_NEXT, _FLAGS)
_PER_UNIT = re.compile(PER_UNIT, _FLAGS)
_BEFORE_AN_ORDINAL = re.compile(
    rf"\b(?:the|his|her|its|my|our|your|their|{any_of(DIMENSIONS['month'].labels)}) $"
)
_BEFORE_A_LENGTH = re.compile(
    r"(?:^|\b(?:for|every|within|after|last(?:s|ed)?|takes?|took|wait(?:s|ed)?|min) )"
    r"(?:(?:about|around|approximately|another|only|just|at least|up to) |~)?$"
)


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
    for term in _terms(text):
        if not term["quantity"]:
            amounts.append(Amount(_BARE_PLURAL * UNIT_WORDS[term[0].lower()], *term.span()))
            last_unit = 0.0
            continue
        unit = UNIT_LENGTHS[_unit_of(term)]
        count = parse_quantity(term["quantity"]) + _add_up(term["part"] or "")
        start, seconds = term.start(), (count + _add_up(term["minutes"] or "") / 60) * unit
        if last_unit and _continues(text[amounts[-1].end : start], term, unit / last_unit):
            earlier = amounts.pop()
            start, seconds = earlier.start, earlier.seconds + seconds
        amounts.append(Amount(seconds, start, term.end()))
        last_unit = unit
    return amounts


def _unit_of(term: re.Match[str]) -> str:
    return (term["unit"] or term["symbol"] or "h").lower()  # "2h30" has neither


def _terms(text: str) -> Iterator[re.Match[str]]:
    """Each quantity with its unit, and each plural unit that has none."""
    position = 0
    while _ANY_UNIT.search(text, position) and (term := _ONE_TERM.search(text, position)):
        ends = _range(term["quantity"] or "")
        if ends and _add_up(ends[1]) > _add_up(ends[2]):  # "sentenced in 2003 to 5 years"
            position = term.start() + ends.start(2)
            continue
        if not (term["quantity"] and _is_something_else(term)):
            yield term
        position = term.end()


def _is_something_else(term: re.Match[str]) -> bool:
    """Whether a term is an ordinal, a time of day or a decade, by the words around it."""
    before = term.string[max(term.start() - 30, 0) : term.start()].lower()
    noun_next = not _NO_NOUN_NEXT.match(term.string, term.end())
    quantity, unit = term["quantity"].lower(), _unit_of(term)
    if unit == "second" and quantity in ("a", "another"):
        return noun_next and term[0].lower() == f"{quantity} second"
    if unit == "second" and quantity.endswith((*_TENS, "hundred")):
        of_next = term.string[term.end() : term.end() + 4].lower() == " of "
        is_ordinal = noun_next or of_next or bool(_BEFORE_AN_ORDINAL.search(before))
        return is_ordinal and not re.search(r"\ban? $", before)  # "a thirty second pause"
    if unit in ("s", "d", "y"):  # "in her 30s", "the 1990s", "3d"
        is_year = bool(re.fullmatch(r"\d{4}", quantity))
        return noun_next or is_year or not _BEFORE_A_LENGTH.search(before)
    if unit in ("hours", "hrs", "h") and re.fullmatch(r"[012]?\d:\d\d|[012]\d[0-5]\d", quantity):
        return bool(re.search(r"\b(?:at|until|till) $", before) or re.fullmatch(r"0\d+", quantity))
    return False


def _continues(gap: str, term: re.Match[str], growth: float) -> bool:
    """Whether `term`, whose unit is `growth` times the last one's, adds to the amount before."""
    if growth < 1:
        return gap.lower() in (" ", ", ", " and ", ", and ")
    is_rate = _PER_UNIT.match(term.string, term.end())  # "8 hours 5 days a week"
    return growth > 1 and gap == " " and term["quantity"].isdigit() and not is_rate


def parse_quantity(text: str) -> float:
    """The value of a QUANTITY. A range counts as its middle."""
    text = text.lower()
    if ends := _range(text):
        low, high = _add_up(ends[1]), _add_up(ends[2])
        # In "two or three hundred" the scale belongs to both ends.
        scale = _SCALES.get(ends[2].split()[-1], 1)
        return ((low * scale if low * scale < high else low) + high) / 2
    return _add_up(text) if text not in ("a", "an", "another") else 1.0


def parse_ordinal(text: str) -> int:
    """The value of an ORDINAL."""
    words = re.findall(r"\d+|[a-z]+", text.lower())
    return int(words[0]) if words[0].isdigit() else sum((_CARDINALS | _ORDINALS)[w] for w in words)


def _range(quantity: str) -> re.Match[str] | None:
    return None if _WHOLE_NUMBER.fullmatch(quantity) else _RANGE.fullmatch(quantity)


def _add_up(number: str) -> float:
    """The value of one number in digits or words; words that have no value are passed over."""
    # A scale word multiplies `group` and what was `held` at an "and"; a part only `group`.
    total = held = group = 0.0
    scale = 1  # of "a million and a half"
    for token in _TOKEN.findall(number.lower()):
        if token in ("and", "&"):
            held, group = held + group, 0.0
        elif token in _PARTS:
            group = (group or 1) * _PARTS[token] * scale
        elif factor := _SCALES.get(token) or _PLURAL_SCALES.get(token):
            held, group, scale = 0.0, (held + group or 1) * factor, factor
            if token in _SCALES and factor >= 1000:
                total, group = total + group, 0.0
        elif token.isascii() and token.isalpha():
            group += _CARDINALS.get(token, _VAGUE.get(token, 0))
            scale = 1 if token in _CARDINALS else scale
        else:
            group += _digits(token)
    return total + held + group


def _digits(token: str) -> float:
    if len(token) == 1:
        return unicodedata.numeric(token)
    if ":" in token:
        return sum(int(part) / 60**place for place, part in enumerate(token.split(":")))
    token = re.sub(r"(?<=^0),|,(?=\d\d?$)", ".", token)  # a decimal comma
    numerator, _, denominator = re.sub(r"[^\d./]", "", token).partition("/")
    return float(numerator) / float(denominator or 1)

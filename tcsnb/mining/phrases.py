"""The kinds of temporal phrase, as patterns. Section 3.3 of the paper names them."""

from tcsnb.temporal.amounts import AMOUNT, QUANTITY, UNIT, any_of
from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS

_DAY, _WEEK, _MONTH, _YEAR = (UNIT_SECONDS[unit] for unit in ("days", "weeks", "months", "years"))

_SYNONYMS = {
    "dawn": ("sunrise", "daybreak"),
    "noon": ("midday",),
    "dusk": ("sunset", "sundown", "nightfall", "twilight"),
    "night": ("tonight", "nighttime"),
    "spring": ("springtime",),
    "summer": ("summertime",),
    "autumn": ("fall",),
    "winter": ("wintertime",),
    "september": ("sep", "sept"),
} | {
    month: (month[:3],)
    for month in ("january", "february", "august", "october", "november", "december")
}
# How often each kind of typical time comes round, in seconds.
CYCLES = {"time_of_day": _DAY, "day_of_week": _WEEK, "month": _YEAR, "season": _YEAR}
TYPICAL_WORDS = {
    word: (dimension, value)
    for dimension in CYCLES
    for value in DIMENSIONS[dimension].labels
    for word in (value, *_SYNONYMS.get(value, ()), *([f"{value}s"] if dimension != "month" else []))
}
PERIOD_WORDS = {word: CYCLES[dimension] for word, (dimension, _) in TYPICAL_WORDS.items()} | {
    "weekday": _DAY,
    "weekend": _WEEK,
    "quarter": 3 * _MONTH,
}
PERIOD_ADVERBS = {
    "hourly": UNIT_SECONDS["hours"],
    "daily": _DAY,
    "nightly": _DAY,
    "weekly": _WEEK,
    "fortnightly": 2 * _WEEK,
    "monthly": _MONTH,
    "quarterly": 3 * _MONTH,
    "yearly": _YEAR,
    "annually": _YEAR,
}
ORDINALS = {
    word: rank
    for rank, word in enumerate(
        ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"), 1
    )
}
MULTIPLES = {"once": 1, "twice": 2, "thrice": 3}
DAY_WORDS = ("yesterday", "today", "tomorrow")
RELATIONS = {word: word for word in DIMENSIONS["hierarchy"].labels} | {
    "while": "during",
    "whilst": "during",
}

_HEDGE = (
    r"(?:(?:about|around|approximately|roughly|nearly|almost|just|only|barely|over|under|well"
    r"|some(?= \S+ )|maybe|perhaps|another|at least|at most|up to|close to"
    r"|(?:more|less|fewer|longer) than"
    r"|as (?:long|much|many|little|often) as|an? (?:good|further|full|whole|mere|additional)"
    r"|a total of) ){0,3}"
)
_WINDOW = r"(?:the (?:past|last|next|first|final|previous|following|coming|preceding|same) )?"
_OR_SO = r"(?: or (?:so|two|three|more|less|longer)\b)?"
# An age, a point in time, or a measure of something else: "for two years of work".
_NOT_A_SPAN = r"(?!-\w| - (?:old|long)| ?['’]s?\s| (?:olds?|ago|of|earlier|later|away)\b)"
_EARLY = r"(?:(?:early|late|earlier|later) )?"
_CAPITAL = r"(?=(?-i:[A-Z]))"

# "for about two hours", "for the past week", "for days on end"
DURATION = (
    rf"for {_HEDGE}{_WINDOW}(?P<amount>{AMOUNT}|(?<=the past |the last ){UNIT}\b)"
    rf"{_OR_SO}{_NOT_A_SPAN}(?: and {UNIT}\b)?"
    r"(?: (?:now|straight|more|longer|on end|to come|at a time|in a row"
    r"|(?:a|per) (?:day|night|week|month|year))\b)?"
)

_TIMES = rf"(?:once or )?(?P<multiple>{any_of(MULTIPLES)})|(?!an? time)(?P<count>{QUANTITY}) times?"
_PERIOD = rf"(?P<amount>{AMOUNT}|{UNIT}\b)|(?P<period>{any_of(PERIOD_WORDS)})\b"
_SKIPPING = r"(?:(?P<nth>other|second|third|fourth|fifth) |single )?"
_END_OF_RATE = rf"{_OR_SO}(?!-\w| ?['’]s\b)"
# "three times a day", "twice in five years", "for the second time in a month"
RATE = (
    rf"{_HEDGE}(?:{_TIMES}|for (?:only |just )?the (?P<ordinal>{any_of(ORDINALS)}) time)"
    rf"[ -](?:in )?(?:(?:every|each|per|an?)[ -]|(?<= in ){_HEDGE}{_WINDOW})"
    rf"{_SKIPPING}(?:{_PERIOD}){_END_OF_RATE}"
)
# "every ten minutes", "each other day"
RECURRENCE = rf"(?:(?:almost|nearly|about) )?(?:every|each) {_SKIPPING}(?:{_PERIOD}){_END_OF_RATE}"
# "annually", "twice daily", "on a weekly basis"
ADVERB = (
    rf"(?:{_HEDGE}(?:{_TIMES}) |almost |(?P<basis>on an? ))?(?P<adverb>{any_of(PERIOD_ADVERBS)})"
    r"(?(basis) basis)\b(?!-)"
)

_MONTH_NAME = any_of(word for word, label in TYPICAL_WORDS.items() if label[0] == "month")
_OTHER_NAME = any_of(word for word, label in TYPICAL_WORDS.items() if label[0] != "month")
_NAME = rf"(?:{_CAPITAL}{_MONTH_NAME}\b(?:(?<=\b...)\.(?= \d))?|{_OTHER_NAME}\b)"
_DATE_NUMBER = r"(?:\d{4}|[0-3]?\d(?:st|nd|rd|th)?)\b(?![.,:]\d|-| ?(?:%|per))"
_CLOCK = rf"(?:at {_HEDGE})?(?:\d\d?(?:[:.]\d\d)?|{QUANTITY})(?: ?[ap]\.?m\.?| o['’]clock)?"
_OPENING_CLOCK = rf"(?:(?=at |\d){_CLOCK} (?=in the |at night|on |{_NAME}))?"
_PREPOSITION = r"(?:(?:on|in|at|during|around|over(?= the)) )?"
_DETERMINERS = (
    r"(?:(?:the|an?|one|that|this|last|next|every|each|early|late|following|previous|same|past|mid"
    rf"|about|around|{any_of(DAY_WORDS)}|(?:end|middle|beginning|start|month) of)"
    r"(?: - |[ -])){0,3}"
)
_DAY_BEFORE_MONTH = rf"(?:{_DATE_NUMBER} (?:of )?(?={_MONTH_NAME}\b))?"
_DETAIL = rf"(?:,| of| at| in the)? (?:{_NAME}|{_DATE_NUMBER}|(?:last|this|next) (?:year|week)\b)"
# "in the morning", "late last summer", "on Monday, May 3", "at six on a Friday evening"
TYPICAL = (
    rf"{_OPENING_CLOCK}{_EARLY}{_PREPOSITION}{_DETERMINERS}{_DAY_BEFORE_MONTH}"
    rf"(?P<name>{_NAME})(?:{_DETAIL}){{0,4}}(?: months\b)?(?!-\w| ?['’]s\b)"
)

_POINTER = r"(?:last|next|this|that|following|previous|past|coming|recent|same)"
# "in five minutes", "within a week", "in recent years"
WITHIN = (
    rf"(?:in|within) {_HEDGE}(?:{_WINDOW}|recent |(?:the )?coming )"
    rf"(?P<amount>{AMOUNT}){_OR_SO}{_NOT_A_SPAN}"
)
# "last year", "the next day", "earlier this month"
RELATIVE = (
    rf"{_EARLY}(?:(?:(?:in|within) )?the |this (?=past|coming))?{_POINTER} "
    rf"(?P<amount>minute|hour|day|week|month|year|decade|century)\b{_NOT_A_SPAN}"
)
DAY = rf"{_EARLY}{any_of(DAY_WORDS)}\b(?! ?['’]s\b)"
YEAR = r"in (?:early |late |mid-)?(?:1[0-9]|20)\d\d\b(?![-–/]| - \d|[.,]\d| ?['’]s)"

# "before", "shortly after", "two days after"; the parse or the SRL finds where the phrase ends.
RELATION = (
    rf"(?:{_HEDGE}(?:{AMOUNT}|shortly|soon|right|immediately|long|just|even|only|moments) )?"
    rf"(?P<relation>{any_of(RELATIONS)})\b"
)

"""The kinds of temporal phrase, as patterns. Section 3.3 of the paper names them."""

from tcsnb.temporal.amounts import (
    AMOUNT,
    BELOW_100,
    NO_NOUN_NEXT,
    ORDINAL,
    QUANTITY,
    UNIT,
    any_of,
)
from tcsnb.temporal.dimensions import DIMENSIONS, SEASON_MONTHS, UNIT_SECONDS

_HOUR, _DAY, _WEEK, _MONTH, _YEAR = (
    UNIT_SECONDS[unit] for unit in ("hours", "days", "weeks", "months", "years")
)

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
    "hourly": _HOUR,
    "daily": _DAY,
    "everyday": _DAY,
    "nightly": _DAY,
    "weekly": _WEEK,
    "fortnightly": 2 * _WEEK,
    "monthly": _MONTH,
    "quarterly": 3 * _MONTH,
    "yearly": _YEAR,
    "annually": _YEAR,
    "biennially": 2 * _YEAR,
    "triennially": 3 * _YEAR,
}
# Periods from one time to the next, and times in a period. "Biannually" is taken as twice a year.
PREFIXES = {"bi": (2, 1), "tri": (3, 1), "semi": (1, 2), "half": (1, 2), "quarter": (1, 4)}
# What "all" or "the whole" makes a length of.
STRETCHES = (
    {"day": _DAY, "night": 8 * _HOUR, "weekend": 2 * _DAY}
    | {"week": _WEEK, "month": _MONTH, "year": _YEAR}
    | dict.fromkeys(("morning", "afternoon", "evening"), 4 * _HOUR)
    | dict.fromkeys(SEASON_MONTHS, 90 * _DAY)
)
# Verbs that take a duration without "for".
LASTING_VERBS = {
    *("take", "takes", "took", "taken", "taking", "spend", "spends", "spent", "spending"),
    *("sleep", "sleeps", "slept", "sleeping", "run", "runs", "ran", "running", "drove", "sat"),
    *("stood", "span", "spans", "spanned", "spanning"),
    *(
        verb + ending
        for verb in ("last", "wait", "stay", "remain", "rest", "work", "walk", "reign", "linger")
        for ending in ("", "s", "ed", "ing")
    ),
    *(
        stem + ending
        for stem in ("liv", "serv", "continu", "surviv", "paus", "endur", "rul")
        for ending in ("e", "es", "ed", "ing")
    ),
}
MULTIPLES = {"once": 1, "twice": 2, "thrice": 3}
DAY_WORDS = ("yesterday", "today", "tomorrow")
RELATIONS = {word: word for word in DIMENSIONS["hierarchy"].labels} | {
    "while": "during",
    "whilst": "during",
}

WORD_START = r"(?<![\w$.,-])(?=\w)"
_HEDGE = (
    r"(?:(?:about|around|approximately|roughly|nearly|almost|just|only|barely|over|under|well"
    r"|some(?= \S+ )|maybe|perhaps|another|at least|at most|up to|close to"
    r"|(?:more|less|fewer|longer) than"
    r"|as (?:long|much|many|little|often) as|an? (?:good|further|full|whole|mere|additional)"
    r"|a (?:total|minimum|maximum) of) ){0,3}"
)
_WINDOW = r"(?:the (?:past|last|next|first|final|previous|following|coming|preceding|same) )?"
_OR_SO = r"(?: or (?:so|two|three|more|less|longer)\b)?"
# An age, a point in time, or a measure of something else: "for two years of work".
_NOT_A_SPAN = r"(?!-\w| - (?:old|long)| ?['’]s?\s| (?:olds?|ago|of|earlier|later|away)\b)"
_EARLY = r"(?:(?:early|late|earlier|later) )?"
_CAPITAL = r"(?=(?-i:[A-Z]))"

_MONTH_NAME = any_of(word for word, label in TYPICAL_WORDS.items() if label[0] == "month")
_WEEKDAY = any_of(DIMENSIONS["day_of_week"].labels)
_PER = r"(?:[ -](?:every|each|per|an?)[ -]| ?/ ?)"
# "Three days a week" says how often, and "three hours a day" how long.
_OCCASIONS = rf"(?:day|night|morning|afternoon|evening|weekend|{_WEEKDAY})s?"
_A_WEEK = rf"(?:{_PER}| (?:in|out of) the )(?:week|fortnight|month|year)\b"
_LENGTH = (
    rf"(?!{QUANTITY} {_OCCASIONS}{_A_WEEK})(?P<amount>{AMOUNT}|(?<=the past |the last ){UNIT}\b)"
)
SPELL = r"(?:period|stretch|span|spell|stint|duration)"
_IN_A_ROW = (
    r"(?: (?:now|straight|more|longer|on end|to come|at a time|in a row"
    r"|(?:a|per) (?:day|night|week|month|year))\b)?"
)
STRETCH = (
    rf"(?:all|(?:the )?(?:whole|entire)|(?<=for )full)[ -](?P<stretch>{any_of(STRETCHES)})\b"
    r"(?:[ -](?:long|round)\b)?"
)

# "for about two hours", "for the past week", "for days on end", "for a two-day stretch"
DURATION = (
    rf"(?:for|over(?= an? {SPELL} of )) (?:(?:an?|the) (?:\w+ )?{SPELL} of )?{_HEDGE}{_WINDOW}"
    rf"(?:(?P<article>an? )??{_LENGTH}(?(article) {SPELL}\b)"
    rf"|(?:an? )?{STRETCH}){_OR_SO}{_NOT_A_SPAN}(?: and {UNIT}\b)?{_IN_A_ROW}"
)
# "all night long", "the whole summer"
WHOLE = rf"(?<!\bin )(?=all |the [we]){STRETCH}{_NOT_A_SPAN}(?: {_WEEKDAY}\b)?"
# "lasted two hours", "took me a week", "took the crew three days to mend"
LASTING = (
    rf"(?<!the )(?!(?:work|walk|rest|run)\w* one (?:day|night)){any_of(LASTING_VERBS)} "
    r"(?:(?:me|you|him|her|it|us|them|here|there) "
    r"|(?P<doer>(?:the|my|his|her|our|their) \w+ |(?-i:[A-Z][a-z]+ )))??"
    rf"(?P<phrase>(?>{_HEDGE}{_LENGTH}{_OR_SO}{_NOT_A_SPAN}{_IN_A_ROW}))"
    rf"(?:(?<=s)|{NO_NOUN_NEXT}|(?= \w+ing\b))(?(doer)(?= to ))"
    r"(?<!at a time)(?! (?:after|off|late|early|behind|ahead|from|prior|past|apart|into|back)\b)"
)

# "twice", "three times", "3x"
TIMES = (
    rf"(?:once or )?(?P<multiple>{any_of(MULTIPLES)})"
    rf"|(?!an? (?:time|day|night))(?P<count>{QUANTITY})"
    rf"(?: times?|(?<=\d) ?[x×]| {_OCCASIONS}(?={_A_WEEK}))"
)
# Not the "second" of "every second child".
_PERIOD = (
    rf"(?P<amount>{AMOUNT}|{UNIT}\b(?:(?<!second)|{NO_NOUN_NEXT}))"
    rf"|(?P<period>{any_of(PERIOD_WORDS)})\b"
)
_SKIPPING = rf"(?:(?P<nth>other|alternate|{ORDINAL}) |single )?(?:(?:business|working|school) )?"
_END_OF_RATE = rf"{_OR_SO}(?!-\w| ?['’]s\b)"
# "three times a day", "3x/week", "twice in five years", "for the second time in a month"
RATE = (
    rf"(?:for (?=(?:\S+ ){{1,4}}{_OCCASIONS}{_A_WEEK}))?"
    rf"{_HEDGE}(?:{TIMES}|for (?:only |just )?the (?P<ordinal>{ORDINAL}) time)"
    rf"(?:(?: in)?{_PER}| in {_HEDGE}{_WINDOW}|(?<!times)(?<!time) (?:in|out of) the (?=week))"
    rf"{_SKIPPING}(?:{_PERIOD}){_END_OF_RATE}"
)
# "every ten minutes", "each other day", "on alternate days"
RECURRENCE = (
    rf"(?:(?:almost|nearly|about) )?(?:every|each|on(?= alternate )) {_SKIPPING}(?:{_PERIOD})"
    rf"{_END_OF_RATE}"
)
_NTH = rf"(?:{ORDINAL}|last)"
# "every second Tuesday of the month", "every fourth Thursday in May", "on the 5th of each month"
DATE_OF_PERIOD = (
    r"(?:(?:on|at|in) )?(?:(?P<every>every|each)|the) "
    rf"(?:{_NTH}(?P<again> and (?:the )?{_NTH})?(?: (?:{_OCCASIONS}|week|weekday))?"
    r"|start|beginning|middle|end)"
    r" (?:of|in) (?:every |each |(?(every)(?:the |a )?|(?!)))"
    rf"(?:(?P<amount>week|month|year)|(?P<period>quarter|{_MONTH_NAME}))\b{_END_OF_RATE}"
)
# "annually", "twice daily", "bi-weekly", "six monthly", "on a weekly basis"
ADVERB = (
    rf"(?:{_HEDGE}(?:{TIMES})[ -]|almost |(?P<basis>on an? ))?"
    rf"(?:(?P<prefix>{any_of(PREFIXES)})(?:-| - |(?<!bi)(?<!tri) )?(?!dai|every)"
    # A number before a space may count things: "three weekly papers", "pays 50 monthly".
    rf"|(?P<skip>{BELOW_100}|[1-9]\d?)"
    rf"(?:-| (?=\w+\b{NO_NOUN_NEXT})(?:(?<!\d\d |ty )|(?<=12 |24 |48 )))"
    r"(?=hour|week|month|year))?"
    rf"(?P<adverb>{any_of(PERIOD_ADVERBS)})(?(basis) basis)\b(?!-)(?:(?<!everyday)|{NO_NOUN_NEXT})"
)

_OTHER_NAME = any_of(word for word, label in TYPICAL_WORDS.items() if label[0] != "month")
_NAME = rf"(?:{_CAPITAL}{_MONTH_NAME}\b(?:(?<=\b...)\.(?= \d))?|{_OTHER_NAME}\b)"
_DATE_NUMBER = r"(?:\d{4}|[0-3]?\d(?:st|nd|rd|th)?)\b(?![.,:]\d|-| ?(?:%|per))"
_CLOCK = rf"(?:at {_HEDGE})?(?:\d\d?(?:[:.]\d\d)?|{BELOW_100})(?: ?[ap]\.?m\.?| o['’]clock)?"
_OPENING_CLOCK = rf"(?:(?=at |\d){_CLOCK} (?=in the |at night|on |{_NAME}))?"
_PREPOSITION = r"(?:(?:on or (?:about|around)|on|in|at|during|around|over(?= the)) )?"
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

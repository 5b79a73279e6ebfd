import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.temporal.amounts import UNIT_WORDS, find_amounts, nearest_unit
from tcsnb.temporal.dimensions import UNIT_SECONDS

SMALL = (
    *("", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")


def in_words(number):
    if number >= 1000:
        return f"{in_words(number // 1000)} thousand {in_words(number % 1000)}".strip()
    if number >= 100:
        return f"{SMALL[number // 100]} hundred and {in_words(number % 100)}".removesuffix(" and ")
    return (
        SMALL[number]
        if number < 20
        else f"{TENS[number // 10 - 2]}-{SMALL[number % 10]}".strip("-")
    )


@pytest.mark.parametrize(
    ("text", "count", "unit"),
    [
        ("an hour and a half", 1.5, "hours"),
        ("two and a half days", 2.5, "days"),
        ("half an hour", 30, "minutes"),
        ("a half-hour", 30, "minutes"),
        ("three quarters of an hour", 45, "minutes"),
        ("a quarter century", 25, "years"),
        ("2 1/2 hours", 2.5, "hours"),
        ("2-1/2 years", 2.5, "years"),
        ("1½ hours", 1.5, "hours"),
        ("1/2 hour", 30, "minutes"),
        (".5 seconds", 0.5, "seconds"),
        ("TWENTY - FIVE YEARS", 25, "years"),
        ("two to three hours", 2.5, "hours"),
        ("10-15 mins", 12.5, "minutes"),
        ("between two and four days", 3, "days"),
        ("two or three hundred years", 250, "years"),
        ("2 hours and 5 minutes", 125, "minutes"),
        ("1 year, 2 weeks and 3 days", 382, "days"),
        ("a fortnight", 2, "weeks"),
        ("half a dozen years", 6, "years"),
        ("1.5 million years", 1.5e6, "years"),
        ("a couple of weeks", 2, "weeks"),
        ("a few more days", 3, "days"),
        ("several months", 4, "months"),
        ("many years", 10, "years"),
        ("a few hundred years", 300, "years"),
        ("hundreds of thousands of years", 1e5, "years"),
        ("centuries", 4, "centuries"),
        ("5min", 5, "minutes"),
        ("2 000 years", 2000, "years"),
        ("1\u202f500\xa0000 years", 1.5e6, "years"),
        ("2,5 days", 2.5, "days"),
        ("0,125 seconds", 0.125, "seconds"),
        ("1:30 hours", 90, "minutes"),
        ("3:45 minutes", 225, "seconds"),
        ("an hour and half", 90, "minutes"),
        ("an hour and three quarters", 105, "minutes"),
        ("two and half days", 2.5, "days"),
        ("four and one-half years", 4.5, "years"),
        ("five and three quarter years", 5.75, "years"),
        ("3 and 1/2 weeks", 3.5, "weeks"),
        ("one and a half million years", 1.5e6, "years"),
        ("a million and a half years", 1.5e6, "years"),
        ("a quarter of a million years", 250_000, "years"),
        ("one eighth of a day", 3, "hours"),
        ("two-thirds of an hour", 40, "minutes"),
        ("3/4 of an hour", 45, "minutes"),
        ("a hundredth of a second", 0.01, "seconds"),
        ("twenty and four hours", 1, "days"),
        ("24 h", 1, "days"),
        ("1/2h", 30, "minutes"),
        ("2h30", 150, "minutes"),
        ("1h 15m", 75, "minutes"),
        ("30s", 30, "seconds"),
        ("2 min 30 s", 150, "seconds"),
        ("250 ms", 0.25, "seconds"),
        ("6 mos", 6, "months"),
        ("3 wks", 3, "weeks"),
        ("three business days", 3, "days"),
        ("30 odd years", 30, "years"),
        ("20-plus years", 20, "years"),
        ("20+ years", 20, "years"),
        ("ten or so minutes", 10, "minutes"),
        ("thirty long sleepless nights", 30, "days"),
        ("a minute forty seconds", 100, "seconds"),
        ("2 days 1 month", 32, "days"),
    ],
)
def test_value_and_span(text, count, unit):
    (amount,) = find_amounts(f"It took {text}, I think.")
    assert amount.seconds == pytest.approx(count * UNIT_SECONDS[unit])
    assert (amount.start, amount.end) == (8, 8 + len(text))


@pytest.mark.parametrize(
    "text",
    [
        *("", "the second door", "every day", "holidays", "5 miles", "a happy day"),
        *("a second chance", "a second-hand car", "the twenty second of May", "May twenty second"),
        *("his forty second birthday", "the twenty-second century", "in her 30s", "the 1990s"),
        *("for 80s music", "3d printing", "the 4-H club", "5m", "at 14:30 hours", "0800 hours"),
        *("1.000.000 years", "four light years"),
    ],
)
def test_other_text_has_no_amount(text):
    assert find_amounts(text) == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a thirty second pause", ["thirty second"]),
        ("for a second I froze", ["a second"]),
        ("sentenced in 2003 to 5 years", ["5 years"]),
        ("after an hour and half the crowd had left", ["an hour"]),
        ("8 hours 5 days a week", ["8 hours", "5 days", "a week"]),
    ],
)
def test_the_words_around_decide(text, words):
    assert [text[amount.start : amount.end] for amount in find_amounts(text)] == words


def test_only_falling_units_add_up():
    assert [amount.seconds for amount in find_amounts("5 minutes and 2 hours")] == [300, 7200]


def test_nearest_unit_is_the_largest_that_is_half_reached():
    texts = ("0 seconds", "29 minutes", "30 minutes", "4 days", "15 days", "6 months", "5 years")
    units = [find_amounts(text)[0].unit for text in texts]
    assert units == ["seconds", "minutes", "hours", "weeks", "months", "months", "decades"]
    assert list(map(nearest_unit, UNIT_SECONDS.values())) == list(UNIT_SECONDS)


@given(st.integers(1, 999_999), st.sampled_from(sorted(UNIT_WORDS)))
def test_digits_and_words_agree(number, unit):
    for quantity in (str(number), f"{number:,}", f"{number:,}".replace(",", " "), in_words(number)):
        (amount,) = find_amounts(f"{quantity} {unit}")
        assert (amount.start, amount.seconds) == (0, number * UNIT_WORDS[unit])


PIECES = ["a", "and", "half", "of", "to", "-", ",", "1/0", "3", "0.5", "¾", "few", "hundred", "İ"]
PIECES += ["000", "1,5", "2:30", "h", "third", "the"]


@given(st.lists(st.sampled_from([*PIECES, *TENS[:1], "second", "days"]) | st.text(max_size=3)))
def test_any_text_gives_ordered_spans_that_read_the_same_alone(words):
    text, end = " ".join(words), 0
    for amount in find_amounts(text):
        assert end <= amount.start < amount.end
        (alone,) = find_amounts(text[amount.start : amount.end])
        assert alone.seconds == amount.seconds >= 0
        end = amount.end

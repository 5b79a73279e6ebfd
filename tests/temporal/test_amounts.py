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
    ],
)
def test_value_and_span(text, count, unit):
    (amount,) = find_amounts(f"It took {text}, I think.")
    assert amount.seconds == pytest.approx(count * UNIT_SECONDS[unit])
    assert (amount.start, amount.end) == (8, 8 + len(text))


@pytest.mark.parametrize("text", ["", "the second door", "every day", "holidays", "5 miles"])
def test_other_text_has_no_amount(text):
    assert find_amounts(text) == []


def test_only_falling_units_add_up():
    assert [amount.seconds for amount in find_amounts("5 minutes and 2 hours")] == [300, 7200]


def test_nearest_unit_is_the_largest_that_is_half_reached():
    texts = ("0 seconds", "29 minutes", "30 minutes", "4 days", "15 days", "6 months", "5 years")
    units = [find_amounts(text)[0].unit for text in texts]
    assert units == ["seconds", "minutes", "hours", "weeks", "months", "months", "decades"]
    assert list(map(nearest_unit, UNIT_SECONDS.values())) == list(UNIT_SECONDS)


@given(st.integers(1, 999_999), st.sampled_from(sorted(UNIT_WORDS)))
def test_digits_and_words_agree(number, unit):
    for quantity in (str(number), f"{number:,}", in_words(number)):
        (amount,) = find_amounts(f"{quantity} {unit}")
        assert (amount.start, amount.seconds) == (0, number * UNIT_WORDS[unit])


PIECES = ["a", "and", "half", "of", "to", "-", ",", "1/0", "3", "0.5", "¾", "few", "hundred", "İ"]


@given(st.lists(st.sampled_from([*PIECES, *TENS[:1], "second", "days"]) | st.text(max_size=3)))
def test_any_text_gives_ordered_spans_that_read_the_same_alone(words):
    text, end = " ".join(words), 0
    for amount in find_amounts(text):
        assert end <= amount.start < amount.end
        (alone,) = find_amounts(text[amount.start : amount.end])
        assert alone.seconds == amount.seconds >= 0
        end = amount.end

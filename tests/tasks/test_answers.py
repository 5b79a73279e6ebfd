import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.models.sequences import VALUE_TOKENS
from tcsnb.tasks.answers import answer_value, normalize_units
from tcsnb.temporal.amounts import find_amounts
from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS


@pytest.mark.parametrize(
    ("written", "normalized"),
    [
        ("1,440 minutes", "1 day"),
        ("30 months", "2.5 years"),
        ("12 months", "1 year"),
        ("she slept for 0.5 hour", "she slept for 30 minutes"),
        ("every seventy-two hours", "every 3 days"),
        ("from 120 seconds up to 100 years", "from 2 minutes up to 1 century"),
        *((same, same) for same in ("twice a week", "a few months", "years", "at 8:00 PM", "yes")),
    ],
)
def test_unit_normalization(written, normalized):
    assert normalize_units(written) == normalized


@given(st.integers(1, 10**6), st.sampled_from([1, 10, 100]), st.sampled_from([*UNIT_SECONDS]))
def test_normalization_keeps_the_amount(number, divisor, unit):
    (amount,) = find_amounts(normalize_units(f"{number / divisor:.2f} {unit}"))
    assert amount.seconds == pytest.approx(number / divisor * UNIT_SECONDS[unit], rel=0.05)


@given(st.lists(st.from_regex("0|1/2|two|times|twice|a|every|other|day|May|-", fullmatch=True)))
def test_any_answer_has_a_label_of_its_dimension_or_none(words):
    for question in ("How long?", "How often?", "When?", "What came after?"):
        label = answer_value(question, " ".join(words))
        assert label is None or label.value in DIMENSIONS[label.dimension].labels


@pytest.mark.parametrize(
    ("question", "answer", "value"),
    [
        ("How long did it take after lunch?", "30 minutes", ("duration", "hours")),
        ("How many years did it take?", "all day", ("duration", "days")),
        ("How often do they meet?", "three times a month", ("frequency", "weeks")),
        ("How often do they meet?", "every morning", ("frequency", "days")),
        ("When did he wake up?", "Tuesday evening", ("time_of_day", "evening")),
        ("What day was it?", "on Mondays", ("day_of_week", "monday")),
        ("What did she do before the race?", "she trained", ("hierarchy", "before")),
        ("How long ago was it?", "ten years", None),
        ("How often do they meet?", "never", None),
        ("Is he still there?", "for 2 hours", None),
    ],
)
def test_the_value_follows_the_question(question, answer, value):
    assert answer_value(question, answer) == value


@pytest.mark.parametrize("split", ["dev", "test"])
@pytest.mark.parametrize("marker", [501, 502, 503], ids=["duration", "frequency", "typical time"])
def test_augmentation_agrees_with_the_authors_files(public_data, split, marker):
    text = public_data(f"tacolm/mctaco-tcs/{split}.txt").read_text(encoding="utf-8")
    tagged = re.findall(rf"\t(.*)\t\[unused500\] \[unused{marker}\] \[unused(\d+)\] (.*)\t", text)
    theirs = {
        str(token): (name, value)
        for name, tokens in VALUE_TOKENS.items()
        for token, value in zip(tokens, DIMENSIONS[name].labels, strict=True)
    }
    agreeing = sum(answer_value(asked, answer) == theirs[token] for asked, token, answer in tagged)
    assert len(tagged) >= 90 and agreeing / len(tagged) >= 0.85

import csv
import re
from collections import defaultdict
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.mctaco import read_candidates, read_predictions
from tcsnb.finetuning.answer_forms import (
    answer_value,
    canonical_amounts,
    normalize_units,
    round_units,
)
from tcsnb.tacolm.inputs import VALUE_TOKENS
from tcsnb.temporal.amounts import UNIT_WORDS, find_amounts
from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS

CASES = Path(__file__).with_name("answers.tsv").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("case", list(csv.DictReader(CASES, delimiter="\t")), ids=CASES[1:])
def test_kinds_of_answer(case):
    answer, dimension, value = case["answer"], case["dimension"], case["value"]
    if case["answer_form"] == "augmented":
        question = "How long?" if dimension == "duration" else "How often?"
        assert answer_value(question, answer) == (dimension, value)
    elif value == "-":
        assert normalize_units(answer) == answer
    else:
        normalized = normalize_units(answer)
        assert UNIT_WORDS[normalized.split()[-1]] == UNIT_SECONDS[value]
        (before,), (after,) = find_amounts(answer), find_amounts(normalized)
        assert after.seconds == pytest.approx(before.seconds, rel=0.05)


@pytest.mark.parametrize(
    "answer",
    [
        *("30 years old", "a 40-year-old man", "18 months of age", "at the age of 65 years"),
        *(
            "aged 12 years",
            "24 hours a day",
            "7 days per week",
            "40 hours/week",
            "90 minutes daily",
        ),
        *("10 working days", "at 14:30 hours"),
    ],
)
def test_ages_and_rates_stay_as_written(answer):
    assert normalize_units(answer) == answer


@pytest.mark.parametrize(
    ("answer", "rounded"),
    [
        ("1,440 minutes", "1 day"),
        ("30 minutes", "1 hour"),
        ("29 minutes", "29 minutes"),
        ("every 2.5 hours", "every 3 hours"),
        ("a minute", "1 minute"),
        ("for a few months", "for 3 months"),
        ("several hours", "4 hours"),
        ("hundreds of years", "1 century"),
        ("in the morning", "in the morning"),
    ],
)
def test_the_authors_rule_gives_a_whole_number_of_the_nearest_unit(answer, rounded):
    assert round_units(answer) == rounded


def test_the_released_predictions_tell_apart_answers_that_the_authors_rule_merges(public_data):
    rows = read_candidates(public_data("mctaco/test_9442.tsv"))
    released = read_predictions(public_data("mctaco/predictions/bert.norm.output.txt"), len(rows))
    wordings, verdicts = defaultdict(set), defaultdict(set)
    for row, verdict in zip(rows, released, strict=True):
        read = row.sentence, row.question, round_units(row.answer).lower()
        wordings[read].add(row.answer.lower())
        verdicts[read].add(verdict)
    merged = [read for read in wordings if len(wordings[read]) > 1]
    assert (sum(len(verdicts[read]) > 1 for read in merged), len(merged)) == (53, 375)


@pytest.mark.parametrize(
    ("written", "normalized"),
    [
        ("1,440 minutes", "1 day"),
        ("30 months", "2.5 years"),
        ("12 months", "1 year"),
        ("2 000 years", "20 centuries"),
        ("three and one half years", "3.5 years"),
        ("14 days after he turned 39 years old", "2 weeks after he turned 39 years old"),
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
        ("How often do they meet?", "five days a week", ("frequency", "days")),
        ("How often do they meet?", "three games a week", ("frequency", "days")),
        ("How often do they meet?", "twice during the year", ("frequency", "years")),
        ("How often do they meet?", "every 1/2 an hour", ("frequency", "hours")),
        ("How long did it take?", "all summer", ("duration", "months")),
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


@pytest.mark.parametrize(
    "wordings",
    [
        ["2 hours", "120 minutes", "two hours", "7,200 seconds"],
        ["1 year", "a year", "12 months", "52 weeks", "365 days"],
        ["for 30 minutes", "for half an hour", "for 0.5 hours"],
        ["300 years ago", "3 centuries ago", "thirty decades ago"],
        ["once a day", "daily", "every day", "every 24 hours", "7 times a week"],
        ["every 3 months", "quarterly", "4 times a year", "every 90 days"],
        ["twice a year", "every six months"],
    ],
)
def test_equal_amounts_have_one_canonical_wording(wordings):
    assert {*map(canonical_amounts, wordings)} == {wordings[0]}


@pytest.mark.parametrize(
    "answer",
    [
        *("a few weeks", "for decades", "2 to 3 hours", "every monday", "every night"),
        *("8 hours a day", "20 miles an hour", "a two-hour meeting", "10 years old", "0 seconds"),
    ],
)
def test_an_answer_that_says_more_than_an_amount_keeps_its_words(answer):
    assert canonical_amounts(answer) == answer


@given(st.integers(1, 5000), st.sampled_from([*UNIT_SECONDS]))
def test_a_canonical_amount_is_within_a_tenth_of_the_one_given(count, unit):
    (found,) = find_amounts(canonical_amounts(f"{count} {unit}"))
    assert found.seconds == pytest.approx(count * UNIT_SECONDS[unit], rel=0.1)

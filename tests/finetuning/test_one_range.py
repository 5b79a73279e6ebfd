"""Amounts that are read off one curve."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.mctaco import Candidate
from tcsnb.finetuning.answer_forms import bare_seconds
from tcsnb.finetuning.one_range import in_one_range, unimodal_regression
from tcsnb.finetuning.sweeps import plausible_ranges, sweep


@pytest.mark.parametrize(
    ("question", "answer", "seconds"),
    [
        ("How long?", "For about two hours.", 7200),
        ("How often?", "twice a day", 43_200),
        ("How long?", "a few hours", None),
        ("How long?", "every day", None),
        ("How long?", "he slept for 2 hours", None),
        ("How often?", "2 hours", None),
        ("How often?", "every monday", None),
        ("When?", "2 hours", None),
    ],
)
def test_only_a_bare_amount_of_the_kind_asked_for_counts(question, answer, seconds):
    assert bare_seconds(question, answer) == seconds


def test_a_gap_is_filled_and_other_answers_keep_their_own_verdicts():
    own = dict.fromkeys(["every month", "every 6 months", "every year", "rarely"], 0.9)
    own |= {"every 3 months": 0.3, "every 5 seconds": 0.6, "every 900 years": 0.7}
    asked = ["every 3 months", "every 45 days", "rarely", "every 5 seconds", "every 900 years"]
    rows = [Candidate("She sees the dentist.", "How often?", answer) for answer in asked]
    found = in_one_range(rows, lambda put: np.array([own.get(r.answer, 0) for r in put]))
    assert found == pytest.approx([0.6, 0.6, 0.9, 0.6 / 15, 0.7], abs=0.01)


@given(st.integers(0, 10**6), st.sampled_from(["How long?", "How often?"]))
def test_whatever_the_model_says_the_plausible_amounts_have_no_gap(seed, question):
    every = "every " * (question == "How often?")
    rows = [Candidate("", question, f"{every}{round(1.7**n)} seconds") for n in range(1, 41)]
    found = in_one_range(rows, lambda put: np.random.default_rng(seed).random(len(put)))
    assert len(plausible_ranges([*(found > 0.5)])) <= 1
    put = [Candidate("", question, amount) for amount in sweep(question)]
    assert in_one_range(put, lambda put: np.linspace(0, 1, len(put))).argsort().tolist() == [
        *range(len(put))
    ]


@given(st.lists(st.integers(0, 2), min_size=4, max_size=4))
def test_no_curve_with_one_peak_fits_better(values):
    error = np.square(unimodal_regression(np.array(values, float)) - values).sum()
    levels = np.linspace(0, 2, 5)
    for turn in range(5):
        for up in combinations_with_replacement(levels, turn):
            for down in combinations_with_replacement(levels[::-1], 4 - turn):
                assert error <= np.square(np.array([*up, *down]) - values).sum() + 1e-9

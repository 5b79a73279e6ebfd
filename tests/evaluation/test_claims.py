"""Verdicts on the papers' claims."""

from statistics import mean, stdev

import numpy as np
import pytest
from scipy.stats import ttest_ind

import tcsnb
from tcsnb.evaluation.claims import FAILS, HOLDS, UNDECIDED, Claim, judge, seed_margin
from tcsnb.store.results import Measure, Result, ResultRow, ResultTable


def row(label, scores, margin=0.01):
    sd = stdev(scores) if len(scores) > 1 else None
    result = Result(mean(scores), sd, difference_low=-margin, difference_high=margin)
    return ResultRow(label, label, {"em": result}, len(scores), baseline="old")


def verdict(new, old, margin=0.01, **claim):
    table = ResultTable("", [Measure("em", "EM")], [row("old", old), row("new", new, margin)])
    return judge(Claim(claim="", plan="mine", row="new", **{"published": 0.04} | claim), table)


def test_the_margin_over_seeds_is_students():
    new, old = [0.41, 0.44, 0.40, 0.43], [0.39, 0.42, 0.38]
    low, high = ttest_ind(new, old).confidence_interval()
    assert seed_margin(row("new", new), row("old", old), "em") == pytest.approx((high - low) / 2)


def test_the_interval_holds_the_truth_when_both_seeds_and_test_items_vary():
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        new, old = random.normal(0.4, 0.015, (2, 3))
        low, high = verdict(new + random.normal(0, 0.01), old, margin=0.0196).ends
        held.append(low < 0 < high)
    assert 0.94 < np.mean(held) < 0.995


STEADY = [0.400, 0.401, 0.402]


@pytest.mark.parametrize(
    ("new", "old", "claim", "outcome"),
    [
        ([0.43, 0.431], STEADY, {}, HOLDS),
        ([0.43], STEADY, {}, HOLDS),
        ([0.40, 0.46], STEADY, {}, UNDECIDED),
        (STEADY, STEADY, {}, FAILS),
        (STEADY, STEADY, {"reduced": "Short."}, UNDECIDED),
        ([0.5], [0.4], {}, UNDECIDED),
        ([0.5], [0.4], {"one_model": True}, HOLDS),
        ([0.43, 0.431], STEADY, {"lower_is_better": True, "published": -0.04}, FAILS),
        ([0.37, 0.371], STEADY, {"lower_is_better": True, "published": -0.04}, HOLDS),
    ],
)
def test_outcomes(new, old, claim, outcome):
    assert verdict(new, old, **claim).outcome == outcome


def test_the_stored_results_are_judged_beside_the_papers_figures(cli):
    frame = tcsnb.results("verdicts").set_index("claim")
    temporal = frame.loc["Temporal TAPT raises EM"]
    assert temporal.published == pytest.approx(0.451 - 0.409)
    stored = tcsnb.results("kimura_table10").query("metric == 'em'").iloc[-1]
    assert temporal.low < stored.difference_low < stored.difference_high < temporal.high
    not_measured = frame.index[frame.verdict == "not measured"]
    assert [*not_measured] == ["SWAG first raises BERT-large's EM"]
    assert "Temporal TAPT raises EM" in cli("results", "verdicts").stdout

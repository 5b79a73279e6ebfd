import numpy as np
import pytest

from tcsnb.tacolm.smoothing import soft_targets
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distances import distance_matrix

DAYS = DIMENSIONS["duration"].labels.index("days")


def test_dimensions_have_the_releases_order_and_sizes():
    assert [len(dimension.labels) for dimension in DIMENSIONS.values()] == [9, 9, 8, 7, 12, 4, 9, 4]
    assert set(DIMENSIONS) - set(MAIN_DIMENSIONS) == {"upper_bound", "hierarchy"}


def test_a_ring_wraps_both_ways_but_the_releases_only_one():
    month = DIMENSIONS["month"]
    ring, one_way = distance_matrix(month), distance_matrix(month, one_way=True)
    assert (ring[0, 11], ring[11, 0], ring.max()) == (1, 1, 6)
    assert (one_way[0, 11], one_way[11, 0]) == (11, 1)
    assert (one_way >= ring).all()


def test_units_do_not_wrap_and_nominal_labels_are_equally_far():
    assert distance_matrix(DIMENSIONS["duration"], one_way=True)[8, 0] == 8
    assert (distance_matrix(DIMENSIONS["hierarchy"]) == 1 - np.eye(4)).all()


def test_release_targets_equal_the_authors_table():
    expected = [0.00008, 0.01098, 0.17749, 0.34236, 0.26762, 0.16133, 0.03558, 0.00430, 0.00026]
    assert soft_targets(DIMENSIONS["duration"])[DAYS] == pytest.approx(expected, abs=5e-6)
    monday = soft_targets(DIMENSIONS["day_of_week"])[0]
    assert monday.tolist() == [0.683, 0.157, 0.001, 0, 0, 0.001, 0.157]
    assert soft_targets(DIMENSIONS["season"]).sum(axis=1) == pytest.approx(0.998)


def test_the_papers_formula_is_almost_flat():
    row = soft_targets(DIMENSIONS["duration"], "paper")[DAYS]
    assert (round(row.min(), 3), round(row.max(), 3)) == (0.106, 0.117)


@pytest.mark.parametrize("rule", ["release", "paper", "hard"])
def test_every_row_peaks_at_gold_and_sums_to_one(rule):
    for dimension in DIMENSIONS.values():
        targets = soft_targets(dimension, rule)
        assert targets.argmax(axis=1).tolist() == list(range(len(dimension.labels)))
        assert targets.sum(axis=1) == pytest.approx(1, abs=0.0021)


def test_an_unknown_rule_is_refused():
    with pytest.raises(ValueError, match="'soft'"):
        soft_targets(DIMENSIONS["month"], "soft")

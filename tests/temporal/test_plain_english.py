import numpy as np
import pytest

from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.temporal.plain_english import percent, phrase

DAYS = np.array([0, 0, 0.16, 0.74, 0.1, 0, 0, 0, 0])
HOURS = np.array([0, 0.3, 0.5, 0.2, 0, 0, 0, 0, 0])


@pytest.mark.parametrize(
    ("distribution", "said"),
    [
        (Distribution("frequency", DAYS), "about daily (74%)"),
        (Distribution("frequency", DAYS, stated="every 3 days"), "“every 3 days”; as stated"),
        (Distribution("frequency", np.full(9, 1 / 9), none=0.9), "does not recur (90%)"),
        (
            Distribution("frequency", HOURS),
            "more than once a day (50%); minutes to hours apart (80%)",
        ),
        (
            Distribution("duration", DAYS, rounded=True),
            "lasts days (74%); meaning 12 h to 3.5 days",
        ),
        (Distribution("day_of_week", np.array([0.19] * 5 + [0.05, 0])), "on a weekday (95%)"),
        (Distribution("day_of_week", np.array([0] * 5 + [0.7, 0.3])), "on Saturday (70%)"),
    ],
)
def test_a_reading_is_plain_english_with_its_probability(distribution, said):
    assert distribution.reading() == said


def test_the_probability_is_that_of_the_label_which_the_rule_chose():
    split = Distribution("duration", np.array([0.4, 0.25, 0.35, 0, 0, 0, 0, 0, 0]))
    assert split.headline("least_distance") == "lasts minutes (25%)"


def test_no_two_labels_read_alike():
    for name, dimension in DIMENSIONS.items():
        assert len({phrase(name, label) for label in dimension.labels}) == len(dimension.labels)


def test_rounding_makes_nothing_certain():
    assert [*map(percent, (0, 0.005, 0.996, 1))] == ["0%", "under 1%", "over 99%", "100%"]

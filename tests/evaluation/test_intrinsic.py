import numpy as np
import pytest

from tcsnb.data.labelled_events import LabelledEvent, benchmark_sentences
from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.evaluation.intrinsic import measure
from tcsnb.mining.selection import Exclusions
from tcsnb.tasks.labelled_sets import read_labelled_events
from tcsnb.temporal.distributions import Distribution

EVENT = parse_event("We *met*.")


def test_the_three_readings():
    items = [LabelledEvent(EVENT, "month", "january"), LabelledEvent(EVENT, "duration", "weeks")]
    unsure = np.array([0.3, 0, 0, 0.1, 0.25, 0.25, 0.1, 0, 0])
    predicted = [Distribution("month", np.eye(12)[11]), Distribution("duration", unsure)]
    assert measure(items, predicted).means == {
        "duration": 4,
        "month": 1,
        "normalized": pytest.approx((4 / 9 + 1 / 12) / 2),
    }
    assert measure(items, predicted, "one_way").means["month"] == 11
    assert measure(items, predicted, "least_distance").means["duration"] == 0


def test_the_interval_is_near_the_normal_one():
    items = [LabelledEvent(EVENT, "duration", value) for value in ("seconds", "hours") * 200]
    distances = measure(items, [Distribution("duration", np.eye(9)[0])] * 400)
    assert distances.intervals["duration"] == pytest.approx([1 - 0.098, 1 + 0.098], abs=0.015)


def test_a_reading_wraps_around_a_ring_and_not_a_line():
    assert Distribution("season", np.array([0.3, 0.1, 0.2, 0.4])).reading() == (
        "in winter (40%); winter to spring (70%)"
    )
    ends = np.array([0.4, 0.1, 0.1, 0.05, 0, 0, 0, 0, 0.35])
    assert Distribution("duration", ends).likely_labels(0.55) == ["seconds", "minutes", "hours"]


def test_a_users_events(tmp_path):
    path = tmp_path / "events.csv"
    path.write_text(
        "\ufeffMy events\r\nValue;Dimension;Sentence\r\n\r\nMonday;Day of week;We\xa0*met*.\r\n"
    )
    assert read_labelled_events(path) == [LabelledEvent(EVENT, "day_of_week", "monday")]
    path.write_text("We *met*.\tduration\thours\nWe *met*.\tduration\thour\n")
    with pytest.raises(UserError, match=r"events.csv, line 2: .*'hours'"):
        read_labelled_events(path)


@pytest.mark.parametrize("name", ["realnews", "udst", "timebank", "hieve", "mctaco"])
def test_evaluation_sentences_are_recognized_in_plain_text(public_data, name):
    public_data("tacolm/intrinsic/model.realnews.txt")
    public_data("mctaco/dev_3783.tsv")
    sentences = benchmark_sentences(name)
    exclusions = Exclusions(sentences)
    assert len(sentences) > 100
    assert max(sentences, key=len).replace(" ##", "").upper() in exclusions
    assert "Marta lights the ovens at dawn." not in exclusions

import csv
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.mining.stated import find_stated_times
from tcsnb.temporal.amounts import nearest_unit
from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS

LINES = Path(__file__).with_name("phrases.tsv").read_text(encoding="utf-8").splitlines()
# Whether a stated amount is the length of an event is for the tagger to say.
CASES = [c for c in csv.DictReader(LINES, delimiter="\t") if c["kind"] != "for is not a duration"]


@pytest.mark.parametrize("case", CASES, ids=[case["sentence"] for case in CASES])
def test_kinds_of_amount(case):
    stated = [time for time in find_stated_times(case["sentence"]) if time.seconds]
    if case["value"] == "-":
        assert stated == []
    else:
        (time,) = stated
        assert time.dimension == case["dimension"]
        # Exactly half a unit may go either way.
        assert case["value"] in (nearest_unit(time.seconds), nearest_unit(0.999 * time.seconds))


@pytest.mark.parametrize(
    ("words", "dimension", "label", "count", "unit"),
    [
        ("twenty seconds", "duration", "seconds", 20, "seconds"),
        ("nine months", "duration", "months", 9, "months"),
        ("ten days", "duration", "days", 10, "days"),
        ("20 days", "duration", "weeks", 20, "days"),
        ("30s", "duration", "seconds", 30, "seconds"),
        ("36 h", "duration", "hours", 36, "hours"),
        ("12:30 hours", "duration", "hours", 12.5, "hours"),
        ("2 000 years", "duration", "centuries", 2000, "years"),
        ("all day", "duration", "hours", 10, "hours"),
        ("seven times a week", "frequency", "days", 1, "days"),
        ("twice daily", "frequency", "hours", 12, "hours"),
        ("3x/week", "frequency", "days", 7 / 3, "days"),
        ("three days a week", "frequency", "days", 7 / 3, "days"),
        ("every second year", "frequency", "years", 2, "years"),
        ("every twelfth month", "frequency", "years", 1, "years"),
        ("biannually", "frequency", "months", 0.5, "years"),
        ("quarter hourly", "frequency", "minutes", 15, "minutes"),
    ],
)
def test_span_label_and_seconds(words, dimension, label, count, unit):
    (time,) = find_stated_times(f"It took {words}.")
    assert time[:4] == (8, 8 + len(words), dimension, (label,))
    assert time.seconds == pytest.approx(count * UNIT_SECONDS[unit])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She reads two hours a day.", ["two hours: hours", "a day: days"]),
        ("He edits three weekly papers.", ["weekly: weeks"]),
        ("We left on\nFriday at 6 pm.", ["Friday: friday", "6 pm: evening"]),
        ("It thaws in spring.", ["spring: march april may"]),
        ("She got a second chance on her forty second birthday.", []),
        ("Every second child may be two years old.", []),
        ("He left three days ago, in his 30s, in everyday clothes.", []),
    ],
)
def test_all_that_a_sentence_states(text, expected):
    stated = find_stated_times(text)
    assert [f"{text[s.start : s.end]}: {' '.join(s.labels)}" for s in stated] == expected


WORDS = "every twice times a the 2 0 3x half of and hour days second May pm 2:30 weekly all / -"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=2), max_size=10).map(" ".join))
def test_any_text_gives_known_labels_within_it(text):
    for time in find_stated_times(text):
        assert 0 <= time.start < time.end <= len(text)
        assert set(time.labels) <= set(DIMENSIONS[time.dimension].labels)
        assert (time.seconds > 0) == (time.dimension in ("duration", "frequency"))

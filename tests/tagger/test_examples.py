"""The labelled events, the public sets beside them, and the targets that they give."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb import tagger
from tcsnb.data.catalog import LABELLED
from tcsnb.mining.sentences import sentence_spans, split_sentences
from tcsnb.mining.stated import find_stated_times
from tcsnb.tagger.examples import Gold, read_labelled
from tcsnb.tagger.inputs import OUTPUTS
from tcsnb.tagger.targets import is_stated, rating_target
from tcsnb.tasks.labelled_sets import read_labelled_events
from tcsnb.temporal.dimensions import DIMENSIONS

CARD = Path(tagger.__file__).with_name("README.md")


@pytest.fixture(scope="module")
def written():
    files = [path for path in sorted(LABELLED.glob("*.tsv")) if path.stem != "ewt"]
    return [sentence for path in files for sentence in read_labelled(path)]


def test_every_label_is_one_of_its_dimension(written, public_data):
    public_data("udstime/en-ud-train.conllu")
    events = [e for s in written + read_labelled(LABELLED / "ewt.tsv") for e in s.events]
    assert f"{len(events):,} " in CARD.read_text(encoding="utf-8")
    for name in OUTPUTS:
        used = {label for event in events for label in event.gold[name].labels}
        assert used == {*DIMENSIONS[name].labels}
    assert all(event.gold["duration"].labels for event in events)


def test_the_file_for_ewt_holds_none_of_its_text():
    _, *rows = (LABELLED / "ewt.tsv").read_text(encoding="utf-8").splitlines()
    assert rows and all(re.match(r"\d+\t\d+\t[\d.]+ [a-z]+\t", row) for row in rows)


def test_the_card_has_the_two_labellers_agreement(written):
    first = {s.event(e): e.gold for s in written for e in s.events}
    again = read_labelled(Path(__file__).with_name("second_labeller.tsv"))
    pairs = [(first[s.event(e)], e.gold) for s in again for e in s.events]
    for name in OUTPUTS:
        labels = [(a[name].labels, b[name].labels) for a, b in pairs]
        on_none = np.mean([bool(a) == bool(b) for a, b in labels])
        on_label = np.mean([a[0] == b[0] for a, b in labels if a and b])
        row = f"| {DIMENSIONS[name].title} | {on_none:.0%} | {on_label:.0%} |"
        assert row in CARD.read_text(encoding="utf-8")


def test_evaluation_sentences_are_held_out_in_any_spelling(public_data):
    public_data("tacolm/intrinsic/model.realnews.txt")
    unseen = tagger.held_out_sentences(["realnews"], with_ewt=False)
    texts = [read_labelled_events(name)[0].event.text for name in ("realnews", "everyday")]
    texts += [
        tagger.read_cases()[0].text.replace("*", ""),
        tagger.labelled_sentences("dev")[0].text,
    ]
    assert all(text.upper().rstrip(".") in unseen for text in texts)
    assert "The zookeeper juggled three quinces." not in unseen


def test_udstime_has_its_published_size_and_points_at_words(public_data):
    public_data("udstime/UDS_T_v1.0.zip")
    events = [s.event(e) for s in tagger.udstime_sentences("dev") for e in s.events]
    assert len(events) == 3051
    assert {"said", "think", "want"} <= {event.word for event in events}


def test_every_timeml_event_lands_in_a_sentence(public_data):
    public_data("tempeval3/TimeBank/wsj_0006.tml")
    documents = tagger.timeml_documents("dev")
    found = [s.event(e).word for s in tagger.timeml_sentences(documents) for e in s.events]
    assert found == [
        d.text[a:b].replace("\n", " ") for d in documents for a, b in d.events.values()
    ]


@given(st.text('ab A.!\n\r\t\xa0"', max_size=40))
def test_sentence_spans_are_the_sentences(text):
    assert [" ".join(text[a:b].split()) for a, b in sentence_spans(text)] == split_sentences(text)


@pytest.mark.parametrize(
    ("amount", "unit"),
    [
        ("20 seconds", "seconds"),
        ("50 minutes", "minutes"),
        ("1 day", "days"),
        ("9 months", "months"),
    ],
)
def test_an_amounts_label_is_the_unit_that_people_name(amount, unit):
    target = tagger.label_target("duration", tagger.parse_gold(amount))
    assert DIMENSIONS["duration"].labels[target.argmax()] == unit


@given(st.floats(0.1, 1e12), st.floats(1, 100))
def test_a_longer_amount_never_has_a_shorter_target(seconds, factor):
    short, long = (
        tagger.label_target("duration", tagger.parse_gold(f"{each:.1f} seconds"))
        for each in (seconds, seconds * factor)
    )
    assert short.sum() == pytest.approx(1) and (long.cumsum() <= short.cumsum() + 1e-9).all()


def test_lists_none_and_ratings():
    weekday = tagger.label_target("day_of_week", tagger.parse_gold("weekday"))
    assert weekday == pytest.approx([0.2] * 5 + [0, 0])
    assert not tagger.label_target("month", Gold(())).any()
    assert rating_target([0, 1, 2, 10]).tolist() == [0.5, 0.25, 0, 0, 0, 0, 0, 0, 0.25]


def test_a_stated_time_belongs_to_the_event_whose_label_agrees():
    (time,) = find_stated_times("We queued for two hours and ate.")
    cells = ("2 hours", "hours minutes", "5 hours", "20 minutes")
    assert [is_stated(time, tagger.parse_gold(cell)) for cell in cells] == [
        True,
        True,
        False,
        False,
    ]

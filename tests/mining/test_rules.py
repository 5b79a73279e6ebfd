"""The stages that need no parser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.srl import Argument, Sentence, read_marked
from tcsnb.mining.events import make_tuples
from tcsnb.mining.rules import label_argument, possible_labels
from tcsnb.mining.selection import ALL_LABELS, Exclusions
from tcsnb.mining.sentences import split_sentences


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("for more than half an hour", "duration hours"),
        ("for the past week", "duration weeks"),
        ("for many years", "duration decades"),
        ("for a second", "duration seconds"),
        ("for twenty - five years", "duration decades"),
        ("for two hours a day", "duration hours"),
        ("for an hour before lunch", "duration hours"),
        ("for 3h", "duration hours"),
        ("for whole day", "duration days"),
        ("for all-week", "duration weeks"),
        ("the whole summer", "duration months"),
        ("over a period of ten years", "duration decades"),
        ("twice a day", "frequency hours"),
        ("for five days a week", "frequency days"),
        ("every tenth year", "frequency decades"),
        ("every twenty-first day", "frequency months"),
        ("on alternate days", "frequency days"),
        ("at the end of each quarter", "frequency months"),
        ("semi-annually", "frequency months"),
        ("bimonthly", "frequency months"),
        ("4-hourly", "frequency hours"),
        ("12 hourly", "frequency days"),
        ("2x daily", "frequency hours"),
        ("once every two weeks", "frequency weeks"),
        ("for the first time in a century", "frequency centuries"),
        ("for the third time in a week", "frequency days"),
        ("on a monthly basis", "frequency months"),
        ("every Sunday", "day_of_week sunday, frequency weeks"),
        ("on Monday morning", "day_of_week monday, time_of_day morning"),
        ("yesterday at sunset", "upper_bound days"),
        ("yesterday evening", "time_of_day evening"),
        ("on Sept. 3, 2004", "month september"),
        ("in mid - October", "month october"),
        ("during the winter", "season winter"),
        ("in 1998", "upper_bound years"),
        ("earlier this month", "upper_bound months"),
        ("two days after the vote", "hierarchy after"),
        ("after lunch", "hierarchy after"),
        ("while it was raining", "hierarchy during"),
    ],
)
def test_arguments_are_labelled(argument, expected):
    assert ", ".join(map(" ".join, label_argument(argument))) == expected


@pytest.mark.parametrize(
    "argument",
    [
        *("for a second chance", "for a second straight day", "for the second year", "for the day"),
        *("for a two - year - old child", "for a while", "three years ago", "zero times a day"),
        *("until Monday", "since last year", "by the end of May", "in the fall of Rome"),
        *("after all", "after two years", "before 2007", "before Monday", "when", "often", ""),
        *("before the age of ten", "in 80s music", "every second child", "every hour of the trip"),
    ],
)
def test_other_arguments_are_not(argument):
    assert label_argument(argument) == ()


def test_an_amount_alone_is_a_duration_only_of_a_verb_that_lasts():
    waited, earned = read_marked([(1, "She *waited* [a day]."), (2, "She *earned* $5 [a day].")])
    assert [(row.dimension, row.value) for row in make_tuples(waited)] == [("duration", "days")]
    assert make_tuples(earned) == []


def test_a_sentence_without_a_phrase_cannot_match():
    assert (
        possible_labels("You may march for a while, or spring over the year's last wall.") == set()
    )
    assert possible_labels("We met on Friday for an hour.") == {
        ("day_of_week", "friday"),
        ("duration", "hours"),
    }


WORDS = "for in every twice times a the 2 0 half of and hour days second May night before while , -"
WORDS += " took all 30s 3x / week weekly bi 2nd month period"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=2), max_size=12).map(" ".join))
def test_any_text_gives_known_labels(text):
    assert set(label_argument(text)) <= possible_labels(text) <= set(ALL_LABELS)
    assert set(label_argument(text, "lasted")) <= set(ALL_LABELS)


@pytest.mark.parametrize(
    ("marked", "event"),
    [
        ("Jack *rested* [for 2 hours] before the speech.", "Jack rested before the speech."),
        ("[For a year], the crew *worked*.", "The crew worked."),
        ("[In the morning], *stretch*.", "stretch."),
        ("But [on Monday], we *left*.", "But we left."),
        ("She *said*, [on Monday], that it was over.", "She said that it was over."),
        ("We *left*, [at dawn].", "We left."),
        ("We *left* [at dawn], tired.", "We left, tired."),
        ("Tired, [at dawn] we *left*.", "Tired, we left."),
        ("We *left* ([at dawn]) by boat.", "We left by boat."),
        ("We *left* -- [at dawn] -- by boat.", "We left by boat."),
        ("We *left* - [at dawn] - by boat.", "We left by boat."),
        ('"[At dawn], we *left*," he said.', '"We left," he said.'),
        ('He said, "We *left* [at dawn]."', 'He said, "We left."'),
        ("[On Monday] , we *left* .", "We left ."),
    ],
)
def test_the_event_is_left_clean(marked, event):
    (row,) = make_tuples(*read_marked([(1, marked)]))
    assert row.event == event
    assert row.event[row.verb_start :].startswith(row.verb)


def test_only_hierarchy_keeps_a_phrase():
    (sentence,) = read_marked([(1, "I *ran* [for an hour] [shortly before the sun rose].")])
    assert [row.phrase for row in make_tuples(sentence)] == ["", "the sun rose"]


def test_sentences_end_at_stops_and_lines_but_not_at_abbreviations():
    sentences = [
        "A headline",
        "Dr. J. Smith left the U.S. Army on Jan. 5 at 3 p.m. Tuesday.",
        '"Why?" she asked.',
        "It cost $1.50 and was wrapped here.",
    ]
    text = "{}\r\n\r\n{}  {} {}".format(*sentences).replace("wrapped ", "wrapped\n")
    assert split_sentences(text) == sentences


def test_exclusions_see_through_case_spacing_and_a_cut_argument():
    exclusions = Exclusions(["the cafe ' s owner re ##painted the whole front room .", "i ran ."])
    assert "The café's owner repainted the whole front room." in exclusions
    assert "Last year, the café's owner repainted the whole front room." in exclusions
    assert "The café's owner repainted, in May, the whole front room." in exclusions
    assert "I ran!" in exclusions
    assert "The café's owner repainted the back room." not in exclusions
    assert "I ran a shop." not in exclusions


def test_a_hyphen_that_was_parsed_as_a_verb_gives_no_tuple():
    text = "During the war he re-joined the army."
    assert make_tuples(Sentence("", text, arguments=(Argument((20, 21), (0, 20)),))) == []
    assert make_tuples(Sentence("", text, arguments=(Argument((21, 27), (0, 14)),)))

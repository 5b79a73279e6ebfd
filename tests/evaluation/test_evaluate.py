"""`evaluate`, and the one file of labelled events."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from typer.testing import CliRunner

import tcsnb
from tcsnb.cli import app
from tcsnb.errors import UserError
from tcsnb.evaluation.event_scores import spearman
from tcsnb.store.atomic import read_json
from tcsnb.tasks.event_values import parse_value
from tcsnb.tasks.labelled_sets import read_labelled_events

COLUMNS = """Sentence,Duration,Frequency,Day of week,Source
I *blinked*.,2 seconds,none,,mine
We *met* for lunch.,"hours, minutes",twice a month,weekday,mine
"""
ROWS = """sentence\tdimension\tvalue
I *blinked*.\tduration\t2 seconds
I *blinked*.\tfrequency\tnone
We *met* for lunch.\tduration\thours minutes
We *met* for lunch.\tfrequency\ttwice a month
We *met* for lunch.\tday of week\tMonday to Friday
"""


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").write_text(COLUMNS)
    return "mine.csv"


def always(label):
    return lambda sentences: [
        {"duration": label, "frequency": "weeks", "day_of_week": "sunday"} for _ in sentences
    ]


def command(*arguments):
    return CliRunner().invoke(app, ["evaluate", *arguments], catch_exceptions=False).stdout


def test_columns_and_rows_are_the_same_events(mine):
    Path("rows.tsv").write_text(ROWS)
    events = read_labelled_events(mine)
    assert events == read_labelled_events("rows.tsv")
    assert [each.labels[:2] for each in events] == [
        ("seconds",),
        (),
        ("hours", "minutes"),
        ("weeks",),
        ("monday", "tuesday"),
    ]


@pytest.mark.parametrize(
    ("cell", "dimension", "labels", "seconds"),
    [
        ("About 90 mins", "duration", "hours", 5400),
        ("half an hour", "duration", "minutes", 1800),
        ("2-4 days", "duration", "days", 3 * 86400),
        ("minutes to days", "duration", "minutes hours days", None),
        ("Hours or days", "duration", "hours days", None),
        ("daily", "frequency", "days", 86400),
        ("every 10 minutes", "frequency", "minutes", 600),
        ("3x/day", "frequency", "hours", 28800),
        ("November to January", "month", "november december january", None),
        ("Fall; winter", "season", "autumn winter", None),
        ("weekends", "day_of_week", "saturday sunday", None),
    ],
)
def test_a_value(cell, dimension, labels, seconds):
    assert parse_value(cell, dimension) == ((*labels.split(),), seconds)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("We *met*.,30,,,", "'30' is no duration"),
        ("We *met*.,banana,,,", "'banana' is no duration"),
        ("We *met*.,2 hours ago,,,", "is no duration"),
        ("We *met*.,twice a week,,,", "is no duration"),
        ("We *met*.,days to seconds,,,", "is no duration"),
        ("We *met*.,none,,,", "every event has a duration"),
        ("We *met*.,,,2 days,", "is no day_of_week"),
        ("We *met*.,,,,mine", "no value"),
        (",hours,,,", "empty"),
        ("We met. We ate.,hours,,,", "not one sentence"),
    ],
)
def test_a_value_that_is_no_time_names_its_line(mine, row, message):
    Path(mine).write_text(COLUMNS + row)
    with pytest.raises(UserError, match=f"mine.csv, line 4: .*{message}"):
        tcsnb.evaluate(mine)


def test_scores_by_hand_and_the_worst_first(mine):
    found = tcsnb.evaluate(mine, models={"long": always("days"), "short": always("seconds")})
    long, short = found.scores
    # Durations are 3 and 1 labels off, or 0 and 1. Sunday is next to Monday.
    assert long["normalized"] == pytest.approx((2 / 9 + 0 / 9 + 1 / 7) / 3)
    assert (long["accuracy"], short["accuracy"]) == (1 / 5, 2 / 5)
    difference = short["differences"]["normalized"]
    assert difference["difference"] == pytest.approx(-1.5 / 27) and not long["differences"]
    assert difference["interval"] == pytest.approx([-3 / 27, 0])
    rows = found.predictions().query("model == 'long'")
    assert rows.iloc[0].tolist()[2:6] == ["I *blinked*.", "duration", "seconds", "days"]
    assert rows.correct.tolist() == [False] * 4 + [True]


def test_a_model_does_not_differ_from_itself(mine):
    (_, again) = tcsnb.evaluate(mine, models=[always("days")] * 2).scores
    assert again["differences"]["normalized"] == {"difference": 0, "interval": [0, 0]}


def test_outside_predictions_score_as_the_model_that_made_them(mine, tiny_bert):
    predicted = tcsnb.predict("We *met* for lunch.", "I *blinked*.", model=tiny_bert)
    Path("out.jsonl").write_text("".join(json.dumps(each.as_dict()) + "\n" for each in predicted))
    Path("labels.tsv").write_text(ROWS)
    models = "--model", tiny_bert, "--model", "out.jsonl", "--model", "labels.tsv"
    live, stored, gold = map(json.loads, command(mine, *models, "--json").splitlines())
    assert (stored["model"], stored["set"]) == ("out.jsonl", mine)
    assert stored["normalized"] == live["normalized"] > 0 == gold["normalized"]
    assert gold["accuracy"] == 1
    with pytest.raises(UserError, match=r"labels\.tsv has no duration for 'He \*blinked\*"):
        tcsnb.evaluate("everyday", models="labels.tsv")


def test_the_command_shows_and_saves_predictions_and_replaces_no_other_file(mine):
    Path("said.csv").write_text("sentence,duration\n=1 [b]ran[/b] *far*,days")
    Path("gold.csv").write_text("sentence,duration\n=1 [b]ran[/b] *far*,hours")
    for _ in range(2):
        shown = command("gold.csv", "--model", "said.csv", "--output", "rows.csv")
    assert "0.111 [0.111, 0.111]" in shown and "=1 [b]ran[/b] *far*" in shown
    (row,) = csv.DictReader(Path("rows.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["sentence"][:3], row["gold"], row["predicted"]) == ("'=1", "hours", "days")
    with pytest.raises(UserError, match="did not write it"):
        command("gold.csv", "--model", "said.csv", "--output", mine)


def test_the_tagger_marks_unmarked_sentences_and_scores_as_its_card_says(tmp_path):
    (tmp_path / "plain.csv").write_text(
        "sentence,duration\nThen Zoe sneezed.,seconds\nRed door,days"
    )
    found = tcsnb.evaluate(tmp_path / "plain.csv", "behaviour")
    first, second = found.predictions().sentence[:2]
    assert second == "Then Zoe *sneezed*." and first.count("*") == 2
    card = read_json(
        Path(__file__).parents[2] / "papermill_runs/results/tagger/full/tagger.metrics.json"
    )
    passed = sum(
        share * card["counts"][f"behaviour.{kind}"] for kind, share in card["behaviour"].items()
    )
    assert found.scores[1]["accuracy"] * found.scores[1]["events"] == pytest.approx(passed, abs=2)


def test_the_public_sets_have_their_published_sizes(public_data):
    public_data("udstime/UDS_T_v1.0.zip")
    sizes = {"RealNews": 300, "UDS-T": 142, "UDS-Time": 2283, "timebank": 1003}
    assert {name: len(read_labelled_events(name)) for name in sizes} == sizes
    lines = (
        public_data("tacolm/timebank/test.formatted.txt").read_text(encoding="utf-8").splitlines()
    )
    (longer,) = tcsnb.evaluate("timebank", models=always("years")).scores
    assert longer["accuracy"] == pytest.approx(np.mean([line.endswith("\t1") for line in lines]))


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 9)), min_size=3))
def test_spearman_is_scipys(pairs):
    pairs = np.array([(5, 10), *pairs])
    assert spearman(pairs) == pytest.approx(spearmanr(*pairs.T).statistic)

"""A user's own question in the explorer, and the sweep of amounts."""

import csv
import html
import re

import pytest

import tcsnb
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.sweeps import sweep
from tcsnb.temporal.amounts import find_amounts
from tcsnb.temporal.dimensions import UNIT_SECONDS
from tcsnb.viz.plausibility_plots import Plausibility, range_reading

pytestmark = pytest.mark.filterwarnings("error:Glyph")


@pytest.fixture
def explorer(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Answerer.start(tiny_bert, 128, seed=0).save(tmp_path / "answerer")
    return tcsnb.explore("I *took* a {walk|nap}", models=tiny_bert, answerer="answerer")


def ask(explorer, question, candidates=""):
    view = explorer.questions
    view.question.value, view.candidates.value = question, candidates
    view.button.click()
    return list(csv.DictReader(view.figure.numbers.splitlines())) if view.figure else []


def message(explorer):
    return html.unescape(re.sub("<[^>]*>", "", explorer.questions.message.value))


def test_a_sweep_runs_from_a_second_to_a_century_and_says_what_it_means():
    lengths, periods = sweep("How long did it take?"), sweep("How often does she run?")
    assert [*lengths.values()] == [*periods.values()] == sorted(lengths.values())
    assert min(lengths.values()) == 1 and max(lengths.values()) == UNIT_SECONDS["centuries"]
    for text, seconds in lengths.items():
        assert [amount.seconds for amount in find_amounts(text)] == [seconds]
    assert {"every day", "every 3 days"} <= {*periods}
    assert sweep("How long ago was it?") == sweep("What happened next?") == {}


@pytest.mark.parametrize(
    ("question", "dimension"), [("How long was it?", "duration"), ("How often?", "frequency")]
)
def test_the_view_shows_what_answer_and_predict_give(
    explorer, question, dimension, tiny_bert, tmp_path
):
    explorer.questions.subject.index = 1
    rows = ask(explorer, question, "a while\n\n all night ")
    judged = [row for row in rows if row["part"] != "distribution"]
    assert [row["answer"] for row in judged] == ["a while", "all night", *sweep(question)]

    file = tmp_path / "rows.tsv"
    file.write_text("".join(f"I took a nap.\t{question}\t{row['answer']}\n" for row in judged))
    for row, expected in zip(judged, tcsnb.answer(file, "answerer"), strict=True):
        assert float(row["probability"]) == pytest.approx(expected.probability, abs=1e-5)
        assert row["plausible"] == str(expected.label == "yes")
    (predicted,) = tcsnb.predict("I *took* a nap", model=tiny_bert)
    drawn = {row["answer"]: float(row["probability"]) for row in rows[len(judged) :]}
    assert drawn == pytest.approx(predicted[dimension], abs=5e-3)


@pytest.mark.parametrize(
    ("pattern", "said"),
    [("-+++--", "b to d."), ("+--++-", "a; d to e."), ("------", "is judged plausible.")],
)
def test_every_plausible_range_is_named(pattern, said):
    rows = [
        Plausibility("", "", "sweep", "", name, place + 1, 0.5, sign == "+")
        for place, (name, sign) in enumerate(zip("abcdef", pattern, strict=True))
    ]
    assert range_reading(rows[::-1]).endswith(f" {said}")


def test_text_stays_text(explorer, tmp_path):
    hostile = ["<script>alert(1)</script>", "$x^2$ 100%", "=1+1", "🙂", "word " * 2000]
    rows = ask(explorer, "<b>Why</b> $\\frac$?", "\n".join(hostile))
    assert [row["answer"] for row in rows[:4]] == [*hostile[:2], "'=1+1", "🙂"]
    assert "<script" not in explorer.questions.body.value
    explorer.questions.saver.buttons["csv"].click()
    assert tcsnb.redraw("answers.csv").png(60) == explorer.questions.figure.png(60)


def test_mistakes_get_a_message_and_an_edit_clears_the_answer(explorer, tiny_bert):
    for typed, said in [
        (("", "yes"), "Type a question"),
        (("Why?", ""), "Give candidates"),
        (("Why?", "so\n" * 21), "20 candidates"),
    ]:
        assert not ask(explorer, *typed) and said in message(explorer)
    assert ask(explorer, "How long?") and not message(explorer)
    explorer.sentence.text.value = ""
    assert explorer.questions.figure is None
    assert not ask(explorer, "How long?") and "Type a sentence" in message(explorer)

    untrained = tcsnb.explore(models=tiny_bert, answerer=tiny_bert)
    assert not ask(untrained, "How long?") and "not been fine-tuned" in message(untrained)

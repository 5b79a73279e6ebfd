"""`ask`, and the answerer that comes with tcsnb."""

import json
import os
from collections import Counter

import pytest

import tcsnb
from tcsnb.data.mctaco import group_by_question, read_candidates
from tcsnb.finetuning import Answerer, amount_checks
from tcsnb.finetuning.answerer import Answer
from tcsnb.finetuning.asking import download_notice
from tcsnb.finetuning.consistency import amount_metrics
from tcsnb.models import choose_hardware
from tcsnb.project.bundle import PROJECT
from tcsnb.store.model_names import DEFAULT_ANSWERER, find_model

EGG = "Mara boiled an egg."


@pytest.fixture(scope="module")
def loaded():
    return Answerer.load("answerer")


@pytest.fixture
def shipped(loaded, monkeypatch):
    monkeypatch.setattr(Answerer, "load", lambda name: {DEFAULT_ANSWERER: loaded}[name])
    return loaded


def test_it_judges_candidates_each_by_itself(shipped):
    reply = tcsnb.ask(EGG, "How long did it take?", "5 minutes", ["300 seconds", "3 weeks"])
    assert [each.label for each in reply.answers] == ["yes", "yes", "no"] and reply.range is None
    (alone,) = tcsnb.ask(EGG, "How long did it take?", "3 weeks").answers
    assert alone.probability == pytest.approx(reply.answers[2].probability, abs=0.01)


def test_with_no_candidates_it_gives_a_range_in_words(shipped):
    reply = tcsnb.ask("She works at a bakery.", "How often does she go to work?")
    plausible = [each.answer for each in reply.answers if each.label == "yes"]
    assert "every day" in plausible and "every year" not in plausible
    assert str(reply) == f"Plausible: {' to '.join(dict.fromkeys([plausible[0], plausible[-1]]))}."


def test_it_is_the_model_whose_test_results_are_stored(shipped, public_data):
    rows = read_candidates(public_data("mctaco/test_9442.tsv"))
    places = [at for question in group_by_question(rows)[::200] for at in question]
    run = PROJECT.plans / "results/answerer/full/answerer.predictions.txt"
    stored = run.read_text().split()
    found = shipped.answer([rows[at] for at in places], choose_hardware("cpu", "fp32"))
    assert [each.label for each in found] == [stored[at] for at in places]
    assert sum(file.stat().st_size for file in DEFAULT_ANSWERER.iterdir()) < 30e6
    assert download_notice("answerer") == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((" ", "How long?"), "Give a sentence"),
        ((EGG, ""), "Type a question"),
        ((EGG, "What came next?"), "Give candidates"),
        ((EGG, "How long?", "1 hour", " "), "candidates is empty"),
        (("egg " * 30_000, "How long?"), "100,000 characters"),
    ],
)
def test_mistakes_are_refused_before_any_model_is_opened(arguments, message):
    with pytest.raises(tcsnb.UserError, match=message):
        tcsnb.ask(*arguments, model="no/such/model")


def test_the_download_is_announced_before_it_is_tried(cli, tmp_path):
    empty = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    first, *_, last = cli("ask", EGG, "How long did it take?", env=empty).stderr.splitlines()
    assert "downloads" in first and "1.7 GB" in first and "could not be loaded" in last


def test_a_users_folder_called_answerer_is_asked_only_by_name(cli, tiny_bert, tmp_path):
    own = Answerer.start(tiny_bert, 64, seed=0)
    own.save(tmp_path / "answerer")
    assert find_model("answerer", tmp_path) == tmp_path / "answerer"
    assert find_model(DEFAULT_ANSWERER, tmp_path) == find_model("answerer") == DEFAULT_ANSWERER
    printed = cli("ask", EGG, "Why?", "so", "--model", "answerer", "--json", cwd=tmp_path).stdout
    (expected,) = tcsnb.ask(EGG, "Why?", "so", model=tmp_path / "answerer").answers
    (found,) = json.loads(printed)["answers"]
    assert found["probability"] == pytest.approx(expected.probability, abs=0.01)


def test_gaps_and_verdicts_that_go_by_wording_are_counted():
    class ByWording:
        def answer(self, rows, hardware):
            accepted = {"1 hour", "3 hours", "60 minutes", "every month", "every year"}
            return [
                Answer("", "", r.answer, "yes" if r.answer in accepted else "no", 0) for r in rows
            ]

    rows = [tcsnb.data.mctaco.Candidate(EGG, q, "") for q in ("How long?", "How often?", "Why?")]
    counts = amount_checks(ByWording(), rows, None)
    assert amount_metrics(counts) == {"same_verdict": 21 / 24, "some_range": 1, "one_range": 0.5}
    assert amount_metrics(Counter()) == {}

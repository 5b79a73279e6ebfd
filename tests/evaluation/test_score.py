import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tcsnb
from tcsnb.evaluation.em_f1 import score_question

# From the benchmark's own scorer.
OFFICIAL = {
    "bert.norm": ("0.427177", "0.699303"),
    "roberta": ("0.436186", "0.723388"),
    "esim.elmo": ("0.263514", "0.548577"),
    "esim.glove": ("0.208709", "0.503775"),
}


@pytest.mark.parametrize("system", OFFICIAL)
def test_official_scores(public_data, system):
    predictions = public_data(f"mctaco/predictions/{system}.output.txt")
    score = tcsnb.score(public_data("mctaco/test_9442.tsv"), predictions)
    assert (f"{score.em:.6f}", f"{score.f1:.6f}") == OFFICIAL[system]
    assert score.questions == sum(row["questions"] for row in score.by_category.values()) == 1332
    assert score.intervals["em"][0] < score.em < score.intervals["em"][1]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=12))
def test_f1_is_the_benchmarks_definition(pairs):
    gold, predicted = zip(*pairs, strict=True)
    hits = sum(g and p for g, p in pairs)
    precision = hits / sum(predicted) if any(predicted) else 1
    recall = hits / sum(gold) if any(gold) else 1
    f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
    assert score_question(gold, predicted) == (gold == predicted, pytest.approx(f1))


def test_the_command_scores_whole_questions_by_category(cli, tmp_path):
    gold, predictions = tmp_path / "gold.tsv", tmp_path / "predictions.txt"
    gold.write_text(
        "A.\tHow long?\t1 hour\tyes\tEvent Duration\n"
        "B.\tHow often?\tdaily\tyes\tFrequency\n"
        "A.\tHow long?\t2 hours\tyes\tEvent Duration\n"
    )
    predictions.write_text("yes\nyes\nno\n")
    score = json.loads(cli("score", gold, predictions, "--json").stdout)
    assert (score["em"], score["f1"]) == (0.5, pytest.approx(5 / 6))
    assert score["by_category"]["Frequency"] == {"em": 1, "f1": 1, "questions": 1}
    assert "83.3" in cli("score", gold, predictions).stdout

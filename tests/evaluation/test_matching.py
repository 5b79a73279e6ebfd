"""A score is of the rows that were answered, and of none that the model has learnt."""

import random
from dataclasses import replace

import numpy as np
import pytest

import tcsnb
from tcsnb.data.mctaco import read_candidates
from tcsnb.errors import UserError
from tcsnb.evaluation.matching import without_shared
from tcsnb.evaluation.members import read_members
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.store.atomic import read_json
from tcsnb.store.manifest import write_manifest
from tcsnb.store.run import Run
from tcsnb.tasks.definitions import MCTACO, Examples
from tcsnb.tasks.sets import read_examples, unseen

DEV, TEST = read_candidates("sample/dev"), read_candidates("sample/test")


def as_file(path, rows, heading="label"):
    lines = (f"{r.sentence}\t{r.question}\t{r.answer}\t{'NY'[r.label]}\n" for r in rows)
    path.write_text(f"sentence\tquestion\tanswer\t{heading}\n" + "".join(lines), encoding="utf-8")
    return path


def perfect_run(folder, examples):
    run = Run(folder)
    TaskPredictions(examples, np.eye(2)[examples.labels]).save(run)
    run.save_metrics(caveats=examples.caveats)
    return run.folder


def test_a_gold_file_may_be_in_any_order_or_a_part(tmp_path):
    run = perfect_run(tmp_path / "run", Examples(MCTACO, TEST))
    table = as_file(tmp_path / "said.tsv", TEST, "prediction")
    shuffled = random.Random(0).sample(TEST, len(TEST))
    for rows in (shuffled, shuffled[:9]):
        gold = as_file(tmp_path / "gold.tsv", rows)
        for source in (run, run / "predictions.txt", table):
            assert tcsnb.score(gold, source).em == 1


def test_other_rows_are_refused_though_they_are_as_many(tmp_path):
    run = perfect_run(tmp_path / "run", Examples(MCTACO, TEST))
    with pytest.raises(UserError, match=f"no answer for 1 of the 68 .*{DEV[0].answer}"):
        tcsnb.score(as_file(tmp_path / "gold.tsv", [DEV[0], *TEST[1:]]), run)


@pytest.mark.parametrize("names", [("mine.csv", "sample/dev"), ("sample/dev", "mine.csv")])
def test_a_test_of_mostly_training_rows_is_refused(names):
    with pytest.raises(UserError, match=f"{names[0]}: 153 of its 154 rows are also in {names[1]}"):
        unseen(Examples(MCTACO, DEV), Examples(MCTACO, DEV[1:]), *names)


def test_named_sets_keep_their_rows():
    examples = read_examples("sample/dev")
    testing = unseen(examples, examples, "sample/dev", "sample/dev")
    assert (testing.rows, testing.caveats[-1]) == (DEV, "Tested on its own training data.")


def test_shared_options_may_be_in_another_order():
    testing = read_examples("sample/swag/train")
    turned = replace(testing.rows[0], options=testing.rows[0].options[::-1])
    assert unseen(testing, replace(testing, rows=[turned]), "a", "b").rows == testing.rows[1:]


def test_shared_rows_are_left_out_of_a_run_its_score_and_its_ensemble(tmp_path):
    copies = [replace(r, sentence=r.sentence.upper()[:-1], label=not r.label) for r in DEV[:5]]
    gold = [*TEST[:30], *copies, *TEST[30:]]
    testing = unseen(Examples(MCTACO, gold), Examples(MCTACO, DEV), "test.csv", "train.csv")
    said = ["Scored without 5 of the 73 test rows, which are also training rows."]
    assert (testing.rows, testing.caveats) == (TEST, said)

    run = perfect_run(tmp_path / "run", testing)
    assert len(read_members([run, run], without_shared(gold, [run, run]))[0].says_yes) == 68
    ensemble = perfect_run(tmp_path / "ensemble", Examples(MCTACO, TEST))
    given = {"members": [{"run": "run"}], "method": "majority", "ties": "no"}
    write_manifest(ensemble, {"parameters": given})
    for folder in (run, ensemble):
        score = tcsnb.score(as_file(tmp_path / "gold.tsv", gold), folder)
        assert (score.em, score.caveats) == (1, said)


@pytest.mark.slow
def test_a_plan_reports_shared_and_cut_rows(tmp_path):
    gold = as_file(tmp_path / "gold.tsv", [*DEV[:5], *TEST])
    (plan := tmp_path / "plan.yaml").write_text(
        "steps:\n"
        "  a: {notebook: 04_finetuning, parameters: {epochs: 1, max_length: 20}}\n"
        "  vote: {notebook: 05_ensembles, parameters: {members: [{run: a}, {run: a}]}}\n"
        "parameters: {test_data: gold.tsv}\n"
    )
    result = tcsnb.run(plan, out=tmp_path)
    assert result.ok, result.runs
    page = result.report.read_text(encoding="utf-8")
    assert "Scored without 5 of the 73 test rows" in page and "Cut to 20 tokens" in page
    for run in result.runs:
        assert tcsnb.score(gold, run.folder).em == read_json(run.folder / "metrics.json")["em"]

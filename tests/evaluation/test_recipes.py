"""Recipes compared on held-out questions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss

import tcsnb
from tcsnb.errors import UserError
from tcsnb.evaluation.members import read_held_out
from tcsnb.evaluation.recipes import compare_recipes
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.store.atomic import read_json, write_json
from tcsnb.store.results import ResultTable
from tcsnb.store.run import HELD_OUT_PREFIX, Run
from tcsnb.tasks.sets import read_examples
from tcsnb.viz.comparison_plots import recipe_changes

EXAMPLES = read_examples("sample/dev")


def probabilities(examples, skill):
    """Of yes: the same noise for every recipe, about a mean that moves towards the truth."""
    noise = np.random.default_rng(0).normal(size=len(examples.rows))
    return 1 / (1 + np.exp(-noise - skill * (2 * np.array(examples.labels) - 1)))


@pytest.fixture
def make_row(tmp_path):
    def make(step, skill=None, examples=EXAMPLES, model="a/name"):
        run = Run(tmp_path / step)
        given = {"model": model, "folds": 5, "max_folds": 2}
        write_json(run.folder / "manifest.json", {"format_version": 1, "parameters": given})
        run.save_metrics(train_seconds=90, caveats=["On the sample."])
        if skill is not None:
            yes = probabilities(examples, skill)
            predictions = TaskPredictions(examples, np.stack([1 - yes, yes], axis=1))
            predictions.save(run, HELD_OUT_PREFIX)
            run.save_metrics(cross_validation=predictions.metrics | {"train_seconds": 240})
        names = {"step": step, "label": f"{step} $x", "cell": {}, "overrides": []}
        return names | {"folders": [str(run.folder)], "published": {}}

    return make


def test_changes_are_paired_and_minutes_include_earlier_stages(make_row):
    rows = [
        make_row("plain", 1),
        make_row("first"),
        make_row("better", 1.1, model={"run": "first"}),
    ]
    table = compare_recipes([*rows, make_row("again", 1), make_row("last", 2)], {"again": "plain"})
    plain, better, again, _ = (row.results["cross_validation.log_loss"] for row in table.rows)
    expected = [log_loss(EXAMPLES.labels, probabilities(EXAMPLES, skill)) for skill in (1, 1.1)]
    assert [plain.mean, better.mean] == pytest.approx(expected, abs=1e-5)
    # Too small to see unpaired.
    assert -0.05 < better.difference_low < better.difference < better.difference_high < 0
    assert (again.difference, again.difference_low, again.difference_high) == (0, 0, 0)

    shown = table.formatted()
    cells = pd.DataFrame(shown.rows, columns=shown.header)
    assert [*cells.Against] == ["", "1", "1", "3"]
    assert [*cells.Minutes] == ["2.0", "3.5", "2.0", "2.0"]
    assert [cell.endswith("*") for cell in cells["Log-loss difference"]] == [0, 1, 0, 1]
    assert {"On 44 held-out questions.", "On the sample."} <= {*shown.notes}
    figure = recipe_changes(table)
    figure.draw_without_rendering()
    assert len(figure.axes[0].get_yticklabels()) == 3


def test_what_cannot_be_compared_is_refused(make_row, tmp_path):
    plain = make_row("plain", 1)
    with pytest.raises(UserError, match="This plan has 1"):
        compare_recipes([plain, make_row("first")], {})
    part = make_row("part", 1, EXAMPLES.take(range(50)))
    with pytest.raises(UserError, match="held out different rows"):
        compare_recipes([plain, part], {})
    with pytest.raises(UserError, match=r"answered other rows.*folds and max_folds"):
        read_held_out([tmp_path / "plain", tmp_path / "part"])
    with pytest.raises(UserError, match="first has no held-out answers"):
        read_held_out([tmp_path / "plain", tmp_path / "first"])
    (tmp_path / "part/held_out_probabilities.txt").unlink()
    with pytest.raises(UserError, match="part is a majority vote"):
        compare_recipes([plain, part], {})
    with pytest.raises(UserError, match=r"no cross-validated step 'plane'.*plain"):
        compare_recipes([plain, plain], {"plain": "plane"})


@pytest.mark.slow
def test_the_smoke_trials_end_in_a_table_of_their_own_scores(tmp_path):
    plan = tmp_path / "mine.yaml"
    plan.write_text(
        "extend: mctaco_trials\n"
        "steps:\n"
        "  together:\n"
        "    notebook: 05_ensembles\n"
        "    parameters: {members: [{run: plain}, {run: adversarial}], method: mean_probability}\n"
    )
    result = tcsnb.run(plan, profile="smoke", out=tmp_path, jobs=2)
    assert result.ok, result.runs
    table = pd.read_csv(result.report.with_name("table.recipes.csv"))
    folders = {run.name: run.folder for run in result.runs}
    assert table.step.nunique() >= 3
    assert table.setting[0] == "Step plain, bert_uncased_L-2_H-128_A-2"
    assert not table.setting.str.contains("RoBERTa|DurationQA").any()
    for step, metric, mean in table[["step", "metric", "mean"]].to_numpy():
        scores = read_json(folders[step] / "metrics.json")["cross_validation"]
        assert mean == pytest.approx(scores[metric.removeprefix("cross_validation.")], abs=1e-5)

    tcsnb.report(plan, profile="smoke", out=tmp_path, export=tmp_path / "kept")
    assert (tmp_path / "kept/table.changes.pdf").exists()
    assert ResultTable.read(tmp_path / "kept/results.json").rows[1].baseline == table.setting[0]
    kept = np.loadtxt(tmp_path / "kept/plain.held_out_probabilities.txt")
    scores = read_json(tmp_path / "kept/plain.metrics.json")["cross_validation"]
    assert log_loss(EXAMPLES.labels, kept) == pytest.approx(scores["log_loss"], abs=1e-5)

    members = ["plain", "adversarial"]
    alone = [np.loadtxt(tmp_path / f"kept/{name}.held_out_probabilities.txt") for name in members]
    together = np.loadtxt(tmp_path / "kept/together.held_out_probabilities.txt")
    assert together == pytest.approx(np.mean(alone, axis=0), abs=1e-6)
    minutes = table.groupby("step").minutes.first()
    assert minutes["together"] == pytest.approx(minutes[members].sum())

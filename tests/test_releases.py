"""What a release stored still opens. Add a folder for each new format; never edit an old one."""

import json
import shutil
from pathlib import Path

import pytest

import tcsnb
from tcsnb.data.tuples import read_tuples
from tcsnb.viz.widgets.browser import RunBrowser


@pytest.fixture(params=sorted(Path(__file__).with_name("releases").iterdir()), ids=lambda p: p.name)
def release(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "release")


def test_its_plan_finds_its_finished_run(release):
    result = tcsnb.run(release / "plan.yaml", profile="small", only=["count"], out=release / "out")
    assert [(run.name, run.state) for run in result.runs] == [("count.seed=1", "reused")]
    assert "counted" in result.report.read_text(encoding="utf-8")
    assert {run.state for run in tcsnb.status(out=release / "out")} == {"finished"}
    assert len(tcsnb.run(release / "plan.yaml", out=release / "out", dry_run=True).runs) == 5


def test_its_fine_tuning_run_is_scored_and_browsed(release):
    run = release / "finetuning_run"
    assert RunBrowser.of_run(run).figure
    score = tcsnb.score(release / "questions.tsv", run)
    metrics = json.loads((run / "metrics.json").read_text(encoding="utf-8"))
    assert (score.em, score.f1) == pytest.approx((metrics["em"], metrics["f1"]))


def test_its_tuples(release):
    tuples = read_tuples(release / "tuples.parquet")
    assert tuples.equals(read_tuples(release / "tuples.jsonl")) and len(tuples) == 5


def test_its_adapter_predicts_the_same(release):
    stored = json.loads((release / "prediction.json").read_text(encoding="utf-8"))
    (now,) = tcsnb.predict(stored["text"], model=release / "adapter")
    assert now["duration"] == pytest.approx(stored["duration"], abs=0.02)  # precision may differ
    assert max(stored["duration"].values()) > 0.2


def test_its_figure(release):
    numbers = (release / "figure.csv").read_text(encoding="utf-8-sig")
    assert tcsnb.redraw(release / "figure.csv").numbers == numbers
